#include "bake/physics/surfaces.h"

#include <algorithm>

#include "bake/physics/recipe.h"

namespace rigbake::physics {
namespace {

bool accepts(const Layer& layer, const Layer& other) {
    const auto listed = [](const std::vector<std::string>& list, const std::string& system) {
        return std::find(list.begin(), list.end(), system) != list.end();
    };
    const CollisionFilter& filter = layer.filter;
    // In glTF a collider that names no system is shut out by no list.
    const bool unnamed = other.filter.systems.empty() || (layer.from_gltf && other.name == "default" && !other.listed);
    return unnamed || std::any_of(other.filter.systems.begin(), other.filter.systems.end(), [&](const auto& system) {
               return !listed(filter.ignores, system) && (!filter.only || listed(*filter.only, system));
           });
}

CombineMode ruling_mode(std::optional<CombineMode> a, std::optional<CombineMode> b, bool gltf_order) {
    if (!a || !b) return a.value_or(b.value_or(CombineMode::kAverage));
    if (!gltf_order) return std::max(*a, *b);
    for (const CombineMode mode : {CombineMode::kAverage, CombineMode::kMinimum, CombineMode::kMaximum}) {
        if (*a == mode || *b == mode) return mode;
    }
    return CombineMode::kMultiply;
}

float combine(CombineMode mode, double a, double b) {
    const double results[] = {(a + b) / 2, std::min(a, b), a * b, std::max(a, b)};
    return narrow(results[static_cast<size_t>(mode)]);
}

/// The systems of the layers that the patterns name.
std::vector<std::string> systems_of(const std::vector<std::string>& patterns, const Draft& draft, const Entry& entry,
                                    Diagnostics& diagnostics) {
    std::vector<std::string> systems;
    for (const std::string& pattern : patterns) {
        for (const uint32_t layer : resolve_names({pattern, entry.where}, draft.layers, "layer", diagnostics)) {
            const std::vector<std::string>& more = draft.layers[layer].filter.systems;
            systems.insert(systems.end(), more.begin(), more.end());
        }
    }
    return systems;
}

void edit_material(Substance& material, const MaterialOptions& options) {
    material.static_friction = options.static_friction.value_or(options.friction.value_or(material.static_friction));
    material.dynamic_friction = options.dynamic_friction.value_or(options.friction.value_or(material.dynamic_friction));
    material.bounce = options.bounce.value_or(material.bounce);
    if (options.friction_combine) material.friction_combine = options.friction_combine;
    if (options.bounce_combine) material.bounce_combine = options.bounce_combine;
    material.colour = options.colour.value_or(material.colour);
}

}  // namespace

bool layers_collide(const Layer& a, const Layer& b) { return accepts(a, b) && accepts(b, a); }

rbk_surface combined_surface(const Substance& a, const Substance& b) {
    const bool gltf_order = a.from_gltf && b.from_gltf;
    const CombineMode friction = a.slippery || b.slippery
                                     ? CombineMode::kMultiply
                                     : ruling_mode(a.friction_combine, b.friction_combine, gltf_order);
    return {combine(friction, a.static_friction, b.static_friction),
            combine(friction, a.dynamic_friction, b.dynamic_friction),
            combine(ruling_mode(a.bounce_combine, b.bounce_combine, gltf_order), a.bounce, b.bounce)};
}

void add_recipe_surfaces(const WorldSettings& settings, Draft& draft, Diagnostics& diagnostics) {
    for (const Entry& entry : settings.layers) {
        if (is_wildcard(entry.name) || std::ranges::count(draft.layers, entry.name, &Layer::name) > 0) continue;
        draft.layers.push_back({entry.name, {{entry.name}}});
    }
    for (const Entry& entry : settings.layers) {
        const LayerOptions options = overlaid(LayerOptions{}, entry);
        for (const uint32_t index : resolve_names({entry.name, entry.where}, draft.layers, "layer", diagnostics)) {
            CollisionFilter& filter = draft.layers[index].filter;
            if (entry.value.contains("only")) filter.only = systems_of(options.only, draft, entry, diagnostics);
            if (entry.value.contains("ignores"))
                filter.ignores = systems_of(options.ignores, draft, entry, diagnostics);
            // What the recipe lists is meant to the letter, "default" included.
            if (entry.value.contains("only") || entry.value.contains("ignores")) draft.layers[index].from_gltf = false;
        }
    }
    for (const Entry& entry : settings.materials) {
        if (!is_wildcard(entry.name) && std::ranges::count(names_of(draft.materials), entry.name) == 0) {
            draft.materials.push_back({{entry.name}});
        }
        for (const uint32_t index :
             resolve_names({entry.name, entry.where}, draft.materials, "material", diagnostics)) {
            edit_material(draft.materials[index], overlaid(MaterialOptions{}, entry));
        }
    }
}

void assign_surface(std::span<Collider> colliders, const std::string& layer, const std::string& material,
                    const Draft& draft, const Location& where, Diagnostics& diagnostics) {
    const auto assign = [&](const char* kind, const std::string& name, const auto& known, uint32_t Collider::*member) {
        if (name.empty()) return;
        const std::vector<uint32_t> found = resolve_names({name, where}, known, kind, diagnostics);
        for (Collider& collider : colliders) collider.*member = found.empty() ? 0 : found.front();
    };
    assign("layer", layer, draft.layers, &Collider::layer);
    assign("material", material, draft.materials, &Collider::material);
}

}  // namespace rigbake::physics
