#include "bake/mesh/encoding.h"

#include <algorithm>
#include <cstring>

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

Encoding box_encoding(const Box& box, uint16_t components) {
    Encoding encoding = plain_encoding(RBK_FORMAT_UNORM16, components);
    for (size_t c = 0; c < std::min<size_t>(components, 3); ++c) {
        encoding.bias[c] = narrow(box.low[c]);
        encoding.scale[c] = narrow(box.size()[c]);
    }
    return encoding;
}

Encoding offset_encoding(std::span<const Vec3f> offsets, rbk_format format) {
    Encoding encoding = plain_encoding(format, 3);
    if (format == RBK_FORMAT_FLOAT32) return encoding;
    Vec3 reach;
    for (const Vec3f offset : offsets) reach = max(reach, max(widen(offset), -widen(offset)));
    for (size_t c = 0; c < 3; ++c) encoding.scale[c] = narrow(reach[c]);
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
