// The block encoders and decoders behind ktx.h.
#pragma once

#include "bake/texture/ktx.h"

namespace rigbake {

#ifdef RIGBAKE_NO_ASTC
inline constexpr bool kHasAstc = false;
#else
inline constexpr bool kHasAstc = true;
#endif

/// `blocks` has the right size for each level.
void encode_bc(const Pixels& pixels, rbk_texel_format format, Bytes& blocks, const Context& context);
void encode_astc(std::span<const Pixels> levels, rbk_texel_format format, std::span<Bytes> blocks,
                 const Context& context);

Pixels decode_bc(const rbk_mip& mip);
Pixels decode_astc(const rbk_mip& mip);

}  // namespace rigbake
