#include "bake/physics/stages.h"

#include <fmt/format.h>

#include <algorithm>

#include "bake/physics/authored.h"
#include "bake/physics/lint.h"
#include "bake/physics/ragdoll.h"
#include "bake/physics/recipe.h"
#include "bake/physics/records.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/physics.h"

namespace rigbake::physics {
namespace {

bool within_limits(const Draft& draft, const std::string& file, Diagnostics& diagnostics) {
    const auto allowed = [&](size_t count, size_t most, const char* what) {
        return count <= most ||
               diagnostics.error(codes::kOverLimit, {file},
                                 fmt::format("there are over {} {}; merge some, or split the asset", most, what));
    };
    return allowed(draft.layers.size(), rbk::layout::kMaxLayers,
                   "collision layers, counting 'default' and each different glTF filter") &&
           allowed(draft.materials.size(), rbk::layout::kMaxPhysicsMaterials, "physics materials") &&
           allowed(draft.bodies.size(), kMaxBodies, "bodies");
}

void drop_idle_constraints(Draft& draft, Diagnostics& diagnostics) {
    const auto moves = [&](uint32_t body) { return body != kNone && draft.bodies[body].type() != BodyType::kStatic; };
    const auto is_trigger = [&](uint32_t body) { return body != kNone && draft.bodies[body].motion.trigger; };
    std::erase_if(draft.constraints, [&](const Constraint& constraint) {
        const auto [a, b] = constraint.bodies;
        if (a != b && (moves(a) || moves(b)) && !is_trigger(a) && !is_trigger(b)) return false;
        diagnostics.warn(
            codes::kIdleConstraint, constraint.where,
            fmt::format("'{}' holds nothing that can move, and was left out; join a dynamic body to another "
                        "body or to the world",
                        constraint.name));
        return true;
    });
}

}  // namespace
}  // namespace rigbake::physics

namespace rigbake {

PhysicsPlan plan_physics(std::span<const Source> sources, Scene& rig, const PhysicsSettings& settings,
                         Diagnostics& diagnostics) {
    using namespace physics;
    const WorldSettings& world = settings.world;
    const auto draft = std::make_shared<Draft>();
    const RestScene rest(rig);
    std::vector<bool> hidden(rig.nodes.size());
    for (const Source& source : sources) {
        std::vector<bool> only_collides = add_authored(source, rest, world, *draft, diagnostics);
        if (&source.scene == &rig) hidden = std::move(only_collides);
    }
    add_recipe_surfaces(world, *draft, diagnostics);
    if (settings.ragdoll) add_ragdoll(*settings.ragdoll, world, rest, hidden, *draft, diagnostics);
    add_recipe_bodies(world, rest, *draft, diagnostics);
    add_recipe_constraints(world, *draft, diagnostics);
    drop_idle_constraints(*draft, diagnostics);
    std::erase_if(rig.meshes, [&](const Mesh& mesh) { return hidden[mesh.node]; });

    PhysicsPlan plan;
    for (const Entry& chain : settings.secondary_motion) {
        for (const uint32_t joint : find_names(chain.name, rig.nodes))
            plan.joints_needed.push_back(rig.nodes[joint].name);
    }
    for (const Body& body : draft->bodies) {
        if (!body.joint.empty()) plan.joints_needed.push_back(body.joint);
    }
    const bool wanted = !draft->bodies.empty() || !world.layers.empty() || !world.materials.empty();
    if (wanted && within_limits(*draft, rig.file, diagnostics)) plan.draft = draft;
    return plan;
}

BakedPhysics cook_physics(const PhysicsPlan& plan, const Scene& rig, const PhysicsSettings& settings,
                          const Context& context, Diagnostics& diagnostics) {
    using namespace physics;
    if (!plan.draft) return {};
    const Draft& draft = *plan.draft;
    const uint64_t errors = diagnostics.error_count();
    std::vector<CookedBody> cooked(draft.bodies.size());
    context.for_each(cooked.size(), diagnostics, [&](size_t i, Diagnostics& found) {
        cooked[i] = cook_body(draft.bodies[i], settings.world, found);
    });
    if (diagnostics.error_count() != errors) return {};
    const RestScene rest(rig);
    if (context.lint) lint_physics(draft, cooked, rest, settings.world, diagnostics);
    return make_records(draft, cooked, rest, settings.world);
}

}  // namespace rigbake
