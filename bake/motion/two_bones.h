// Bends a limb of two bones so that its end reaches a point.
#pragma once

#include "formats/base/math.h"

namespace rigbake {

/// A limb as it is posed, in model space.
struct TwoBones {
    Vec3 hip, knee, ankle;
    /// The unit axis about which the lower bone turns, anticlockwise, as the knee closes: +X for a leg that faces +Z.
    Vec3 hinge;
};

/// Turns in model space, to put before each bone's own rotation. `lower` includes `upper`.
struct LimbTurns {
    Quat upper, lower;
};

/// Bends the knee about its hinge, never past straight, and then swings the limb the shortest way. A limb that is
/// already there is not turned. Within `soft_share` of full stretch it lags more and more behind a target that draws
/// away, so that the knee does not snap straight; elsewhere it reaches the target exactly.
LimbTurns reach_for(const TwoBones& limb, Vec3 target, double soft_share = 0.02);

}  // namespace rigbake
