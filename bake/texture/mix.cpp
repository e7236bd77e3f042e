#include "bake/texture/mix.h"

#include <algorithm>
#include <cmath>

#include "bake/texture/filter.h"

namespace rigbake {
namespace {

// What glTF's model reflects head on, where it is not metal.
constexpr double kDielectric = 0.04;

double brightness(const std::array<double, 3>& c) {
    return std::sqrt(0.299 * c[0] * c[0] + 0.587 * c[1] * c[1] + 0.114 * c[2] * c[2]);
}

std::array<double, 3> lit_texel(const uint8_t* texel, const std::array<float, 3>& factor) {
    return {light_of_srgb(texel[0]) * factor[0], light_of_srgb(texel[1]) * factor[1],
            light_of_srgb(texel[2]) * factor[2]};
}

// In the order of `Mix::images`, at one size; empty where there is none.
using MixSources = std::array<Pixels, 5>;

Pixels mix_pixels(const Mix& mix, const MixSources& sources, uint32_t width, uint32_t height) {
    static constexpr uint8_t kWhiteTexel[] = {255, 255, 255, 255};
    const bool opacity_in_alpha = !sources[1].is_opaque();
    Pixels result(width, height);
    for (size_t i = 0; i < result.count(); ++i) {
        const auto texel = [&](size_t source) {
            return sources[source].rgba.empty() ? kWhiteTexel : sources[source].at(i);
        };
        const uint8_t *colour = texel(0), *opacity = texel(1), *specular = texel(2), *metal = texel(3),
                      *rough = texel(4);
        const bool solves = mix.specular != kNone;
        const MetalColour solved =
            solves ? metal_from_specular(lit_texel(colour, mix.colour_factor), lit_texel(specular, mix.specular_factor))
                   : MetalColour{};
        uint8_t* out = result.at(i);
        if (mix.kind == MixKind::kColourWithOpacity) {
            for (size_t c = 0; c < 3; ++c) out[c] = solves ? srgb_of_light(solved.colour[c]) : colour[c];
            out[3] = mix.opacity == kNone ? colour[3]
                     : opacity_in_alpha   ? opacity[3]
                                          : static_cast<uint8_t>((opacity[0] + opacity[1] + opacity[2] + 1) / 3);
        } else {
            const uint8_t stored = rough[mix.glossiness_in_alpha ? 3 : 1];
            out[0] = out[3] = 255;
            out[1] = mix.glossiness < 0 ? stored : byte_of_share(1 - mix.glossiness * stored / 255.0);
            out[2] = solves ? byte_of_share(solved.metalness) : metal[2];
        }
    }
    return result;
}

}  // namespace

std::optional<Pixels> mixed(const Mix& mix, std::span<const Image> images, const std::string& file,
                            Diagnostics& diagnostics) {
    const std::array<uint32_t, 5> indices = mix.images();
    MixSources sources;
    uint32_t width = 1, height = 1;
    for (size_t i = 0; i < sources.size(); ++i) {
        if (indices[i] == kNone) continue;
        std::optional<Pixels> pixels = decode_image(images[indices[i]], file, Severity::kWarning, diagnostics);
        if (!pixels) return std::nullopt;
        width = std::max(width, pixels->width);
        height = std::max(height, pixels->height);
        sources[i] = std::move(*pixels);
    }
    for (Pixels& source : sources) {
        if (source.count() > 0 && source.count() < size_t{width} * height) source = resized(source, width, height, {});
    }
    return mix_pixels(mix, sources, width, height);
}

// glTF gives diffuse = base (1 - 0.04)(1 - m) and specular = 0.04 (1 - m) + base m. Without the base that is a
// quadratic in m. The method is that of the examples of KHR_materials_pbrSpecularGlossiness.
MetalColour metal_from_specular(std::array<double, 3> diffuse, std::array<double, 3> specular) {
    constexpr double kTiny = 1e-6;
    const double kept = (1 - std::ranges::max(specular)) / (1 - kDielectric), shine = brightness(specular);
    const double b = brightness(diffuse) * kept + shine - 2 * kDielectric, c = kDielectric - shine;
    const double m =
        c >= 0 ? 0 : std::clamp((std::sqrt(b * b - 4 * kDielectric * c) - b) / (2 * kDielectric), 0.0, 1.0);
    MetalColour result{.metalness = m};
    for (size_t i = 0; i < 3; ++i) {
        const double from_diffuse = diffuse[i] * kept / std::max(1 - m, kTiny);
        const double from_specular = (specular[i] - kDielectric * (1 - m)) / std::max(m, kTiny);
        result.colour[i] = std::clamp(from_diffuse + (from_specular - from_diffuse) * m * m, 0.0, 1.0);
    }
    return result;
}

bool looks_like_normals(const Pixels& pixels) {
    size_t outward = 0, coloured = 0;
    for (size_t i = 0; i < pixels.count(); ++i) {
        const uint8_t* texel = pixels.at(i);
        const bool is_grey = std::abs(texel[2] - texel[0]) < 16 && std::abs(texel[2] - texel[1]) < 16;
        coloured += !is_grey;
        outward += !is_grey && texel[2] > 160;
    }
    // The space between a normal map's islands is often black or grey.
    return 10 * coloured > pixels.count() && 4 * outward > 3 * coloured;
}

}  // namespace rigbake
