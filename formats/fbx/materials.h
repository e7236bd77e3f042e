// Materials as metallic and roughness, with their embedded or referenced images.
#pragma once

#include "formats/base/file_source.h"
#include "formats/fbx/document.h"
#include "formats/scene/scene.h"

namespace rigbake::fbx {

/// Adds to a scene the materials and images that its meshes use, each once.
class MaterialReader {
public:
    MaterialReader(const Document& document, const Input& input, Scene& scene);

    /// Textures name their UV set, which is looked up in `uv_names`, those of the first mesh to use the material.
    uint32_t index_of(const Object& material, std::span<const std::string> uv_names);

private:
    void read_textures(const Object& object, std::span<const std::string> uv_names, Material& material);
    Texture read_texture(const Object& object, std::span<const std::string> uv_names);
    uint32_t image_of(const Object& texture);
    void load_reference(const Object& texture, const std::string& relative, const std::string& full, Image& image);

    const Document& document_;
    const Input& input_;
    Scene& scene_;
    std::map<uint32_t, uint32_t> materials_;                       // By object.
    std::map<std::string, const Object*> embedded_;                // Videos with content, by path.
    std::map<std::pair<uint32_t, std::string>, uint32_t> images_;  // By video, or else by path.
};

}  // namespace rigbake::fbx
