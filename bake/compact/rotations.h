// Rounds one rotation track as coarsely as the points that it carries allow.
#pragma once

#include <span>

#include "formats/scene/rotation_codes.h"
#include "formats/scene/scene.h"

namespace rigbake {

/// A point that turns with a joint, in that joint's space.
struct CarriedPoint {
    Vec3 source, rounded;   ///< Where the source has it, and where the tracks that are rounded already put it.
    bool hands_on = false;  ///< Tracks below will add their own error to this point's, so it must leave them room.
};

struct RotationKey {
    Affine parent;    ///< Model from the parent, as rounded.
    Transform local;  ///< The rounded translation and scale, and the source's rotation.
    Affine wanted;    ///< Model from the joint, in the source.
};

struct RotationJob {
    std::vector<RotationKey> keys;
    std::vector<CarriedPoint> points;
    double limit_metres = 0;
    double own_share = 1;      ///< Of the room that is left at a point that hands on, what this track may take.
    bool may_correct = false;  ///< Whether keys may turn a little further, to take up the error of the joints above.
};

struct RoundedRotations {
    std::vector<Quat> values;
    std::vector<RotationCode> codes;  ///< Empty if the filter is too coarse, and the values lie on a grid instead.
};

RoundedRotations round_rotations(const RotationJob& job);
/// One key, within `radians` of `rotation`.
RoundedRotations round_rotation(Quat rotation, double radians);

}  // namespace rigbake
