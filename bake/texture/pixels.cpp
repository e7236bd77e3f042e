#include "bake/texture/pixels.h"

#include <fmt/format.h>
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>
#include <webp/decode.h>
#include <webp/encode.h>

#include <algorithm>
#include <climits>

#include "bake/texture/ktx.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/texture.h"
#include "formats/scene/image_file.h"

namespace rigbake {
namespace {

// stb reads zeros past the end of a file, and says nothing. This notices.
struct WatchedFile {
    ByteSpan rest;
    bool ran_out = false;

    static int read(void* user, char* out, int size) {
        constexpr int kReadAhead = 128;
        auto& file = *static_cast<WatchedFile*>(user);
        const size_t count = std::min<size_t>(size, file.rest.size());
        file.ran_out = file.ran_out || (count < static_cast<size_t>(size) && (count == 0 || size != kReadAhead));
        std::copy_n(file.rest.begin(), count, out);
        file.rest = file.rest.subspan(count);
        return static_cast<int>(count);
    }
    static void skip(void* user, int size) {
        auto& file = *static_cast<WatchedFile*>(user);
        file.rest = file.rest.subspan(std::min<size_t>(std::max(size, 0), file.rest.size()));
    }
    static int is_at_end(void* user) { return static_cast<WatchedFile*>(user)->rest.empty(); }
};

std::optional<Pixels> decode_with_stb(ByteSpan bytes) {
    constexpr stbi_io_callbacks kCallbacks{WatchedFile::read, WatchedFile::skip, WatchedFile::is_at_end};
    WatchedFile file{bytes};
    int width = 0, height = 0;
    uint8_t* decoded = stbi_load_from_callbacks(&kCallbacks, &file, &width, &height, nullptr, 4);
    std::optional<Pixels> pixels;
    if (decoded && !file.ran_out && width > 0 && height > 0) {
        pixels.emplace(width, height);
        std::copy_n(decoded, pixels->rgba.size(), pixels->rgba.begin());
    }
    stbi_image_free(decoded);
    return pixels;
}

std::optional<Pixels> decode_webp(ByteSpan bytes, ImageHeading heading) {
    Pixels pixels(heading.width, heading.height);
    const int stride = 4 * static_cast<int>(pixels.width);
    if (!WebPDecodeRGBAInto(bytes.data(), bytes.size(), pixels.at(0), pixels.rgba.size(), stride)) return std::nullopt;
    return pixels;
}

void append_written(void* file, void* data, int size) {
    auto& bytes = *static_cast<Bytes*>(file);
    bytes.insert(bytes.end(), static_cast<uint8_t*>(data), static_cast<uint8_t*>(data) + size);
}

uint32_t big_endian(ByteSpan bytes) { return uint32_t{bytes[0]} << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3]; }

}  // namespace

bool Pixels::is_opaque() const {
    for (size_t i = 0; i < count(); ++i) {
        if (at(i)[3] != 255) return false;
    }
    return true;
}

std::optional<ImageHeading> image_heading(ByteSpan file) {
    if (file.empty() || file.size() > INT_MAX) return std::nullopt;
    if (rbk_mip mip{sizeof(mip)}; rbk_mip_get(file.data(), file.size(), 0, &mip) == RBK_OK) {
        return ImageHeading{mip.width, mip.height, mip.block_bytes != 8};
    }
    int width = 0, height = 0, channels = 0;
    if (image_mime_type(file, "") == "image/webp") {
        WebPBitstreamFeatures features;
        if (WebPGetFeatures(file.data(), file.size(), &features) != VP8_STATUS_OK) return std::nullopt;
        return ImageHeading{static_cast<uint32_t>(features.width), static_cast<uint32_t>(features.height),
                            features.has_alpha != 0};
    }
    if (stbi_info_from_memory(file.data(), static_cast<int>(file.size()), &width, &height, &channels)) {
        // A BMP that is stored from the top has a negative height.
        return ImageHeading{static_cast<uint32_t>(width), static_cast<uint32_t>(std::abs(int64_t{height})),
                            channels % 2 == 0};
    }
    // stb does not tell the size of a PNG that is too large for it.
    if (file.size() < 24 || as_text(file).substr(12, 4) != "IHDR") return std::nullopt;
    return ImageHeading{big_endian(file.subspan(16)), big_endian(file.subspan(20))};
}

