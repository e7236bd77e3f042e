// What the reader and the writer agree on about materials.
#pragma once

#include "formats/base/value.h"

namespace rigbake::gltf {

/// In the order of `MinFilter`.
inline constexpr int kMinFilters[] = {0, 9728, 9729, 9984, 9985, 9986, 9987};

/// Whether it is carried as JSON. Others are read into a `Material`, or refer to parts of the file that are not kept.
inline bool is_kept_material_extension(std::string_view name) {
    for (const char* other : {"_unlit", "_emissive_strength", "_pbrSpecularGlossiness", "_variants", "_common"}) {
        if (name.starts_with("KHR_") && name.ends_with(other)) return false;
    }
    return name.find("_materials_") != std::string_view::npos;
}

/// Extensions name their textures alike: "clearcoatNormalTexture": {"index": 3}.
inline bool is_texture_slot(const Member& member) {
    return member.key.ends_with("Texture") && member.value.is_object();
}

}  // namespace rigbake::gltf
