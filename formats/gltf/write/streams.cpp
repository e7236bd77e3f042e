#include "formats/gltf/write/streams.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "formats/base/math.h"

namespace rigbake::gltf {
namespace {

using OctahedralCode = std::array<int8_t, 4>;

constexpr double kCosineOfOneDegree = 0.99984769515639127;

template <class Whole>
std::optional<Bytes> whole_fractions(std::span<const float> numbers) {
    constexpr double kUnit = std::numeric_limits<Whole>::max(), kFloatRounding = 2e-7;
    Bytes bytes(numbers.size() * sizeof(Whole));
    for (size_t i = 0; i < numbers.size(); ++i) {
        const auto whole = static_cast<Whole>(std::round(std::clamp(numbers[i], 0.0f, 1.0f) * kUnit));
        if (std::abs(whole / kUnit - numbers[i]) > kFloatRounding) return std::nullopt;
        std::memcpy(&bytes[i * sizeof(Whole)], &whole, sizeof(Whole));
    }
    return bytes;
}

// Of the four codes around a direction, the one that decodes nearest to it, and the cosine of its error.
std::pair<OctahedralCode, double> nearest_octahedral(Vec3 direction, int8_t scale) {
    const Vec3 on = direction / (std::abs(direction.x) + std::abs(direction.y) + std::abs(direction.z));
    const double u = on.z >= 0 ? on.x : std::copysign(1 - std::abs(on.y), on.x);
    const double v = on.z >= 0 ? on.y : std::copysign(1 - std::abs(on.x), on.y);
    const auto rounded = [&](double x, bool up) {
        return static_cast<int8_t>(up ? std::ceil(x * scale) : std::floor(x * scale));
    };
    std::array<OctahedralCode, 4> codes;
    for (size_t i = 0; i < codes.size(); ++i) codes[i] = {rounded(u, i % 2), rounded(v, i / 2), scale, 0};
    std::array<OctahedralCode, 4> decoded = codes;
    meshopt_decodeFilterOct(decoded.data(), decoded.size(), sizeof(OctahedralCode));
    std::pair<OctahedralCode, double> best{codes[0], -1};
    for (size_t i = 0; i < codes.size(); ++i) {
        const double cosine =
            dot(direction, normalised(Vec3{1.0 * decoded[i][0], 1.0 * decoded[i][1], 1.0 * decoded[i][2]}));
        if (cosine > best.second) best = {codes[i], cosine};
    }
    return best;
}

}  // namespace

Bytes compress_stream(ByteSpan elements, const StreamKind& kind) {
    const size_t count = elements.size() / kind.stride;
    Bytes packed;
    if (kind.mode == "ATTRIBUTES") {
        packed.resize(meshopt_encodeVertexBufferBound(count, kind.stride));
        meshopt_encodeVertexVersion(0);  // the one that the extension names
        packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), elements.data(), count, kind.stride));
        return packed;
    }
    std::vector<uint32_t> indices(count);
    for (size_t i = 0; i < count; ++i) std::memcpy(&indices[i], &elements[i * kind.stride], kind.stride);
    const size_t vertices = size_t{std::ranges::max(indices)} + 1;
    const bool triangles = kind.mode == "TRIANGLES";
    packed.resize((triangles ? meshopt_encodeIndexBufferBound : meshopt_encodeIndexSequenceBound)(count, vertices));
    meshopt_encodeIndexVersion(1);
    packed.resize(triangles ? meshopt_encodeIndexBuffer(packed.data(), packed.size(), indices.data(), count)
                            : meshopt_encodeIndexSequence(packed.data(), packed.size(), indices.data(), count));
    return packed;
}

std::optional<Bytes> exponential_elements(std::span<const float> numbers) {
    constexpr int kMostExponent = 100, kFloatBits = 24;
    int exponent = kMostExponent;
    for (const float number : numbers) {
        int own = 0;
        const auto mantissa = static_cast<uint32_t>(std::ldexp(std::abs(std::frexp(number, &own)), kFloatBits));
        if (mantissa != 0) exponent = std::min(exponent, own - kFloatBits + std::countr_zero(mantissa));
    }
    if (exponent == kMostExponent) exponent = 0;
    Bytes bytes(numbers.size_bytes());
    for (size_t i = 0; i < numbers.size(); ++i) {
        const double whole = std::ldexp(double{numbers[i]}, -exponent);
        if (!(std::abs(whole) < 0x1p23) || exponent < -kMostExponent) return std::nullopt;
        const uint32_t word =
            static_cast<uint32_t>(exponent) << 24 | (static_cast<uint32_t>(static_cast<int32_t>(whole)) & 0xFFFFFF);
        std::memcpy(&bytes[4 * i], &word, 4);
    }
    return bytes;
}

std::optional<Bytes> fraction_elements(std::span<const float> numbers) {
    std::optional<Bytes> bytes = whole_fractions<uint8_t>(numbers);
    return bytes ? bytes : whole_fractions<uint16_t>(numbers);
}

Bytes octahedral_elements(std::span<const float> numbers, size_t width) {
    constexpr int kFirstScale = 63, kScaleStep = 8;
    Bytes bytes;
    for (int scale = kFirstScale; bytes.size() < numbers.size() / width * 4; scale += kScaleStep) {
        bytes.clear();
        for (size_t at = 0; at < numbers.size(); at += width) {
            auto [code, cosine] =
                nearest_octahedral({numbers[at], numbers[at + 1], numbers[at + 2]}, static_cast<int8_t>(scale));
            if (cosine < kCosineOfOneDegree && scale < INT8_MAX) break;
            if (width == 4) code[3] = numbers[at + 3] < 0 ? -INT8_MAX : INT8_MAX;
            bytes.insert(bytes.end(), code.begin(), code.end());
        }
    }
    return bytes;
}

}  // namespace rigbake::gltf
