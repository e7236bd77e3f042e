#include "formats/fbx/materials.h"

#include <fmt/core.h>

#include <algorithm>

#include "formats/base/codes/input.h"
#include "formats/base/text.h"
#include "formats/base/trig.h"

namespace rigbake::fbx {
namespace {

// The properties of the physically based materials that exporters write beside a Phong one.
struct PbrNames {
    std::string_view colour, colour_factor, metallic, roughness, emissive, emissive_factor;
};
constexpr PbrNames kPbrMaterials[] = {
    {"Maya|baseColor", "Maya|base", "Maya|metalness", "Maya|specularRoughness", "Maya|emissionColor", "Maya|emission"},
    {"Maya|base_color", "", "Maya|metallic", "Maya|roughness", "Maya|emissive", "Maya|emissive_intensity"},
    {"3dsMax|Parameters|base_color", "3dsMax|Parameters|base_weight", "3dsMax|Parameters|metalness",
     "3dsMax|Parameters|roughness", "3dsMax|Parameters|emit_color", "3dsMax|Parameters|emission"},
    {"3dsMax|main|basecolor", "", "3dsMax|main|metalness", "3dsMax|main|roughness", "3dsMax|main|emit_color", ""},
};

// By the last part of the property's name.
constexpr std::pair<std::string_view, Texture Material::*> kTextureSlots[] = {
    {"DiffuseColor", &Material::base_colour_texture},  {"baseColor", &Material::base_colour_texture},
    {"TEX_color_map", &Material::base_colour_texture}, {"base_color_map", &Material::base_colour_texture},
    {"NormalMap", &Material::normal_texture},          {"normalCamera", &Material::normal_texture},
    {"TEX_normal_map", &Material::normal_texture},     {"norm_map", &Material::normal_texture},
    {"EmissiveColor", &Material::emissive_texture},    {"emissionColor", &Material::emissive_texture},
    {"TEX_emissive_map", &Material::emissive_texture}, {"emit_color_map", &Material::emissive_texture},
    {"TEX_ao_map", &Material::occlusion_texture},      {"ao_map", &Material::occlusion_texture},
};

float unit_share(double value) { return narrow(std::clamp(value, 0.0, 1.0)); }

// `material` has its textures. In FBX a texture replaces a colour, where in the scene it multiplies it.
void read_colours(const Object& object, bool from_blender, Material& material) {
    const Properties& p = object.properties;
    PbrNames names{"DiffuseColor", "DiffuseFactor", "", "", "EmissiveColor", "EmissiveFactor"};
    const double shininess = std::max(p.real("ShininessExponent", p.real("Shininess", 20)), 0.0);
    const bool matt = equal_ignoring_case(object.record["ShadingModel"].text(), "lambert");
    // Blender writes its own two values in Phong's fields. Otherwise this is the roughness whose highlight is as wide.
    double roughness = from_blender ? 1 - std::sqrt(shininess) / 10
                       : matt       ? 1
                                    : std::sqrt(std::sqrt(2 / (shininess + 2)));
    double metallic = from_blender ? p.real("ReflectionFactor") : 0;
    for (const PbrNames& pbr : kPbrMaterials) {
        if (!p.own(pbr.colour)) continue;
        names = pbr;
        metallic = p.real(pbr.metallic);
        roughness = p.real(pbr.roughness, roughness);
    }
    const Vec3 white{1, 1, 1};
    const Vec3 colour = (material.base_colour_texture.image != kNone ? white : p.vec3(names.colour, white * 0.8)) *
                        p.real(names.colour_factor, 1);
    const Vec3 glow =
        (material.emissive_texture.image != kNone ? white : p.vec3(names.emissive)) * p.real(names.emissive_factor, 1);
    const double clear = p.real("TransparencyFactor") * dot(p.vec3("TransparentColor"), white) / 3;
    const double opacity = p.own("Opacity") ? p.real("Opacity", 1) : 1 - clear;
    if (!is_sane(colour) || !is_sane(glow) || !is_sane(Vec3{metallic, roughness, opacity})) {
        fail(codes::kNotFinite, label("material", object.name), "a value is not a usable number; reset it");
    }
    material.base_colour = {unit_share(colour.x), unit_share(colour.y), unit_share(colour.z), unit_share(opacity)};
    const Vec3f emissive = narrow(max(glow, {}));
    material.emissive = {emissive.x, emissive.y, emissive.z};
    material.metallic = unit_share(metallic);
    material.roughness = unit_share(roughness);
    if (material.base_colour[3] < 1) material.alpha_mode = AlphaMode::kBlend;
}

std::string stored_path(const Document& document, const Record& record) {
    std::string path = document.plain(record.text());
    std::replace(path.begin(), path.end(), '\\', '/');
    return path;
}

// Textures and videos spell the record differently.
std::string full_path(const Document& document, const Object& object) {
    return stored_path(document, object.record[object.record["FileName"] ? "FileName" : "Filename"]);
}

bool has_content(const Object* video) { return !video->record["Content"].text().empty(); }

std::string image_mime_type(const Image& image, const std::string& path) {
    constexpr std::pair<std::string_view, const char*> kByContent[] = {{"\x89PNG", "image/png"},
                                                                       {"\xFF\xD8\xFF", "image/jpeg"},
                                                                       {"DDS ", "image/vnd-ms.dds"},
                                                                       {"\xABKTX 20", "image/ktx2"}};
    constexpr std::pair<std::string_view, const char*> kByName[] = {
        {".png", "image/png"}, {".jpg", "image/jpeg"},  {".jpeg", "image/jpeg"}, {".webp", "image/webp"},
        {".bmp", "image/bmp"}, {".tga", "image/x-tga"}, {".tif", "image/tiff"},  {".tiff", "image/tiff"}};
    for (const auto& [magic, type] : kByContent) {
        if (as_text(image.bytes).starts_with(magic)) return type;
    }
    for (const auto& [extension, type] : kByName) {
        if (lower_case(path).ends_with(extension)) return type;
    }
    return "application/octet-stream";
}

}  // namespace

MaterialReader::MaterialReader(const Document& document, const Input& input, Scene& scene)
    : document_(document), input_(input), scene_(scene) {
    // An image that several textures use is embedded with only one of them.
    for (const Object& object : document.objects()) {
        if (object.kind == "Video" && has_content(&object)) embedded_.try_emplace(full_path(document, object), &object);
    }
    embedded_.erase("");
}

uint32_t MaterialReader::index_of(const Object& material, std::span<const std::string> uv_names) {
    const auto [entry, is_new] = materials_.try_emplace(material.index, static_cast<uint32_t>(scene_.materials.size()));
    if (is_new) {
        Material result{material.name};
        read_textures(material, uv_names, result);
        read_colours(material, document_.from_blender(), result);
        scene_.materials.push_back(std::move(result));
    }
    return entry->second;
}

void MaterialReader::read_textures(const Object& object, std::span<const std::string> uv_names, Material& material) {
    std::vector<std::string> unread;
    for (const Link& link : object.sources) {
        const Object* texture = link.object;
        if (texture->kind == "LayeredTexture") {
            const std::vector<const Object*> layers = document_.children(*texture, "Texture");
            if (layers.size() > 1) unread.push_back(document_.plain(link.property) + " (upper layers)");
            if (!layers.empty()) texture = layers[0];
        }
        if (texture->kind != "Texture") continue;
        const std::string_view name = link.property.substr(link.property.rfind('|') + 1);
        const auto* slot = std::find_if(std::begin(kTextureSlots), std::end(kTextureSlots),
                                        [&](const auto& known) { return known.first == name; });
        if (slot != std::end(kTextureSlots)) {
            if ((material.*slot->second).image == kNone) material.*slot->second = read_texture(*texture, uv_names);
        } else if (name == "TransparentColor" || name == "TransparencyFactor") {
            // The scene has opacity only in the colour texture's alpha, which is where such a link nearly always leads.
            material.alpha_mode = AlphaMode::kBlend;
        } else {
            unread.push_back(document_.plain(name));
        }
    }
    if (unread.empty()) return;
    document_.note(codes::kUnsupportedFeature, label("material", object.name),
                   fmt::format("textures on {} are left out; only colour, normal, emissive and occlusion maps are read",
                               quoted_list(unread)));
}

Texture MaterialReader::read_texture(const Object& object, std::span<const std::string> uv_names) {
    const Properties& p = object.properties;
    Texture texture{image_of(object)};
    document_.budget().steps.spend(uv_names.size());
    const auto set = std::find(uv_names.begin(), uv_names.end(), document_.plain(p.text("UVSet")));
    if (set != uv_names.end()) texture.uv_set = static_cast<uint32_t>(set - uv_names.begin());
    if (p.integer("WrapModeU") == 1) texture.wrap_u = Wrap::kClamp;
    if (p.integer("WrapModeV") == 1) texture.wrap_v = Wrap::kClamp;
    const Vec3 offset = p.vec3("Translation"), scale = p.vec3("Scaling", {1, 1, 1}), angles = p.vec3("Rotation");
    if (!is_sane(offset) || !is_sane(scale) || !is_sane(angles)) {
        fail(codes::kNotFinite, label("texture", object.name), "its placement is not a usable number; reset it");
    }
    // The same placement, with v running down from the top.
    const double angle = radians(std::fmod(angles.z, 360));
    texture.offset = {narrow(offset.x - trig::sin(angle) * scale.y), narrow(1 - offset.y - trig::cos(angle) * scale.y)};
    texture.scale = {narrow(scale.x), narrow(scale.y)};
    texture.rotation = narrow(angle);
    return texture;
}

uint32_t MaterialReader::image_of(const Object& texture) {
    const std::vector<const Object*> videos = document_.children(texture, "Video");
    std::string relative = stored_path(document_, texture.record["RelativeFilename"]);
    std::string full = full_path(document_, texture);
    if (relative.empty() && full.empty() && !videos.empty()) {
        relative = stored_path(document_, videos[0]->record["RelativeFilename"]);
        full = full_path(document_, *videos[0]);
    }
    const std::string path = relative.empty() ? full : relative;
    const Object* video = !videos.empty() && has_content(videos[0]) ? videos[0] : nullptr;
    if (const auto twin = embedded_.find(full); !video && twin != embedded_.end()) video = twin->second;
    if (!video && path.empty()) return kNone;

    const auto key = video ? std::pair(video->index, std::string()) : std::pair(kNone, path);
    const auto [entry, is_new] = images_.try_emplace(key, static_cast<uint32_t>(scene_.images.size()));
    if (is_new) {
        Image image{path.empty() ? texture.name : file_stem(path)};
        if (video) {
            image.bytes = video->record["Content"].content();
        } else {
            load_reference(texture, path, full, image);
        }
        image.mime_type = image_mime_type(image, path);
        scene_.images.push_back(std::move(image));
    }
    return entry->second;
}

// The stored paths are those of the artist's machine, so the places where images travel with a file are tried too.
void MaterialReader::load_reference(const Object& texture, const std::string& relative, const std::string& full,
                                    Image& image) {
    const Location from = document_.at(label("texture", texture.name));
    const std::string name = relative.substr(relative.rfind('/') + 1);
    image.reference = relative;
    Diagnostics first_failure;
    for (const std::string& path :
         {relative, name, file_stem(input_.path) + ".fbm/" + name, "textures/" + name, full}) {
        if (path.empty()) continue;
        Diagnostics attempt;
        if (std::optional<Bytes> bytes = input_.files.read_reference(from, path, Severity::kWarning, attempt)) {
            image.bytes = std::move(*bytes);
            document_.diagnostics().merge(attempt);
            return;
        }
        if (first_failure.all().empty()) first_failure = attempt;
    }
    document_.diagnostics().merge(first_failure);
}

}  // namespace rigbake::fbx
