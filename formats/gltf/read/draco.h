#pragma once

#include <map>
#include <optional>

#include "formats/base/bytes.h"

namespace rigbake::gltf {

struct DracoAttribute {
    int component_type = 0;  ///< glTF's number for it.
    size_t width = 0;
    Bytes bytes;  ///< An element for each vertex, tightly packed.
};

struct DracoMesh {
    size_t vertices = 0;
    std::vector<uint32_t> indices;                  ///< Triangles; empty for a point cloud.
    std::map<uint32_t, DracoAttribute> attributes;  ///< By unique id.
};

/// Nothing if the data is damaged, or if its attributes would take more than `most_bytes`.
std::optional<DracoMesh> decode_draco(ByteSpan stored, uint64_t most_bytes);

}  // namespace rigbake::gltf
