// Texture nodes, with their embedded or referenced images.
#pragma once

#include "formats/fbx/document.h"
#include "formats/scene/scene.h"

namespace rigbake::fbx {

struct LinkedTexture {
    Texture texture;  ///< Without an image if none lies below the link.
    std::string uv_name;
    bool is_normal_map = false;  ///< A node on the way says so.
};

bool is_texture(const Object& object);
/// Scales, turns and then moves the coordinates, as FBX has them: with v running up.
void place_texture(Vec3 offset, Vec3 scale, double angle_radians, const std::string& place, Texture& texture);

/// Adds images to a scene, each once.
class TextureReader {
public:
    TextureReader(const Document& document, const Input& input, Scene& scene);

    /// The first image at or below `node`, which is linked to `property` of the material at `place`.
    LinkedTexture follow(const Object& node, const std::string& property, const std::string& place);

private:
    uint32_t image_of(const Object& texture);
    void load_reference(const Object& texture, const std::string& full, Image& image);

    const Document& document_;
    const Input& input_;
    Scene& scene_;
    std::map<std::string, const Object*> embedded_;                // Videos with content, by path.
    std::map<std::pair<uint32_t, std::string>, uint32_t> images_;  // By video, or else by path.
};

}  // namespace rigbake::fbx
