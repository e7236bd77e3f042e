// Materials, their textures, and the images of those.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "formats/base/bytes.h"

namespace rigbake {

/// An index that refers to nothing.
inline constexpr uint32_t kNone = UINT32_MAX;

struct Image {
    std::string name;
    std::string mime_type;
    std::string reference;           ///< Its path from the file's folder; empty if it is embedded.
    Bytes bytes;                     ///< The image file, undecoded; empty if it was not found.
    uint32_t width = 0, height = 0;  ///< Set by the baker; 0 if they are not known.
    float psnr = 0;                  ///< Decibels, if the baker encoded it; infinite if nothing was lost.
    bool is_made = false;            ///< By the baker, so no source file holds these bytes.
    bool is_beside = false;          ///< The baked file holds only `reference`, a path from its own folder.
};

enum class Wrap : uint8_t { kRepeat, kClamp, kMirror };
/// Within a level, and then between levels.
enum class MinFilter : uint8_t {
    kUnset,
    kNearest,
    kLinear,
    kNearestMipNearest,
    kLinearMipNearest,
    kNearestMipLinear,
    kLinearMipLinear
};

struct Texture {
    uint32_t image = kNone;
    uint32_t uv_set = 0;
    Wrap wrap_u = Wrap::kRepeat, wrap_v = Wrap::kRepeat;
    bool nearest = false;  ///< Magnified without filtering.
    std::array<float, 2> offset{0, 0}, scale{1, 1};
    float rotation = 0;  ///< With `offset` and `scale`, as in KHR_texture_transform.
    MinFilter min_filter = MinFilter::kUnset;
};

/// What the numbers of an image mean, which decides how it is filtered and compressed.
enum class TextureRole : uint8_t { kColour, kNormal, kData };

struct ExtensionTexture {
    Texture texture;
    TextureRole role = TextureRole::kData;
};

/// Maps that glTF's model has no slot for. `finish_materials` packs them into those that it has, and clears them.
struct LooseMaps {
    Texture opacity;    ///< Its alpha or, without any, its brightness.
    Texture metalness;  ///< Its blue, which replaces `Material::metallic`.
    Texture roughness;  ///< Its green, which replaces `Material::roughness`.
    Texture bump;       ///< Normals or heights; only the pixels tell.
    Texture specular;   ///< In sRGB; it multiplies `specular_colour`.
    /// If set, `roughness` holds a glossiness, which this multiplies.
    std::optional<float> glossiness;
    bool glossiness_in_alpha = false;
    /// If set, the base colour is a diffuse one, and the metalness is to be found from the two.
    std::optional<std::array<float, 3>> specular_colour;
};

enum class AlphaMode : uint8_t { kOpaque, kMask, kBlend };

/// glTF's metallic-roughness model, with its defaults.
struct Material {
    std::string name;
    std::array<float, 4> base_colour{1, 1, 1, 1};
    std::array<float, 3> emissive{0, 0, 0};
    float metallic = 1, roughness = 1, normal_scale = 1, occlusion_strength = 1, alpha_cutoff = 0.5f;
    AlphaMode alpha_mode = AlphaMode::kOpaque;
    bool double_sided = false, unlit = false;
    Texture base_colour_texture, metallic_roughness_texture, normal_texture, occlusion_texture, emissive_texture;
    /// A JSON object with glTF's "extensions" and "extras", or empty. A texture in an extension is only {"index": n},
    /// with any scale, where n counts as `textures_of` does.
    std::string kept_json;
    std::vector<ExtensionTexture> extension_textures;
    LooseMaps loose;
};

inline constexpr size_t kCoreTextures = 5;

/// Every texture of a material, used or not: the five of the core, those of its extensions, and the loose ones.
template <class AnyMaterial>
auto textures_of(AnyMaterial& m) {
    std::vector textures{&m.base_colour_texture, &m.metallic_roughness_texture, &m.normal_texture, &m.occlusion_texture,
                         &m.emissive_texture};
    for (auto& other : m.extension_textures) textures.push_back(&other.texture);
    textures.insert(textures.end(),
                    {&m.loose.opacity, &m.loose.metalness, &m.loose.roughness, &m.loose.bump, &m.loose.specular});
    return textures;
}

}  // namespace rigbake
