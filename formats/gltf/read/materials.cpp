// Materials, and the images that they use.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "formats/base/codes/input.h"
#include "formats/base/text.h"
#include "formats/gltf/image_type.h"
#include "formats/gltf/material_json.h"
#include "formats/gltf/read/buffers.h"
#include "formats/json/document.h"
#include "formats/scene/image_file.h"

namespace rigbake::gltf {
namespace {

template <size_t N>
void take_floats(const Value& list, std::array<float, N>& out) {
    for (size_t i = 0; i < N; ++i) out[i] = narrow(list[i].number(out[i]));
}

Wrap wrap_of(int mode) {
    return mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE     ? Wrap::kClamp
           : mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::kMirror
                                                           : Wrap::kRepeat;
}

struct MaterialReader {
    File& file;
    Scene& scene;
    std::map<size_t, uint32_t> images;  ///< From the file's index to the scene's: only those in use are read.

    void read_image_file(const std::string& uri, const std::string& place, Image& image) const {
        Diagnostics earlier = std::exchange(file.diagnostics, {});
        UriContents contents = read_uri(file, uri, place, Severity::kWarning);
        const Diagnostics attempt = std::exchange(file.diagnostics, std::move(earlier));
        image.reference = valid_utf8(contents.path);
        if (contents.bytes) image.bytes = std::move(*contents.bytes);
        if (attempt.has(codes::kMissingFile) && search_for_image(file.input, file.at(place), image, file.diagnostics)) {
            reserve(file, image.bytes.size(), place);
        } else {
            file.diagnostics.merge(attempt);
        }
    }

    Image read_image(size_t index) const {
        const Value& json = file.json["images"][index];
        Image image{json["name"].text(), json["mimeType"].text()};
        const std::string place = label("image", image.name, index);
        if (json["bufferView"].is_number()) {
            const ByteSpan bytes = view_bytes(file, whole(json["bufferView"])).value_or(ByteSpan{});
            if (reserve(file, bytes.size(), place)) image.bytes.assign(bytes.begin(), bytes.end());
        } else if (!json["uri"].is_text()) {
            file.diagnostics.warn(codes::kMissingFile, file.at(place), "has no data and no URI; export it again");
        } else if (!file.over_limit) {
            read_image_file(json["uri"].text(), place, image);
        }
        if (as_text(image.bytes).starts_with("version https://git-lfs")) {
            file.diagnostics.warn(codes::kLfsPointer, file.at(place),
                                  "is a Git LFS pointer, not the image, and is left out; run `git lfs pull`");
            image.bytes.clear();
        }
        if (const ImageType* type = image_type(image.bytes)) image.mime_type = type->mime_type;
        return image;
    }

    uint32_t image_of(size_t texture) {
        // The core source is a PNG or JPEG, which everything can read, so it is preferred.
        int source = file.model.textures[texture].source;
        for (const ImageType& type : kImageTypes) {
            const Value& other = file.json["textures"][texture]["extensions"][type.extension]["source"];
            if (source < 0 && !type.extension.empty() && other.is_number()) source = static_cast<int>(whole(other));
        }
        if (source < 0) return kNone;
        const auto [entry, added] = images.emplace(source, scene.images.size());
        if (added) scene.images.push_back(read_image(entry->first));
        return entry->second;
    }

    Texture texture(const Value& slot) {
        Texture result;
        if (!slot.is_object()) return result;
        const size_t index = whole(slot["index"]);
        const Value& transform = slot["extensions"]["KHR_texture_transform"];
        result.image = image_of(index);
        result.uv_set =
            static_cast<uint32_t>(std::clamp(transform["texCoord"].number(slot["texCoord"].number()), 0.0, 1e9));
        take_floats(transform["offset"], result.offset);
        take_floats(transform["scale"], result.scale);
        result.rotation = narrow(transform["rotation"].number());
        if (const int sampler = file.model.textures[index].sampler; sampler >= 0) {
            result.wrap_u = wrap_of(file.model.samplers[sampler].wrapS);
            result.wrap_v = wrap_of(file.model.samplers[sampler].wrapT);
            result.nearest = file.model.samplers[sampler].magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST;
            const int* filter = std::ranges::find(kMinFilters, file.model.samplers[sampler].minFilter);
            if (filter != std::end(kMinFilters)) result.min_filter = static_cast<MinFilter>(filter - kMinFilters);
        }
        return result;
    }

