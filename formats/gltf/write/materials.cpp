#include <fmt/format.h>

#include <algorithm>

#include "formats/gltf/image_type.h"
#include "formats/gltf/material_json.h"
#include "formats/gltf/write/builder.h"
#include "formats/json/document.h"

namespace rigbake::gltf {
namespace {

struct MaterialWriter {
    Builder& builder;
    std::map<uint32_t, uint32_t> images;  ///< From the scene's index to the file's, or `kNone`.
    std::map<std::array<int, 4>, uint32_t> samplers;
    std::map<std::pair<uint32_t, uint32_t>, uint32_t> textures;
    bool clamped = false;

    uint32_t add_image(const Image& image) const {
        if (const ImageType* type = image_type(image.bytes)) {
            Value json = Value::object(
                {{"bufferView", builder.add_view(image.bytes, Usage::kOther)}, {"mimeType", type->mime_type}});
            if (!image.name.empty()) json.set("name", image.name);
            return builder.add("images", std::move(json));
        }
        builder.warn(fmt::format("image '{}'", image.reference.empty() ? image.name : image.reference),
                     image.bytes.empty()
                         ? "was not found, so its textures are left out; put it beside the input"
                         : "is of a kind that glTF cannot hold, so its textures are left out; save it as PNG or JPEG");
        return kNone;
    }

    uint32_t sampler(const Texture& source) {
        constexpr int kWrapModes[] = {10497, 33071, 33648}, kNearest = 9728, kLinear = 9729;
        const std::array key{kWrapModes[static_cast<int>(source.wrap_u)], kWrapModes[static_cast<int>(source.wrap_v)],
                             source.nearest ? kNearest : kLinear, kMinFilters[static_cast<int>(source.min_filter)]};
        if (!samplers.contains(key)) {
            Value json = Value::object({{"wrapS", key[0]}, {"wrapT", key[1]}, {"magFilter", key[2]}});
            if (source.min_filter != MinFilter::kUnset) json.set("minFilter", key[3]);
            samplers[key] = builder.add("samplers", std::move(json));
        }
        return samplers[key];
    }

    uint32_t texture(const Texture& source) {
        if (source.image == kNone) return kNone;
        const Image& image = builder.scene.images[source.image];
        if (!images.contains(source.image)) images[source.image] = add_image(image);
        const ImageType* type = image_type(image.bytes);
        if (!type) return kNone;
        const std::pair key{images[source.image], sampler(source)};
        if (!textures.contains(key)) {
            Value json = Value::object({{"sampler", key.second}});
            if (!type->extension.empty()) builder.use_extension(type->extension, true);
            (type->extension.empty() ? json : json.member("extensions").member(type->extension))
                .set("source", key.first);
            textures[key] = builder.add("textures", std::move(json));
        }
        return textures[key];
    }

    void slot(Value& owner, std::string_view key, const Texture& source, const char* factor = nullptr,
              double value = 1) {
        const uint32_t index = texture(source);
        if (index == kNone) return;
        Value& json = owner.set(key, Value::object({{"index", index}}));
        if (source.uv_set != 0) json.set("texCoord", source.uv_set);
        if (value != 1) json.set(factor, value);
        if (source.offset == Texture{}.offset && source.scale == Texture{}.scale && source.rotation == 0) return;
        builder.use_extension("KHR_texture_transform");
        json.member("extensions")
            .set("KHR_texture_transform", Value::object({{"offset", Value::array_of(source.offset)},
                                                         {"scale", Value::array_of(source.scale)},
                                                         {"rotation", source.rotation}}));
    }

    double unit(double factor) {
        clamped = clamped || factor < 0 || factor > 1;
        return std::clamp(factor, 0.0, 1.0);
    }

    void extension(Value& json, std::string_view name, Value contents) const {
        builder.use_extension(name);
        json.member("extensions").set(name, std::move(contents));
    }

    // Part of an extension, with its textures as this file numbers them.
    Value restored(const Value& kept, const Material& source) {
        Value json = Value::object();
        for (const Member& member : kept.members()) {
            const auto& [key, value] = member;
            const double index = value["index"].number(-1) - kCoreTextures;
            if (!is_texture_slot(member)) {
                json.append(key, value.is_object() && key != "extras" ? restored(value, source) : value);
            } else if (Value owner; index >= 0 && index < static_cast<double>(source.extension_textures.size())) {
                slot(owner, key, source.extension_textures[static_cast<size_t>(index)].texture);
                if (!owner.is_null()) json.append(key, value).merge(owner[key]);
            }
        }
        return json;
    }

    void restore_kept(const Material& source, Value& json) {
        if (source.kept_json.empty()) return;
        Diagnostics faults;
        const Value kept = parse_json(bytes_of(source.kept_json), "", faults).value_or(Value());
        if (faults.failed()) {
            builder.warn(fmt::format("material '{}'", source.name), "its extensions are damaged; bake it again");
        }
        for (const auto& [name, contents] : kept["extensions"].members()) {
            builder.use_extension(name);
            json.member("extensions").append(name, restored(contents, source));
        }
        if (kept.contains("extras")) json.set("extras", kept["extras"]);
    }

    // A factor of 1 that was to be multiplied by a lost map would make all of the surface glow, or be metal.
    float unless_lost(const Texture& map, float factor) {
        return map.image != kNone && texture(map) == kNone ? 0 : factor;
    }

    Value material(const Material& source) {
        clamped = false;
        Value json = Value::object({{"name", source.name}});
        Value pbr =
            Value::object({{"metallicFactor", unit(unless_lost(source.metallic_roughness_texture, source.metallic))},
                           {"roughnessFactor", unit(source.roughness)}});
        for (const float part : source.base_colour) pbr.member("baseColorFactor").push(unit(part));
        slot(pbr, "baseColorTexture", source.base_colour_texture);
        slot(pbr, "metallicRoughnessTexture", source.metallic_roughness_texture);
        json.set("pbrMetallicRoughness", std::move(pbr));
        slot(json, "normalTexture", source.normal_texture, "scale", source.normal_scale);
        slot(json, "occlusionTexture", source.occlusion_texture, "strength", unit(source.occlusion_strength));
        slot(json, "emissiveTexture", source.emissive_texture);
        std::array emissive = source.emissive;
        for (float& part : emissive) part = unless_lost(source.emissive_texture, part);
        const double glow = std::max(1.0f, std::ranges::max(emissive));
        for (const float part : emissive) json.member("emissiveFactor").push(unit(part / glow));
        if (glow > 1) extension(json, "KHR_materials_emissive_strength", Value::object({{"emissiveStrength", glow}}));
        if (source.unlit) extension(json, "KHR_materials_unlit", Value::object());
        if (source.alpha_mode == AlphaMode::kBlend) json.set("alphaMode", "BLEND");
        if (source.alpha_mode == AlphaMode::kMask) {
            json.set("alphaMode", "MASK");
            json.set("alphaCutoff", std::max(source.alpha_cutoff, 0.0f));
        }
        if (source.double_sided) json.set("doubleSided", true);
        restore_kept(source, json);
        if (clamped) {
            builder.warn(fmt::format("material '{}'", source.name),
                         "factors outside 0 to 1 are clamped, as glTF requires; bring them into range");
        }
        return json;
    }
};

}  // namespace

void write_materials(Builder& builder) {
    MaterialWriter writer{builder};
    for (const Material& material : builder.scene.materials) builder.add("materials", writer.material(material));
}

}  // namespace rigbake::gltf
