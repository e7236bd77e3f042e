#pragma once

#include "bake/physics/cook_body.h"
#include "formats/rbk/physics.h"

namespace rigbake::physics {

/// `cooked` has an element for each of the draft's bodies.
BakedPhysics make_records(const Draft& draft, std::span<const CookedBody> cooked, const RestScene& rig,
                          const WorldSettings& settings);

}  // namespace rigbake::physics
