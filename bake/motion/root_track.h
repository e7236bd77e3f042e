// Finds how a clip moves the character as a whole.
#pragma once

#include "bake/motion/settings.h"
#include "bake/rig/sampling.h"
#include "formats/rbk/play.h"

namespace rigbake {

/// A turn about the upright line through a track's pivot, and then a shift.
struct RootMove {
    Vec3 travel;
    double yaw = 0;
};

struct RootTrack {
    uint32_t joint = kNone;  ///< The one that is followed.
    /// Those that the motion is taken out of: the topmost joints that move. A joint that stays still throughout, such
    /// as an armature's node, is left to ride along with the character.
    std::vector<uint32_t> carried;
    Vec3 pivot;                              ///< Where the joint starts, rounded as the file will hold it.
    std::vector<rbk::layout::RootKey> keys;  ///< Empty if the clip does not move on the chosen axes.

    /// As the runtime works it out.
    RootMove at(double seconds, Side side = Side::kAfter) const;
    Affine matrix(RootMove move) const;
};

/// The axes that the settings ask for, which `in_place` gives a default.
RootAxes chosen_axes(const MotionSettings& settings);

/// The joint that carries the body, whatever the settings say; kNone if nothing moves or turns.
uint32_t find_root_joint(const Scene& rig, const JointCurves& curves);

/// The longest side of the box round a joint and all below it at rest, which leaves out a scene's cameras and props.
/// For kNone it is the whole rig's.
double body_size(const Scene& rig, uint32_t root);

/// `root` and the other topmost joints that move.
std::vector<uint32_t> carried_joints(const Scene& rig, const JointCurves& curves, uint32_t root);

/// Nothing, with an error, if the settings name a joint that is not there.
std::optional<RootTrack> find_root_track(const Scene& rig, const Clip& clip, const MotionSettings& settings,
                                         Diagnostics& diagnostics);

}  // namespace rigbake
