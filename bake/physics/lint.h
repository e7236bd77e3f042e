#pragma once

#include "bake/physics/cook_body.h"

namespace rigbake::physics {

/// Warns of physics that will misbehave: bodies that start inside each other, extreme mass ratios, thin fast bodies
/// and limits that the clips exceed. `cooked` has an element for each of the draft's bodies.
void lint_physics(const Draft& draft, std::span<const CookedBody> cooked, const RestScene& rig,
                  const WorldSettings& settings, Diagnostics& diagnostics);

}  // namespace rigbake::physics
