#pragma once

#include <memory>
#include <span>

#include "bake/context.h"
#include "bake/physics/settings.h"
#include "formats/rbk/physics.h"
#include "formats/scene/source.h"

namespace rigbake {

namespace physics {
struct Draft;
}

/// Physics gathered from every input and the recipe. It names joints, since pruning renumbers them.
struct PhysicsPlan {
    std::vector<std::string> joints_needed;
    std::shared_ptr<const physics::Draft> draft;  ///< Null if there is no physics.
};

/// `rig` is the scene of one of `sources`. It loses the meshes that are only colliders.
PhysicsPlan plan_physics(std::span<const Source> sources, Scene& rig, const PhysicsSettings& settings,
                         Diagnostics& diagnostics);

/// Simulates the recipe's spring chains into the clips.
void add_secondary_motion(Scene& rig, const PhysicsSettings& settings, const Context& context,
                          Diagnostics& diagnostics);

/// Fits the shapes and weighs the bodies; with `Context::lint` it also judges them.
BakedPhysics cook_physics(const PhysicsPlan& plan, const Scene& rig, const PhysicsSettings& settings,
                          const Context& context, Diagnostics& diagnostics);

}  // namespace rigbake
