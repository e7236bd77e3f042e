// meshoptimizer does the decoding, except for two parts of KHR_meshopt_compression that are newer than the oldest
// release we build with: version 1 of the attribute codec, and the colour filter.
#include "formats/gltf/read/meshopt.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <bit>

namespace rigbake::gltf {
namespace {

constexpr uint8_t kCodecOneHeader = 0xA1;
constexpr size_t kGroupSize = 16, kMaxBlockElements = 256, kMaxBlockBytes = 8192, kMinTailBytes = 24;

// One byte of every element in a block.
using BytePlane = std::array<uint8_t, kMaxBlockElements>;

// A value with every bit set stands for a whole byte, which follows the group.
void read_group(ByteReader& reader, unsigned bits, uint8_t* out) {
    const ByteSpan packed = reader.take(kGroupSize * bits / 8);
    if (packed.empty()) return;
    const unsigned escape = (1u << bits) - 1;
    for (unsigned i = 0; i < kGroupSize; ++i) {
        const unsigned shift = bits == 1 ? i % 8 : 8 - bits - i * bits % 8;
        const unsigned value = packed[i * bits / 8] >> shift & escape;
        out[i] = value == escape && bits < 8 ? reader.read<uint8_t>() : static_cast<uint8_t>(value);
    }
}

BytePlane read_plane(ByteReader& reader, unsigned control, size_t elements) {
    constexpr unsigned kAllZero = 2, kLiteral = 3, kBits[] = {0, 1, 2, 4, 8};
    BytePlane plane{};
    if (control == kLiteral) std::ranges::copy(reader.take(elements), plane.begin());
    if (control >= kAllZero) return plane;
    const size_t groups = (elements + kGroupSize - 1) / kGroupSize;
    const ByteSpan widths = reader.take((groups + 3) / 4);
    for (size_t group = 0; group < groups && reader.ok(); ++group) {
        read_group(reader, kBits[control + (widths[group / 4] >> group % 4 * 2 & 3)], &plane[group * kGroupSize]);
    }
    return plane;
}

// A channel is four bytes of an element: four 8-bit or two 16-bit zigzag differences, or a rotated exclusive or.
uint32_t apply_delta(uint32_t previous, uint32_t delta, uint8_t channel_mode) {
    if ((channel_mode & 3) == 2) return previous ^ std::rotr(delta, channel_mode >> 4);
    const unsigned bits = (channel_mode & 3) == 0 ? 8 : 16;
    const uint32_t mask = (1u << bits) - 1;
    uint32_t next = 0;
    for (unsigned shift = 0; shift < 32; shift += bits) {
        const uint32_t zigzag = delta >> shift & mask;
        next |= (((previous >> shift) + (zigzag >> 1 ^ (0u - (zigzag & 1)))) & mask) << shift;
    }
    return next;
}

bool decode_codec_one(ByteSpan stored, size_t count, size_t stride, uint8_t* out) {
    const size_t channels = stride / 4, tail_size = stride + channels;
    const size_t padded_tail = std::max(tail_size, kMinTailBytes);
    if (stored.size() < 1 + padded_tail) return false;
    std::vector<uint32_t> previous(channels);
    std::memcpy(previous.data(), stored.last(tail_size).data(), stride);
    const ByteSpan modes = stored.last(channels);
    if (std::ranges::any_of(modes, [](uint8_t mode) { return (mode & 3) == 3; })) return false;

    ByteReader reader(stored.subspan(1, stored.size() - 1 - padded_tail));
    const size_t block_size = std::min(kMaxBlockBytes / stride / kGroupSize * kGroupSize, kMaxBlockElements);
    for (size_t first = 0; first < count && reader.ok(); first += block_size) {
        const size_t elements = std::min(block_size, count - first);
        const ByteSpan controls = reader.take(channels);
        for (size_t channel = 0; channel < controls.size(); ++channel) {
            std::array<BytePlane, 4> planes;
            for (size_t byte = 0; byte < 4; ++byte) {
                planes[byte] = read_plane(reader, controls[channel] >> byte * 2 & 3, elements);
            }
            for (size_t i = 0; i < elements; ++i) {
                const auto delta =
                    std::bit_cast<uint32_t>(std::array{planes[0][i], planes[1][i], planes[2][i], planes[3][i]});
                previous[channel] = apply_delta(previous[channel], delta, modes[channel]);
                std::memcpy(out + (first + i) * stride + channel * 4, &previous[channel], 4);
            }
        }
    }
    return reader.ok() && reader.remaining() == 0;
}

// From YCoCg. The highest bit of alpha is not a value: it marks how many bits the components use.
template <class Component>
void decode_colour_filter(Bytes& bytes) {
    using Signed = std::make_signed_t<Component>;
    constexpr int kFull = (1 << 8 * sizeof(Component)) - 1;
    for (size_t at = 0; at < bytes.size(); at += 4 * sizeof(Component)) {
        std::array<Component, 4> colour;
        std::memcpy(colour.data(), &bytes[at], sizeof colour);
        const int range = static_cast<int>(std::bit_ceil(std::max(colour[3] + 1u, 2u))) - 1;
        const int luma = colour[0], alpha = (colour[3] << 1 & range) | (colour[3] & 1);
        const int orange = +static_cast<Signed>(colour[1]), green = +static_cast<Signed>(colour[2]);
        const int rgba[] = {luma + orange - green, luma + green, luma - orange - green, alpha};
        for (size_t i = 0; i < 4; ++i) {
            colour[i] = static_cast<Component>((int64_t{std::clamp(rgba[i], 0, range)} * kFull + range / 2) / range);
        }
        std::memcpy(&bytes[at], colour.data(), sizeof colour);
    }
}

bool apply_filter(Bytes& bytes, const MeshoptLayout& layout) {
    const auto& [mode, filter, count, stride] = layout;
    if (filter == "OCTAHEDRAL" && stride <= 8) {
        meshopt_decodeFilterOct(bytes.data(), count, stride);
    } else if (filter == "QUATERNION" && stride == 8) {
        meshopt_decodeFilterQuat(bytes.data(), count, stride);
    } else if (filter == "EXPONENTIAL") {
        meshopt_decodeFilterExp(bytes.data(), count, stride);
    } else if (filter == "COLOR" && stride == 4) {
        decode_colour_filter<uint8_t>(bytes);
    } else if (filter == "COLOR" && stride == 8) {
        decode_colour_filter<uint16_t>(bytes);
    } else {
        return filter.empty() || filter == "NONE";
    }
    return true;
}

// The library asserts on a layout that it does not take, so each is checked first.
bool decode_into(Bytes& out, ByteSpan stored, const MeshoptLayout& layout) {
    const auto& [mode, filter, count, stride] = layout;
    if (mode == "ATTRIBUTES") {
        if (stride == 0 || stride % 4 != 0 || stride > 256) return false;
        const bool decoded =
            stored[0] == kCodecOneHeader
                ? decode_codec_one(stored, count, stride, out.data())
                : meshopt_decodeVertexBuffer(out.data(), count, stride, stored.data(), stored.size()) == 0;
        return decoded && apply_filter(out, layout);
    }
    if (stride != 2 && stride != 4) return false;
    if (mode == "INDICES")
        return meshopt_decodeIndexSequence(out.data(), count, stride, stored.data(), stored.size()) == 0;
    return count % 3 == 0 && meshopt_decodeIndexBuffer(out.data(), count, stride, stored.data(), stored.size()) == 0;
}

}  // namespace

std::optional<Bytes> decode_meshopt(ByteSpan stored, const MeshoptLayout& layout) {
    Bytes bytes(layout.count * layout.stride);
    if (layout.count > 0 && (stored.empty() || !decode_into(bytes, stored, layout))) return std::nullopt;
    return bytes;
}

}  // namespace rigbake::gltf
