// Numbers as a vertex buffer stores them.
#pragma once

#include <span>

#include "formats/base/math.h"
#include "formats/runtime/src/mesh/layout.h"

namespace rigbake {

using Encoding = rbk::layout::Encoding;

/// A mesh with fewer vertices keeps every bit that its formats hold, since rounding it would save next to nothing.
inline constexpr size_t kLeastRoundedVertices = 128;
/// Rounding a morph's offsets of normals to this turns them by at most 0.4°.
inline constexpr double kMorphNormalStep = 0x1p-7;

/// With no bias or scale.
Encoding plain_encoding(rbk_format format, uint16_t components);
/// UNORM16 from the box's low corner, on a grid of `step`, or across the box on any axis that is too long for that.
Encoding box_encoding(const Box& box, uint16_t components, double step = 0);
/// Three components in a signed format, scaled to hold all of `offsets`, in steps of at least `step`. In 16 bits, very
/// small ones have steps of a 255th of the largest. FLOAT32 is left unscaled.
Encoding offset_encoding(std::span<const Vec3f> offsets, rbk_format format, double step = 0);

inline size_t encoded_size(const Encoding& encoding) {
    return size_t{rbk::layout::format_size(encoding.format)} * encoding.components;
}

/// Writes one element: the nearest that the encoding holds. `w` is the fourth component, if there is one.
void encode(const Encoding& encoding, Vec3 value, double w, uint8_t* out);
/// Writes a unit vector as four signed bytes that pack well, and are within a degree of it.
void encode_lattice_normal(Vec3 normal, uint8_t* out);
/// How far `value` lies from what a reader will decode, with room for the reader's float32 arithmetic.
double encoding_error(const Encoding& encoding, Vec3 value);

}  // namespace rigbake
