// Takes a root track out of a clip.
#pragma once

#include "bake/motion/root_track.h"

namespace rigbake {

/// The local transform that puts a joint, whose parent is at `parent`, where `move` takes it. `move` turns by `yaw`
/// about Y. Nothing if no transform can, because the parent is scaled unevenly or to zero.
std::optional<Transform> moved_joint(const Transform& local, const Affine& parent, const Affine& move, double yaw);

/// Takes the track's motion out of the joints that it carries, and then shifts them. False after an error.
bool take_out(const Scene& rig, Clip& clip, const RootTrack& root, Vec3 shift, Diagnostics& diagnostics);

/// Rewrites the clip to stay in place, so that the track's motion applied to it gives the clip as it was, and fills in
/// the root motion of `baked`.
void extract_root_motion(const Scene& rig, Clip& clip, const MotionSettings& settings, BakedMotion& baked,
                         Diagnostics& diagnostics);

}  // namespace rigbake
