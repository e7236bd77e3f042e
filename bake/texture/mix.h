// New images from the channels of others.
#pragma once

#include <compare>

#include "bake/texture/pixels.h"

namespace rigbake {

enum class MixKind : uint8_t {
    kColourWithOpacity,  ///< From `colour` and `opacity`.
    kMetalAndRoughness,  ///< From `roughness`, and either `metalness` or a diffuse `colour` with `specular`.
};

/// Each image may be `kNone`, which is white. Equal mixes give equal images.
struct Mix {
    MixKind kind = MixKind::kColourWithOpacity;
    uint32_t colour = kNone, opacity = kNone, specular = kNone, metalness = kNone, roughness = kNone;
    std::array<float, 3> colour_factor{1, 1, 1}, specular_factor{1, 1, 1};  ///< Only with `specular`.
    float glossiness = -1;  ///< As in `LooseMaps`, unless it is negative.
    bool glossiness_in_alpha = false;

    auto operator<=>(const Mix&) const = default;  // NOLINT(modernize-use-nullptr)
    std::array<uint32_t, 5> images() const { return {colour, opacity, specular, metalness, roughness}; }
};

/// Nothing, and a warning, if one of the images cannot be read.
std::optional<Pixels> mixed(const Mix& mix, std::span<const Image> images, const std::string& file,
                            Diagnostics& diagnostics);

struct MetalColour {
    std::array<double, 3> colour{};
    double metalness = 0;
};
/// The base colour and metalness that reflect as much as a diffuse and a specular colour do.
MetalColour metal_from_specular(std::array<double, 3> diffuse, std::array<double, 3> specular);

/// Whether the pixels are tangent-space normals, which mostly point out of the surface, rather than grey heights.
bool looks_like_normals(const Pixels& pixels);

}  // namespace rigbake