Location image_location(const std::string& file, const Image& image) {
    return {file, fmt::format("image '{}'", image.reference.empty() ? image.name : image.reference)};
}

std::optional<Pixels> decode_image(const Image& image, const std::string& file, Severity severity,
                                   Diagnostics& diagnostics) {
    const Location where = image_location(file, image);
    const std::optional<ImageHeading> heading = image_heading(image.bytes);
    const std::string type = image_mime_type(image.bytes, image.reference);
    if (heading && std::max(heading->width, heading->height) > kLongestImageSide) {
        diagnostics.add({severity, codes::kOverLimit, where,
                         fmt::format("it claims {} by {} pixels, and the limit is {} a side; save it smaller",
                                     heading->width, heading->height, kLongestImageSide)});
        return std::nullopt;
    }
    constexpr std::string_view kDecoded[] = {"image/png",   "image/jpeg", "image/webp",
                                             "image/x-tga", "image/bmp",  "image/gif"};
    if (!heading && std::ranges::count(kDecoded, type.empty() ? image.mime_type : type) == 0) {
        diagnostics.warn(codes::kUnsupportedFormat, where, "its pixels cannot be read; save it as PNG");
        return std::nullopt;
    }
    std::optional<Pixels> pixels = !heading               ? std::nullopt
                                   : type == "image/ktx2" ? decode_ktx(image.bytes)
                                   : type == "image/webp" ? decode_webp(image.bytes, *heading)
                                                          : decode_with_stb(image.bytes);
    if (!pixels) {
        diagnostics.add({severity, codes::kBadImage, where,
                         fmt::format("'{}' is damaged or cut short; save it again", image.name)});
    }
    return pixels;
}

Bytes encode_png(const Pixels& pixels) {
    Bytes rgb, file;
    if (pixels.is_opaque()) {
        rgb.resize(3 * pixels.count());
        for (size_t i = 0; i < pixels.count(); ++i) std::copy_n(pixels.at(i), 3, &rgb[3 * i]);
    }
    if (!stbi_write_png_to_func(append_written, &file, static_cast<int>(pixels.width), static_cast<int>(pixels.height),
                                rgb.empty() ? 4 : 3, rgb.empty() ? pixels.at(0) : rgb.data(), 0)) {
        throw std::bad_alloc();
    }
    return file;
}

Bytes encode_jpeg(const Pixels& pixels, uint32_t quality) {
    Bytes file;
    stbi_write_jpg_to_func(append_written, &file, static_cast<int>(pixels.width), static_cast<int>(pixels.height), 4,
                           pixels.at(0), static_cast<int>(quality));
    return file;
}

Bytes encode_webp(const Pixels& pixels, std::optional<uint32_t> quality) {
    WebPConfig config;
    WebPPicture picture;
    if (!WebPConfigInit(&config) || !WebPPictureInit(&picture)) return {};
    config.lossless = !quality;
    if (quality) config.quality = static_cast<float>(*quality);
    config.use_sharp_yuv = 1;
    config.exact = 1;  // filtering shows the colours below transparent texels
    picture.use_argb = 1;
    picture.width = static_cast<int>(pixels.width);
    picture.height = static_cast<int>(pixels.height);
    WebPMemoryWriter writer;
    WebPMemoryWriterInit(&writer);
    picture.writer = WebPMemoryWrite;
    picture.custom_ptr = &writer;
    const bool ok = WebPPictureImportRGBA(&picture, pixels.at(0), 4 * picture.width) && WebPEncode(&config, &picture);
    Bytes file(writer.mem, writer.mem + (ok ? writer.size : 0));
    WebPPictureFree(&picture);
    WebPMemoryWriterClear(&writer);
    return file;
}

}  // namespace rigbake
