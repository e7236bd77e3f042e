// The kinds of image that glTF can hold.
#pragma once

#include <string_view>

#include "formats/base/bytes.h"

namespace rigbake::gltf {

struct ImageType {
    std::string_view mime_type;
    std::string_view extension;  ///< The glTF extension that a texture needs for it; empty for the core types.
    std::string_view signature;
    size_t signature_offset = 0;
};

inline constexpr ImageType kImageTypes[] = {
    {"image/png", "", "\x89PNG"},
    {"image/jpeg", "", "\xFF\xD8\xFF"},
    {"image/webp", "EXT_texture_webp", "WEBP", 8},
    {"image/avif", "EXT_texture_avif", "ftypavi", 4},
    {"image/ktx2", "KHR_texture_basisu", "\xABKTX 20"},
};

/// Goes by the content, since files are often mislabelled. Null for any other kind.
inline const ImageType* image_type(ByteSpan bytes) {
    for (const ImageType& type : kImageTypes) {
        if (bytes.size() > type.signature_offset &&
            as_text(bytes.subspan(type.signature_offset)).starts_with(type.signature)) {
            return &type;
        }
    }
    return nullptr;
}

}  // namespace rigbake::gltf
