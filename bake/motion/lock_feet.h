#pragma once

#include "bake/motion/footing.h"

namespace rigbake {

/// The furthest that a foot slides in one contact, in metres.
struct LockedFeet {
    double slide_before = 0, slide_after = 0;
};

/// Holds each planted sole still on the ground, or on the belt of a clip in place. The legs bend to follow, and the
/// pelvis sinks where they would not reach. The joints that change get a key at every frame.
LockedFeet lock_feet(const Scene& rig, Clip& clip, const Soles& soles);

}  // namespace rigbake
