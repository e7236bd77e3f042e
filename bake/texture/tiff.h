// TIFF as paint programs save it, which stb does not read.
#pragma once

#include "bake/texture/pixels.h"

namespace rigbake {

/// Nothing unless the first image is grey or RGB, with 8 or 16 bits a sample, in strips of interleaved samples that
/// are plain or compressed with LZW, deflate or PackBits.
std::optional<ImageHeading> tiff_heading(ByteSpan file);
/// For a file with a heading whose size is within the limit. Nothing if it is damaged.
std::optional<Pixels> decode_tiff(ByteSpan file);

}  // namespace rigbake
