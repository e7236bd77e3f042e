#include "formats/fbx/materials.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "formats/base/codes/input.h"
#include "formats/base/codes/texture.h"
#include "formats/base/text.h"

namespace rigbake::fbx {
namespace {

// What is left of a property's name without the dress that each exporter gives it: "Maya|TEX_color_map" is "color".
std::string map_word(std::string_view property) {
    std::string word = lower_case(property.substr(property.rfind('|') + 1));
    for (const std::string_view start : {"tex_", "texmap_"}) {
        if (word.starts_with(start)) word.erase(0, start.size());
    }
    std::erase(word, '_');
    for (const std::string_view end : {"map", "texture"}) {
        if (word.ends_with(end)) word.resize(word.size() - end.size());
    }
    return word;
}

// The switch of a map, as 3ds Max, Stingray and Maya's hardware shaders name it.
bool is_switched_off(const Properties& rows, std::string_view property) {
    const size_t name = property.rfind('|') + 1;
    const std::string group(property.substr(0, name)), own(property.substr(name));
    const std::string stingray = own.starts_with("TEX_") ? "use_" + own.substr(4) : "Use" + own;
    return rows.real(group + own + "_on", 1) == 0 || rows.real(group + stingray, 1) == 0;
}

// Null if the scene has no place for that map.
Texture* slot_for(const std::string& word, const Object& object, bool from_blender, Material& m) {
    const std::pair<std::string_view, Texture*> slots[] = {
        {" diffusecolor diffuse basecolor color albedo ", &m.base_colour_texture},
        {" normal normalcamera norm geometrynormal ", &m.normal_texture},
        {" emissivecolor emissioncolor emissive emitcolor selfillumination ", &m.emissive_texture},
        {" ao ambientocclusion ", &m.occlusion_texture},
        {" transparentcolor transparencyfactor opacity opacitymask alpha cutout geometryopacity ", &m.loose.opacity},
        {" metalness metallic basemetalness ", &m.loose.metalness},
        {" roughness specularroughness glossiness shininessexponent shininess ", &m.loose.roughness},
        {" bump ", &m.loose.bump},
        {" reflectionfactor ", from_blender ? &m.loose.metalness : nullptr},
        {" specular ", is_specular_model(object) ? &m.loose.specular : nullptr},
        // In 3ds Max's glTF material it is the colour; in the others, only a weight.
        {" emission ", object.properties.own("3dsMax|main|emissionColor") ? &m.emissive_texture : nullptr}};
    for (const auto& [words, slot] : slots) {
        if (words.find(' ' + word + ' ') != std::string_view::npos) return slot;
    }
    return nullptr;
}

// Stingray places all of its maps at once.
void place_as_stingray(const Object& object, Texture& texture) {
    if (!object.properties.own("Maya|uv_scale")) return;
    const Vec3 scale = object.properties.vec3("Maya|uv_scale", {1, 1, 1}),
               offset = object.properties.vec3("Maya|uv_offset");
    if (scale.x == 1 && scale.y == 1 && offset.x == 0 && offset.y == 0) return;
    place_texture(offset, scale, 0, label("material", object.name), texture);
}

}  // namespace

uint32_t MaterialReader::index_of(const Object& material, std::span<const std::string> uv_names) {
    const auto [entry, is_new] = known_.try_emplace(material.index, Known{{material.name}});
    Known& known = entry->second;
    if (is_new) {
        std::vector<std::string> left_out;
        read_maps(material, known, left_out);
        read_material_values(document_, material, known.material, left_out);
        if (!left_out.empty()) {
            document_.note(codes::kUnsupportedFeature, label("material", material.name),
                           fmt::format("glTF's model has no place for {}; bake what matters into the maps that it has",
                                       quoted_list(left_out, 12)));
        }
    }
    std::vector<uint32_t> sets;
    for (Texture* texture : textures_of(known.material)) {
        if (texture->image == kNone) continue;
        document_.budget().steps.spend(uv_names.size());
        const auto set = std::ranges::find(uv_names, known.uv_names[texture]);
        texture->uv_set = set == uv_names.end() ? 0 : static_cast<uint32_t>(set - uv_names.begin());
        sets.push_back(texture->uv_set);
    }
    const auto [copy, is_first] = known.in_scene.try_emplace(sets, static_cast<uint32_t>(scene_.materials.size()));
    if (is_first) {
        document_.budget().mesh_bytes.spend(sizeof(Material) + material.name.size());
        scene_.materials.push_back(known.material);
    }
    return copy->second;
}

void MaterialReader::read_maps(const Object& object, Known& known, std::vector<std::string>& left_out) {
    Material& material = known.material;
    // A model's own links come first. Those of the Phong copy beside it mostly repeat them, without their switches.
    std::vector<Link> links = object.sources;
    std::erase_if(links, [](const Link& link) { return !is_texture(*link.object); });
    const auto is_own = [](const Link& link) { return link.property.find('|') != std::string_view::npos; };
    std::stable_partition(links.begin(), links.end(), is_own);
    std::set<const Object*> seen;
    std::set<const Texture*> settled;
    for (const Link& link : links) {
        const std::string word = map_word(link.property);
        Texture* slot = slot_for(word, object, from_blender_, material);
        const bool repeats = !is_own(link) && seen.contains(link.object) && (!slot || is_physical(object));
        if (is_own(link)) seen.insert(link.object);
        const bool is_off = is_switched_off(object.properties, link.property);
        if (is_off && slot) settled.insert(slot);
        if (is_off || (repeats && (!slot || settled.contains(slot)))) continue;
        const std::string name = document_.plain(link.property.substr(link.property.rfind('|') + 1));
        if (!slot) left_out.push_back(name);
        if (!slot || settled.contains(slot)) continue;

        const LinkedTexture found = textures_.follow(*link.object, name, label("material", object.name));
        if (found.texture.image == kNone) continue;
        const std::string file = lower_case(scene_.images[found.texture.image].name);
        if (slot == &material.loose.bump && (found.is_normal_map || file.find("norm") != std::string::npos) &&
            !settled.contains(&material.normal_texture)) {
            slot = &material.normal_texture;
        }
        // Blender puts its roughness on this field. So do artists, in files whose names then say so.
        if (word.starts_with("shininess") && !from_blender_ && file.find("rough") == std::string::npos) {
            material.loose.glossiness = 1;
        }
        settled.insert(slot);
        *slot = found.texture;
        place_as_stingray(object, *slot);
        known.uv_names[slot] = found.uv_name;
    }
}

void drop_black_colours(const Document& document, Scene& scene) {
    const auto is_black = [](const std::array<float, 4>& colour) {
        return colour[0] == 0 && colour[1] == 0 && colour[2] == 0;
    };
    // A node's meshes are one geometry, of which a part may well be painted black.
    std::set<uint32_t> painted;
    for (const Mesh& mesh : scene.meshes) {
        if (!std::ranges::all_of(mesh.colours, is_black)) painted.insert(mesh.node);
    }
    for (Mesh& mesh : scene.meshes) {
        if (mesh.colours.empty() || mesh.hidden || painted.contains(mesh.node)) continue;
        const bool has_mask = std::ranges::count(mesh.colours, mesh.colours[0]) != std::ssize(mesh.colours);
        if (has_mask) {
            for (std::array<float, 4>& colour : mesh.colours) colour = {1, 1, 1, colour[3]};
        } else {
            mesh.colours.clear();
        }
        document.note(codes::kBlackColours, label("mesh", mesh.name),
                      fmt::format("its vertex colours are all black, which would hide its material, so {}; delete the "
                                  "colour set",
                                  has_mask ? "only their alpha is kept" : "they are left out"));
    }
}

}  // namespace rigbake::fbx
