// Turns and shifts a clip as a whole.
#pragma once

#include "bake/motion/footing.h"
#include "formats/base/diagnostics.h"

namespace rigbake {

/// The turn about Y that makes the body face as it does at rest: on average, or at the start if the clip turns. Travel
/// that then runs nearly forwards, backwards or sideways does so exactly.
double turn_to_face_forward(const Scene& rig, const Clip& clip);

/// Turns the body about the upright line through its start, then raises it. `feet` go with it even if they hang from
/// the rig's root and never move.
void move_body(const Scene& rig, Clip& clip, std::span<const uint32_t> feet, double yaw, double rise,
               Diagnostics& diagnostics);

/// The joint that carries the body in this clip, or else in any pose: the lowest that has most of the rig below it.
uint32_t body_joint(const Scene& rig, const Clip& clip);

}  // namespace rigbake
