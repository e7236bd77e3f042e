// Resizing, by what an image's numbers mean.
#pragma once

#include "bake/texture/pixels.h"

namespace rigbake {

struct Filtering {
    TextureRole role = TextureRole::kData;
    Wrap wrap_u = Wrap::kRepeat, wrap_v = Wrap::kRepeat;
    bool nearest = false;
    bool alpha_covers = false;    ///< Alpha is opacity, so a transparent texel's colour has no weight.
    std::optional<float> cutoff;  ///< Of a mask, whose share of covered texels is to be kept.
};

/// Gives each texel of a normal map unit length.
void renormalise(Pixels& pixels);
/// Colours are averaged as light, and normals come out with unit length.
Pixels resized(const Pixels& pixels, uint32_t width, uint32_t height, const Filtering& filtering);
/// `top`, and then each level down to one texel.
std::vector<Pixels> mip_chain(Pixels top, const Filtering& filtering);

double light_of_srgb(uint8_t stored);
uint8_t srgb_of_light(double light);
/// From 0 to 1, clamped.
uint8_t byte_of_share(double share);

}  // namespace rigbake
