#include "bake/texture/encode.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <set>

#include "bake/texture/ktx.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/texture.h"
#include "formats/base/math.h"
#include "formats/base/trig.h"
#include "formats/scene/image_file.h"

namespace rigbake {
namespace {

constexpr uint32_t kUsualQuality = 90;
// In an image this small a texel is a whole patch of colour, which a block would mix with its neighbours.
constexpr size_t kMostPaletteTexels = size_t{64} * 64;
constexpr size_t kMostPaletteColours = 256;

bool is_palette(const Pixels& pixels, const ImageNeeds& needs) {
    if (needs.filtering.nearest || pixels.count() <= kMostPaletteTexels) return true;
    std::set<uint32_t> colours;
    bool is_grey = true;
    for (size_t i = 0; i < pixels.count() && colours.size() <= kMostPaletteColours; ++i) {
        const uint8_t* texel = pixels.at(i);
        colours.insert(uint32_t{texel[0]} << 16 | uint32_t{texel[1]} << 8 | texel[2]);
        is_grey = is_grey && texel[0] == texel[1] && texel[1] == texel[2];
    }
    // A grey photograph has few colours too.
    return colours.size() <= (is_grey ? kMostPaletteColours / 8 : kMostPaletteColours);
}

// Lossy WebP and JPEG halve the resolution of colour, which ruins channels that are not one colour.
bool bears_loss(const Pixels& pixels, const ImageNeeds& needs) {
    return (needs.filtering.role == TextureRole::kColour || needs.reads_only_red) && !is_palette(pixels, needs);
}

rbk_texel_format texel_format_for(const Pixels& pixels, const ImageNeeds& needs, TextureFormat format) {
    const bool srgb = needs.filtering.role == TextureRole::kColour;
    if (pixels.count() <= kMostPaletteTexels) return srgb ? RBK_TEXELS_RGBA8_SRGB : RBK_TEXELS_RGBA8;
    if (format == TextureFormat::kAstc4) return srgb ? RBK_TEXELS_ASTC4_SRGB : RBK_TEXELS_ASTC4;
    if (format == TextureFormat::kAstc6) return srgb ? RBK_TEXELS_ASTC6_SRGB : RBK_TEXELS_ASTC6;
    if (format == TextureFormat::kAstc8) return srgb ? RBK_TEXELS_ASTC8_SRGB : RBK_TEXELS_ASTC8;
    if (needs.filtering.role == TextureRole::kNormal) return RBK_TEXELS_BC5;
    if (needs.reads_only_red) return RBK_TEXELS_BC4;
    if (pixels.is_opaque()) return srgb ? RBK_TEXELS_BC1_SRGB : RBK_TEXELS_BC1;
    return srgb ? RBK_TEXELS_BC3_SRGB : RBK_TEXELS_BC3;
}

std::pair<uint32_t, uint32_t> final_size(const Pixels& pixels, const TextureSettings& settings) {
    const uint64_t longest = std::max(pixels.width, pixels.height),
                   limit = settings.longest_side.value_or(kLongestImageSide);
    const auto shrunk = [&](uint64_t side) {
        return static_cast<uint32_t>(longest <= limit ? side
                                                      : std::max<uint64_t>((side * limit + longest / 2) / longest, 1));
    };
    const uint32_t width = shrunk(pixels.width), height = shrunk(pixels.height);
    if (settings.format != TextureFormat::kBc || size_t{width} * height <= kMostPaletteTexels) return {width, height};
    // Direct3D, WebGL and WebGPU take only whole blocks of BC at the top level.
    const auto whole = [&](uint32_t side) {
        return static_cast<uint32_t>(std::min<uint64_t>(side + 3, limit) / 4 * 4);
    };
    return {whole(width), whole(height)};
}

// What no material reads need not be paid for.
void clear_unread(Pixels& pixels, const ImageNeeds& needs) {
    for (size_t i = 0; i < pixels.count(); ++i) {
        uint8_t* texel = pixels.at(i);
        if (!needs.reads_alpha) texel[3] = 255;
        if (needs.reads_only_red) texel[1] = texel[2] = texel[0];
    }
}

// Over the colour channels, and alpha if there is any.
float peak_signal_to_noise(const Pixels& truth, const Pixels& found) {
    uint64_t squares = 0;
    const size_t channels = truth.is_opaque() ? 3 : 4;
    for (size_t i = 0; i < truth.count(); ++i) {
        for (size_t c = 0; c < channels; ++c) {
            const int error = truth.at(i)[c] - found.at(i)[c];
            squares += static_cast<uint64_t>(error * error);
        }
    }
    if (squares == 0) return std::numeric_limits<float>::infinity();
    const double mean = static_cast<double>(squares) / static_cast<double>(channels * truth.count());
    return narrow(10 * trig::log(255 * 255 / mean) / trig::log(10));
}

Bytes encoded_file(const Pixels& pixels, const Image& source, const ImageNeeds& needs, const TextureSettings& settings,
                   const Context& context) {
    const TextureFormat format = settings.format.value_or(TextureFormat::kSource);
    if (format >= TextureFormat::kBc) {
        return encode_ktx(mip_chain(pixels, needs.filtering), texel_format_for(pixels, needs, format), context);
    }
    const uint32_t quality = settings.quality.value_or(kUsualQuality);
    const bool lossy = bears_loss(pixels, needs);
    const std::string type = image_mime_type(source.bytes, "");
    if (format == TextureFormat::kWebp || type == "image/webp") {
        return encode_webp(pixels, lossy ? std::optional(quality) : std::nullopt);
    }
    return lossy && type == "image/jpeg" ? encode_jpeg(pixels, quality) : encode_png(pixels);
}

}  // namespace

void encode_image(Image& image, const ImageNeeds& needs, const TextureSettings& settings, const std::string& file,
                  const Context& context, Diagnostics& diagnostics) {
    const TextureFormat format = settings.format.value_or(TextureFormat::kSource);
    if (image.bytes.empty() || (format == TextureFormat::kSource && !settings.longest_side)) return;
    std::optional<Pixels> pixels = decode_image(image, file, Severity::kError, diagnostics);
    if (!pixels) return;
    const auto [width, height] = final_size(*pixels, settings);
    const bool same_size = width == pixels->width && height == pixels->height;
    if (same_size && format == TextureFormat::kSource) return;
    clear_unread(*pixels, needs);
    if (!same_size) pixels = resized(*pixels, width, height, needs.filtering);
    // BC5 holds no z. A shader finds it from x and y, which turns any normal that is not of unit length.
    if (format == TextureFormat::kBc && needs.filtering.role == TextureRole::kNormal) renormalise(*pixels);

    Image made{.name = image.name,
               .bytes = encoded_file(*pixels, image, needs, settings, context),
               .width = width,
               .height = height,
               .is_made = true};
    made.mime_type = image_mime_type(made.bytes, "");
    if (made.bytes.empty()) {
        diagnostics.error(codes::kOverLimit, image_location(file, image),
                          "WebP holds at most 16,383 pixels a side; give --texture-size");
        return;
    }
    const std::string type = image_mime_type(image.bytes, "");
    const bool suits_the_web = type == "image/png" || type == "image/jpeg" || type == "image/webp";
    if (same_size && format == TextureFormat::kWebp && suits_the_web && made.bytes.size() >= image.bytes.size()) {
        diagnostics.note(codes::kImageKept, image_location(file, image),
                         "it would be no smaller as WebP, so it stays as it is");
        return;
    }
    if (const std::optional<Pixels> shown = decode_image(made, file, Severity::kError, diagnostics)) {
        made.psnr = peak_signal_to_noise(*pixels, *shown);
    }
    image = std::move(made);
}

}  // namespace rigbake
