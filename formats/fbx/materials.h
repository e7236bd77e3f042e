// Materials as metallic and roughness, from the shading models of each exporter.
#pragma once

#include "formats/fbx/materials_textures.h"

namespace rigbake::fbx {

/// Adds to a scene the materials and images that its meshes use, each once.
class MaterialReader {
public:
    MaterialReader(const Document& document, const Input& input, Scene& scene)
        : document_(document), scene_(scene), textures_(document, input, scene) {}

    /// Textures name their UV set, so meshes whose `uv_names` come in another order get a copy of the material.
    uint32_t index_of(const Object& material, std::span<const std::string> uv_names);

private:
    struct Known {
        Material material;
        std::map<const Texture*, std::string> uv_names;      // Of the textures in `material`.
        std::map<std::vector<uint32_t>, uint32_t> in_scene;  // By the UV sets of those.
    };

    void read_maps(const Object& object, Known& known, std::vector<std::string>& left_out);

    const Document& document_;
    Scene& scene_;
    TextureReader textures_;
    std::map<uint32_t, Known> known_;  // By object.
};

/// Editors show a material without the mesh's colours, where glTF multiplies the two. So a set that nobody painted
/// goes.
void drop_black_colours(const Document& document, Scene& scene);

}  // namespace rigbake::fbx
