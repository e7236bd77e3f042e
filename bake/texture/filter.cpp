#include "bake/texture/filter.h"

#include <stb/stb_image_resize.h>

#include <algorithm>

#include "formats/base/math.h"
#include "formats/base/trig.h"

namespace rigbake {
namespace {

// The light of each stored value, plus `offset`.
std::array<double, 256> srgb_curve(double offset) {
    std::array<double, 256> light{};
    for (size_t i = 0; i < light.size(); ++i) {
        const double stored = (static_cast<double>(i) + offset) / 255;
        light[i] = stored <= 0.04045 ? stored / 12.92 : trig::pow((stored + 0.055) / 1.055, 2.4);
    }
    return light;
}

stbir_edge edge_of(Wrap wrap) { return wrap == Wrap::kRepeat ? STBIR_EDGE_WRAP : STBIR_EDGE_CLAMP; }

void pick_nearest(const Pixels& from, Pixels& to) {
    for (size_t i = 0; i < to.count(); ++i) {
        const size_t x = (2 * (i % to.width) + 1) * from.width / (2 * size_t{to.width});
        const size_t y = (2 * (i / to.width) + 1) * from.height / (2 * size_t{to.height});
        std::copy_n(from.at(y * from.width + x), 4, to.at(i));
    }
}

// The share of texels with at least each alpha.
std::array<double, 257> coverage_of(const Pixels& pixels) {
    std::array<double, 257> shares{};
    for (size_t i = 0; i < pixels.count(); ++i) shares[pixels.at(i)[3]] += 1;
    for (size_t alpha = 256; alpha-- > 0;) shares[alpha] += shares[alpha + 1];
    for (double& share : shares) share /= static_cast<double>(pixels.count());
    return shares;
}

size_t least_covering_alpha(float cutoff) {
    return static_cast<size_t>(std::ceil(std::clamp(cutoff * 255, 1.0f, 255.0f)));
}

// Averaging thins out hair and leaves until they vanish, so alpha is scaled until as much passes the test as before.
void keep_coverage(Pixels& pixels, float cutoff, double wanted) {
    const std::array<double, 257> shares = coverage_of(pixels);
    const size_t least = least_covering_alpha(cutoff);
    size_t best = least;
    for (size_t alpha = 1; alpha < 256; ++alpha) {
        if (std::abs(shares[alpha] - wanted) < std::abs(shares[best] - wanted)) best = alpha;
    }
    for (size_t i = 0; i < pixels.count(); ++i) {
        pixels.at(i)[3] = static_cast<uint8_t>(std::min<size_t>(pixels.at(i)[3] * least / best, 255));
    }
}

Pixels filtered(const Pixels& pixels, uint32_t width, uint32_t height, const Filtering& filtering) {
    Pixels result(width, height);
    const int flags = filtering.alpha_covers ? 0 : STBIR_FLAG_ALPHA_PREMULTIPLIED;
    if (!stbir_resize(pixels.at(0), static_cast<int>(pixels.width), static_cast<int>(pixels.height), 0, result.at(0),
                      static_cast<int>(width), static_cast<int>(height), 0, STBIR_TYPE_UINT8, 4, 3, flags,
                      edge_of(filtering.wrap_u), edge_of(filtering.wrap_v), STBIR_FILTER_DEFAULT, STBIR_FILTER_DEFAULT,
                      filtering.role == TextureRole::kColour ? STBIR_COLORSPACE_SRGB : STBIR_COLORSPACE_LINEAR,
                      nullptr)) {
        throw std::bad_alloc();
    }
    if (filtering.role == TextureRole::kNormal) renormalise(result);
    return result;
}

}  // namespace

void renormalise(Pixels& pixels) {
    for (size_t i = 0; i < pixels.count(); ++i) {
        uint8_t* texel = pixels.at(i);
        const Vec3 normal = normalised(Vec3{texel[0] - 127.5, texel[1] - 127.5, texel[2] - 127.5}, {0, 0, 1});
        for (size_t axis = 0; axis < 3; ++axis) texel[axis] = byte_of_share((normal[axis] + 1) / 2);
    }
}

Pixels resized(const Pixels& pixels, uint32_t width, uint32_t height, const Filtering& filtering) {
    if (width == pixels.width && height == pixels.height) return pixels;
    Pixels result = filtering.nearest ? Pixels(width, height) : filtered(pixels, width, height, filtering);
    if (filtering.nearest) pick_nearest(pixels, result);
    if (const auto cutoff = filtering.cutoff)
        keep_coverage(result, *cutoff, coverage_of(pixels)[least_covering_alpha(*cutoff)]);
    return result;
}

std::vector<Pixels> mip_chain(Pixels top, const Filtering& filtering) {
    std::vector<Pixels> levels;
    levels.push_back(std::move(top));
    while (levels.back().count() > 1) {
        const Pixels& last = levels.back();
        levels.push_back(filtered(last, std::max(last.width / 2, 1u), std::max(last.height / 2, 1u), filtering));
    }
    if (!filtering.cutoff) return levels;
    const double wanted = coverage_of(levels[0])[least_covering_alpha(*filtering.cutoff)];
    for (Pixels& level : std::span(levels).subspan(1)) keep_coverage(level, *filtering.cutoff, wanted);
    return levels;
}

double light_of_srgb(uint8_t stored) {
    static const std::array<double, 256> kLight = srgb_curve(0);
    return kLight[stored];
}

uint8_t srgb_of_light(double light) {
    static const std::array<double, 256> kHalfway = srgb_curve(0.5);
    return static_cast<uint8_t>(std::upper_bound(kHalfway.begin(), kHalfway.end() - 1, light) - kHalfway.begin());
}

uint8_t byte_of_share(double share) { return static_cast<uint8_t>(std::lround(255 * std::clamp(share, 0.0, 1.0))); }

}  // namespace rigbake
