// Numbers as a vertex buffer stores them.
#pragma once

#include <span>

#include "formats/base/math.h"
#include "formats/runtime/src/mesh/layout.h"

namespace rigbake {

using Encoding = rbk::layout::Encoding;

/// With no bias or scale.
Encoding plain_encoding(rbk_format format, uint16_t components);
/// UNORM16 across the box.
Encoding box_encoding(const Box& box, uint16_t components);
/// Three components in a signed format, scaled to hold all of `offsets`; FLOAT32 is left unscaled.
Encoding offset_encoding(std::span<const Vec3f> offsets, rbk_format format);

inline size_t encoded_size(const Encoding& encoding) {
    return size_t{rbk::layout::format_size(encoding.format)} * encoding.components;
}

/// Writes one element: the nearest that the encoding holds. `w` is the fourth component, if there is one.
void encode(const Encoding& encoding, Vec3 value, double w, uint8_t* out);
/// How far `value` lies from what a reader will decode, with room for the reader's float32 arithmetic.
double encoding_error(const Encoding& encoding, Vec3 value);

}  // namespace rigbake
