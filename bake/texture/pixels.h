// Image files to pixels, and back.
#pragma once

#include "formats/base/diagnostics.h"
#include "formats/scene/material.h"

namespace rigbake {

/// The longest side of an image that is decoded. A square of it takes 1 GiB.
inline constexpr uint32_t kLongestImageSide = 16'384;

struct Pixels {
    uint32_t width = 0, height = 0;
    Bytes rgba;  ///< Rows from the top.

    Pixels() = default;
    Pixels(uint32_t across, uint32_t down) : width(across), height(down), rgba(size_t{across} * down * 4) {}

    size_t count() const { return rgba.size() / 4; }
    uint8_t* at(size_t pixel) { return rgba.data() + 4 * pixel; }
    const uint8_t* at(size_t pixel) const { return rgba.data() + 4 * pixel; }
    bool is_opaque() const;
};

struct ImageHeading {
    uint32_t width = 0, height = 0;
    bool has_alpha = false;
};

/// What the file's header claims. Nothing unless it is a PNG, JPEG, WebP, TGA, BMP, PSD or GIF, or a KTX2 like ours.
std::optional<ImageHeading> image_heading(ByteSpan file);

Location image_location(const std::string& file, const Image& image);
/// An image that is damaged or too large adds a diagnostic of `severity`, and one of another kind a warning.
std::optional<Pixels> decode_image(const Image& image, const std::string& file, Severity severity,
                                   Diagnostics& diagnostics);

Bytes encode_png(const Pixels& pixels);
Bytes encode_jpeg(const Pixels& pixels, uint32_t quality);
/// Lossless without a quality. Empty if a side is over WebP's limit of 16,383.
Bytes encode_webp(const Pixels& pixels, std::optional<uint32_t> quality);

}  // namespace rigbake
