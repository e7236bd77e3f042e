#pragma once

#include <span>

#include "bake/context.h"
#include "bake/physics/settings.h"
#include "formats/rbk/physics.h"
#include "formats/scene/source.h"

namespace rigbake {

/// Physics gathered from every input and the recipe. It names joints, since pruning renumbers them.
struct PhysicsPlan {
    std::vector<std::string> joints_needed;
};

/// `rig` is the scene of one of `sources`. It loses the meshes that are only colliders.
PhysicsPlan gather_physics(std::span<const Source> sources, Scene& rig, const PhysicsSettings& settings,
                           Diagnostics& diagnostics);

/// Simulates the recipe's spring chains into the clips.
void add_secondary_motion(Scene& rig, const PhysicsSettings& settings, const Context& context,
                          Diagnostics& diagnostics);

BakedPhysics cook_physics(const PhysicsPlan& plan, const Scene& rig, const PhysicsSettings& settings,
                          const Context& context, Diagnostics& diagnostics);

}  // namespace rigbake
