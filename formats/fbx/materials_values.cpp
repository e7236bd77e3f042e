#include "formats/fbx/materials_values.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/base/codes/input.h"
#include "formats/base/text.h"

namespace rigbake::fbx {
namespace {

using Spellings = std::initializer_list<std::string_view>;

constexpr Vec3 kWhite{1, 1, 1};
// OpenPBR's default luminance, which is taken as an emission of 1.
constexpr double kNitsOfWhite = 1000;

// The models mean the same by the same word, so one search serves them all.
struct PhysicalRows {
    const Properties& rows;

    std::string key(Spellings names) const {
        for (const char* group :
             {"Maya|", "3dsMax|Parameters|", "3dsMax|main|", "3dsMax|extension|", "3dsMax|settings|"}) {
            for (const std::string_view name : names) {
                if (std::string full = group + std::string(name); rows.own(full)) return full;
            }
        }
        return "no such row";
    }
    bool has(Spellings names) const { return static_cast<bool>(rows.own(key(names))); }
    double real(Spellings names, double fallback) const { return rows.real(key(names), fallback); }
    /// One number is a grey.
    Vec3 colour(Spellings names, double fallback) const {
        return rows.vec3(key(names), kWhite * real(names, fallback));
    }
};

// A material before its numbers are checked and narrowed.
struct Shading {
    Vec3 colour, glow;
    double colour_weight = 1, glow_weight = 1;
    double metallic = 0, roughness = 1, opacity = 1, normal_scale = 1, occlusion = 1, cutoff = 0.5;
    double transmission = 0, refraction = 1.5;
    std::optional<Vec3> specular;
};

float unit_share(double value) { return narrow(std::clamp(value, 0.0, 1.0)); }
double mean_of(Vec3 colour) { return dot(colour, kWhite) / 3; }

double phong_opacity(const Properties& p, bool from_blender) {
    const double factor = p.real("TransparencyFactor"), colour = mean_of(p.vec3("TransparentColor"));
    if (p.own("Opacity")) return p.real("Opacity", 1);
    // Maya leaves the factor at 1 and sets the colour. Other exporters set the factor alone.
    const bool is_alone = from_blender || (!p.own("TransparentColor") && factor < 1);
    return 1 - factor * (is_alone ? 1 : colour);
}

Shading phong_shading(const Object& object, bool from_blender, Material& material) {
    const Properties& p = object.properties;
    Shading shading{p.vec3("DiffuseColor", kWhite * 0.8), p.vec3("EmissiveColor"), p.real("DiffuseFactor", 1),
                    p.real("EmissiveFactor", 1)};
    shading.opacity = phong_opacity(p, from_blender);
    const double shininess = std::max(p.real("ShininessExponent", p.real("Shininess", 20)), 0.0);
    if (from_blender) {
        // It writes its own values in Phong's fields.
        shading.roughness = 1 - std::sqrt(shininess) / 10;
        shading.metallic = p.real("ReflectionFactor");
        if (material.normal_texture.image != kNone) shading.normal_scale = p.real("BumpFactor", 1);
    } else if (!equal_ignoring_case(object.record["ShadingModel"].text(), "lambert")) {
        shading.roughness = std::sqrt(std::sqrt(2 / (shininess + 2)));  // whose highlight is as wide
    }
    return shading;
}

void read_physical_glow(const PhysicalRows& rows, Shading& shading) {
    const Spellings luminance{"emissionLuminance", "emission_luminance"};
    shading.glow = rows.colour({"emissionColor", "emission_color", "emit_color", "emissive"}, 0);
    // In Maya the colour is white until a weight turns it on.
    const bool needs_weight = rows.rows.own("Maya|emissionColor") && !rows.has(luminance);
    shading.glow_weight =
        rows.real({"emission", "emissionWeight", "emission_weight", "emissive_intensity"}, !needs_weight) *
        rows.real(luminance, kNitsOfWhite) / kNitsOfWhite;
}

void read_physical(const Object& object, Shading& shading, Material& material) {
    const PhysicalRows rows{object.properties};
    shading.colour = rows.colour({"baseColor", "base_color", "basecolor"}, 0.8);
    shading.colour_weight = rows.real({"base", "baseWeight", "base_weight"}, 1);
    shading.metallic = rows.real({"metalness", "metallic", "baseMetalness", "base_metalness"}, 0);
    if (is_specular_model(object)) shading.specular = rows.colour({"Specular", "specular"}, 0);
    read_physical_glow(rows, shading);

    // "useGlossiness" is a pair of buttons: 1 for glossiness, and 2 for roughness.
    const bool is_gloss =
        rows.real({"roughness_inv"}, 0) != 0 || rows.real({"useGlossiness"}, rows.has({"glossiness"})) == 1;
    const double stored = rows.real({"specularRoughness", "specular_roughness", "roughness", "glossiness"},
                                    is_gloss ? 1 - shading.roughness : shading.roughness);
    shading.roughness = is_gloss ? 1 - stored : stored;
    if (is_gloss) material.loose.glossiness = 1;

    shading.opacity = mean_of(rows.colour({"opacity", "geometryOpacity", "geometry_opacity"},
                                          object.properties.own("Opacity") ? shading.opacity : 1));
    if (material.normal_texture.image != kNone || material.loose.bump.image != kNone) {
        shading.normal_scale = rows.real({"bump_map_amt", "normal"}, 1);
    }
    shading.occlusion = rows.real({"ambientOcclusion"}, 1);
    if (rows.real({"enableTransmission"}, 1) != 0) {
        shading.transmission =
            rows.real({"transmission", "transmissionWeight", "transmission_weight", "transparency"}, 0);
    }
    shading.refraction = rows.real({"specularIOR", "specular_ior", "trans_ior", "indexOfRefraction"}, 1.5);
    material.double_sided = rows.real({"DoubleSided"}, 0) != 0;
    material.unlit = rows.real({"unlit"}, 0) != 0;
}

// 3ds Max's glTF material and Stingray's presets say how their alpha is used.
void read_alpha_mode(const PhysicalRows& rows, Shading& shading, Material& material) {
    if (rows.real({"use_opacity_map"}, 0) != 0) {
        material.alpha_mode = AlphaMode::kBlend;
        shading.opacity = 1;
    }
    const double mode = rows.real({"alphaMode"}, rows.has({"mask_threshold"}) ? 2 : 0);
    if (mode != 1 && mode != 2 && mode != 3) return;
    material.alpha_mode = static_cast<AlphaMode>(static_cast<int>(mode) - 1);
    shading.cutoff = rows.real({"alphaCutoff", "mask_threshold"}, 0.5);
    if (mode == 1) material.loose.opacity = {};
}

// A layer or a map is either off or named whole, so the loss of its settings is no news.
void pass_over_layer_settings(const Properties& properties, const Shading& shading) {
    constexpr std::string_view kSettings[] = {"*|coat*", "*|sheen*", "*|fuzz*", "*|subsurface*", "*|sss_*", "*_map_on"};
    for (const Record& row : properties.rows()) {
        const auto matches = [&](std::string_view pattern) { return matches_wildcard(pattern, row.text()); };
        if (std::ranges::any_of(kSettings, matches) || (shading.transmission == 0 && matches("*|trans*")))
            row.mark_read();
    }
}

void list_unplaced_layers(const PhysicalRows& rows, std::vector<std::string>& left_out) {
    const auto shows = [&](const char* part, Spellings weights) {
        if (rows.real(weights, 0) != 0) left_out.emplace_back(part);
    };
    shows("coat", {"enableClearCoat", "coat", "coating", "coatWeight", "coat_weight"});
    shows("sheen", {"enableSheen", "sheen", "fuzzWeight", "fuzz_weight"});
    shows("subsurface", {"subsurface", "subsurfaceWeight", "subsurface_weight", "scattering"});
    shows("volume", {"enableVolume"});
    shows("normal_flip_red", {"normal_flip_red"});
    shows("normal_flip_green", {"normal_flip_green"});
}

void store_shading(const Shading& shading, Material& material) {
    const auto has = [](const Texture& map) { return map.image != kNone; };
    const Vec3 colour = (has(material.base_colour_texture) ? kWhite : shading.colour) * shading.colour_weight;
    const Vec3f glow = narrow(max((has(material.emissive_texture) ? kWhite : shading.glow) * shading.glow_weight, {}));
    material.base_colour = {unit_share(colour.x), unit_share(colour.y), unit_share(colour.z),
                            unit_share(shading.opacity)};
    material.emissive = {glow.x, glow.y, glow.z};
    material.metallic = unit_share(shading.metallic);
    material.roughness = unit_share(shading.roughness);
    material.normal_scale = narrow(shading.normal_scale);
    material.occlusion_strength = unit_share(shading.occlusion);
    material.alpha_cutoff = unit_share(shading.cutoff);
    if (material.alpha_mode == AlphaMode::kOpaque && (material.base_colour[3] < 1 || has(material.loose.opacity))) {
        material.alpha_mode = AlphaMode::kBlend;
    }
    if (shading.specular) {
        const Vec3 shine = has(material.loose.specular) ? kWhite : *shading.specular;
        material.loose.specular_colour = {unit_share(shine.x), unit_share(shine.y), unit_share(shine.z)};
    }
    if (shading.transmission > 0) {
        material.kept_json = fmt::format(
            R"({{"extensions":{{"KHR_materials_transmission":{{"transmissionFactor":{}}},"KHR_materials_ior":{{"ior":{}}}}}}})",
            unit_share(shading.transmission), narrow(std::max(shading.refraction, 1.0)));
    }
}

}  // namespace

bool has_blender_values(const Document& document) {
    const std::string_view creator = document.root()["FBXHeaderExtension"]["Creator"].text();
    const std::string_view release = creator.substr(std::min(creator.find_first_of("0123456789"), creator.size()), 3);
    return document.from_blender() && !(release.starts_with("2.") && release < "2.8");
}

bool is_physical(const Object& object) {
    return PhysicalRows{object.properties}.has({"baseColor", "base_color", "basecolor"});
}

bool is_specular_model(const Object& object) {
    return object.properties.own("3dsMax|main|Specular") || object.properties.own("3dsMax|main|specular");
}

void read_material_values(const Document& document, const Object& object, Material& material,
                          std::vector<std::string>& left_out) {
    Shading s = phong_shading(object, has_blender_values(document), material);
    if (is_physical(object)) {
        read_physical(object, s, material);
        read_alpha_mode({object.properties}, s, material);
        list_unplaced_layers({object.properties}, left_out);
        pass_over_layer_settings(object.properties, s);
    }
    for (const Vec3 numbers : {s.colour * s.colour_weight, s.glow * s.glow_weight, s.specular.value_or(Vec3{}),
                               Vec3{s.metallic, s.roughness, s.opacity}, Vec3{s.normal_scale, s.occlusion, s.cutoff},
                               Vec3{s.transmission, s.refraction, s.glow_weight}}) {
        if (is_sane(numbers)) continue;
        fail(codes::kNotFinite, label("material", object.name), "a value is not a usable number; reset it");
    }
    store_shading(s, material);
}

}  // namespace rigbake::fbx
