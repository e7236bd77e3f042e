// Brings constraints into the few forms that engines have, and measures poses against them.
#pragma once

#include "bake/physics/draft.h"

namespace rigbake::physics {

/// The constraints that together keep glTF's limits and drives. `placed` has the name, bodies and frames.
std::vector<Constraint> constraints_from_rules(const Constraint& placed, const SourceConstraintRules& rules,
                                               double metres_per_unit, Diagnostics& diagnostics);

/// Makes a configurable constraint fixed or a hinge where it is one, and otherwise keeps wide ranges off its Y axis,
/// where engines that use Euler angles have their singularity.
void simplify(Constraint& constraint);

/// A rotation as a twist about X followed by a swing of X. The result is (twist, swing about Y, swing about Z).
Vec3 twist_and_swing(Quat rotation);
/// Radians by which `rotation`, of frame B in frame A, lies beyond the angular limits; 0 within them.
double angle_beyond_limits(const Constraint& constraint, Quat rotation);

}  // namespace rigbake::physics