    void read_glossy(const Value& glossy, Material& result) {
        result.base_colour = {1, 1, 1, 1};
        take_floats(glossy["diffuseFactor"], result.base_colour);
        result.base_colour_texture = texture(glossy["diffuseTexture"]);
        const double glossiness = std::clamp(glossy["glossinessFactor"].number(1), 0.0, 1.0);
        result.metallic = 0;
        result.roughness = narrow(1 - glossiness);
        LooseMaps& loose = result.loose;
        loose.specular = loose.roughness = texture(glossy["specularGlossinessTexture"]);
        loose.glossiness = narrow(glossiness);
        loose.glossiness_in_alpha = true;
        take_floats(glossy["specularFactor"], loose.specular_colour.emplace(std::array<float, 3>{1, 1, 1}));
    }

    // A copy of part of an extension, whose textures are moved into `result`.
    Value kept_object(const Value& object, const std::string& place, Material& result) {
        Value kept = Value::object();
        for (const Member& member : object.members()) {
            const auto& [key, value] = member;
            if (!is_texture_slot(member)) {
                kept.append(key, value.is_object() && key != "extras" ? kept_object(value, place, result) : value);
                continue;
            }
            const double index = value["index"].number(-1);
            if (index < 0 || index != std::floor(index) || index >= static_cast<double>(file.model.textures.size())) {
                file.diagnostics.warn(codes::kMalformed, file.at(place),
                                      fmt::format("'{}' names no texture, and is left out; export it again", key));
                continue;
            }
            const bool is_colour = matches_wildcard("*Color*", key) || key.starts_with("shadeMultiply") ||
                                   key.starts_with("matcap") || key.starts_with("rimMultiply");
            const TextureRole role = matches_wildcard("*Normal*", key) ? TextureRole::kNormal
                                     : is_colour                       ? TextureRole::kColour
                                                                       : TextureRole::kData;
            Value& slot = kept.append(key, value);
            slot.set("index", kCoreTextures + result.extension_textures.size());
            slot.erase("texCoord");
            slot.erase("extensions");
            result.extension_textures.push_back({texture(value), role});
        }
        return kept;
    }

    void keep_json(const Value& json, const std::string& place, Material& result) {
        Value kept, extensions;
        for (const auto& [name, contents] : json["extensions"].members()) {
            if (is_kept_material_extension(name)) extensions.append(name, kept_object(contents, place, result));
        }
        if (!extensions.is_null()) kept.append("extensions", std::move(extensions));
        if (!json["extras"].is_null()) kept.append("extras", json["extras"]);
        if (!kept.is_null()) result.kept_json = print_json(kept);
    }

    Material material(size_t index) {
        const tinygltf::Material& source = file.model.materials[index];
        const Value& json = file.json["materials"][index];
        const Value& extensions = json["extensions"];
        const double glow = extensions["KHR_materials_emissive_strength"]["emissiveStrength"].number(1);
        Material result{source.name};
        for (size_t i = 0; i < 4; ++i) result.base_colour[i] = narrow(source.pbrMetallicRoughness.baseColorFactor[i]);
        for (size_t i = 0; i < 3; ++i) result.emissive[i] = narrow(source.emissiveFactor[i] * glow);
        result.metallic = narrow(source.pbrMetallicRoughness.metallicFactor);
        result.roughness = narrow(source.pbrMetallicRoughness.roughnessFactor);
        result.normal_scale = narrow(source.normalTexture.scale);
        result.occlusion_strength = narrow(source.occlusionTexture.strength);
        result.alpha_cutoff = narrow(source.alphaCutoff);
        result.alpha_mode = source.alphaMode == "MASK"    ? AlphaMode::kMask
                            : source.alphaMode == "BLEND" ? AlphaMode::kBlend
                                                          : AlphaMode::kOpaque;
        result.double_sided = source.doubleSided;
        result.unlit = extensions.contains("KHR_materials_unlit");
        result.base_colour_texture = texture(json["pbrMetallicRoughness"]["baseColorTexture"]);
        result.metallic_roughness_texture = texture(json["pbrMetallicRoughness"]["metallicRoughnessTexture"]);
        result.normal_texture = texture(json["normalTexture"]);
        result.occlusion_texture = texture(json["occlusionTexture"]);
        result.emissive_texture = texture(json["emissiveTexture"]);
        const Value& glossy = extensions["KHR_materials_pbrSpecularGlossiness"];
        // Values beside the extension are a fallback that its author made, unless they lose the diffuse texture.
        const Value& core = json["pbrMetallicRoughness"];
        const bool is_fallback =
            core.contains(glossy.contains("diffuseTexture") ? "baseColorTexture" : "baseColorFactor") ||
            core.contains("baseColorTexture");
        if (glossy.is_object() && !is_fallback) read_glossy(glossy, result);
        keep_json(json, label("material", result.name, index), result);
        return result;
    }
};

}  // namespace

void read_materials(File& file, Scene& scene) {
    MaterialReader reader{file, scene};
    for (size_t i = 0; i < file.model.materials.size(); ++i) scene.materials.push_back(reader.material(i));
}

}  // namespace rigbake::gltf
