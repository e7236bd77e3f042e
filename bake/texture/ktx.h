// KTX2 files of compressed blocks, with their mip levels.
#pragma once

#include "bake/context.h"
#include "bake/texture/pixels.h"
#include "rbk/texture.h"

namespace rigbake {

/// "bc1_srgb", "astc6x6".
std::string texel_format_name(rbk_texel_format format);
bool is_srgb(rbk_texel_format format);

/// `levels` start with the largest, and each is half the one before, rounded down.
Bytes encode_ktx(std::span<const Pixels> levels, rbk_texel_format format, const Context& context);
/// The largest level. BC4 comes out grey, and BC5 with its z.
std::optional<Pixels> decode_ktx(ByteSpan file);

}  // namespace rigbake
