#pragma once

#include <optional>
#include <string_view>

#include "formats/base/bytes.h"

namespace rigbake::gltf {

/// As EXT_meshopt_compression and KHR_meshopt_compression spell it.
struct MeshoptLayout {
    std::string_view mode, filter;
    size_t count = 0, stride = 0;
};

/// `count` times `stride` bytes, or nothing if the data or the layout is not valid.
std::optional<Bytes> decode_meshopt(ByteSpan stored, const MeshoptLayout& layout);

}  // namespace rigbake::gltf
