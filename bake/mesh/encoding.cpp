#include "bake/mesh/encoding.h"

#include <algorithm>
#include <cstring>

#include "formats/runtime/src/pack/shape.h"

namespace rigbake {
namespace {

int32_t nearest_stored(rbk_format format, double value) {
    const bool is_signed = format == RBK_FORMAT_SNORM8 || format == RBK_FORMAT_SNORM16;
    const double steps = std::clamp(value, is_signed ? -1.0 : 0.0, 1.0) * rbk::layout::format_unit(format);
    return static_cast<int32_t>(steps + (steps < 0 ? -0.5 : 0.5));
}

double without_bias_and_scale(const Encoding& encoding, Vec3 value, size_t c) {
    return encoding.scale[c] == 0 ? 0 : (value[c] - encoding.bias[c]) / encoding.scale[c];
}

}  // namespace

Encoding plain_encoding(rbk_format format, uint16_t components) {
    return {static_cast<uint16_t>(format), components, {0, 0, 0}, {1, 1, 1}};
}

Encoding box_encoding(const Box& box, uint16_t components, double step) {
    Encoding encoding = plain_encoding(RBK_FORMAT_UNORM16, components);
    for (size_t c = 0; c < std::min<size_t>(components, 3); ++c) {
        encoding.bias[c] = narrow(box.low[c]);
        encoding.scale[c] = narrow(std::max(box.size()[c], step * 65535));
    }
    return encoding;
}

Encoding offset_encoding(std::span<const Vec3f> offsets, rbk_format format, double step) {
    Encoding encoding = plain_encoding(format, 3);
    if (format == RBK_FORMAT_FLOAT32) return encoding;
    Vec3 reach;
    for (const Vec3f offset : offsets) reach = max(reach, max(widen(offset), -widen(offset)));
    if (format == RBK_FORMAT_SNORM16) step = std::min(step, length(reach) / 255);
    const double least = step * rbk::layout::format_unit(format);
    for (size_t c = 0; c < 3; ++c) encoding.scale[c] = narrow(std::max(reach[c], least));
    return encoding;
}

void encode(const Encoding& encoding, Vec3 value, double w, uint8_t* out) {
    const size_t size = rbk::layout::format_size(encoding.format);
    for (size_t c = 0; c < encoding.components; ++c, out += size) {
        const double plain = c < 3 ? without_bias_and_scale(encoding, value, c) : w;
        if (encoding.format == RBK_FORMAT_FLOAT32) {
            const float stored = narrow(plain);
            std::memcpy(out, &stored, sizeof(stored));
        } else {
            const auto stored = static_cast<uint32_t>(nearest_stored(encoding.format, plain));
            out[0] = stored & 0xFF;
            if (size == 2) out[1] = stored >> 8 & 0xFF;
        }
    }
}

void encode_lattice_normal(Vec3 normal, uint8_t* out) {
    uint32_t axis = 0;
    for (uint32_t c = 1; c < 3; ++c) axis = std::abs(normal[c]) > std::abs(normal[axis]) ? c : axis;
    const auto below = [&](uint32_t c) { return static_cast<int32_t>(std::floor(normal[(axis + c) % 3] * 127 / 2)); };
    std::pair<double, uint32_t> best{0, 0};  // a zero normal stays zero
    for (int32_t corner = 0; corner < 4; ++corner) {
        const uint32_t bytes =
            rbk::pack::lattice_normal(2 * axis + (normal[axis] < 0), below(1) + corner % 2, below(2) + corner / 2);
        const auto component = [&](uint32_t c) { return static_cast<double>(static_cast<int8_t>(bytes >> 8 * c)); };
        best = std::min(best, {-dot(normalised(Vec3{component(0), component(1), component(2)}), normal), bytes});
    }
    rbk::pack::store32(out, best.second);
}

double encoding_error(const Encoding& encoding, Vec3 value) {
    if (encoding.format == RBK_FORMAT_FLOAT32) return 0;
    Vec3 error;
    for (size_t c = 0; c < 3; ++c) {
        const double stored = nearest_stored(encoding.format, without_bias_and_scale(encoding, value, c));
        const double decoded =
            encoding.bias[c] + encoding.scale[c] * stored / rbk::layout::format_unit(encoding.format);
        error[c] = std::abs(decoded - value[c]) + (std::abs(encoding.bias[c]) + encoding.scale[c]) * 0x1p-22;
    }
    return length(error);
}

}  // namespace rigbake
