// Late starts and the seams of loops.
#pragma once

#include "bake/motion/settings.h"
#include "formats/scene/evaluate.h"

namespace rigbake {

/// The time of the first key of any track that has more than one, or 0.
double first_key_seconds(const Clip& clip);
/// Makes that time zero.
void trim_start(Clip& clip);

/// How far two poses are apart.
struct Seam {
    double metres = 0;  ///< Of the worst of the points that the codec measures at joints.
    uint32_t joint = kNone;
    double weight = 0;  ///< Of the worst morph.
    uint32_t morph = kNone;
};
Seam measure_seam(const Scene& rig, const Pose& end, const Pose& start);

/// Changes each track so that the clip ends in `end`, by a correction that grows evenly from nothing at its start.
void bend_to_end(const Scene& rig, Clip& clip, const Pose& end);

/// Makes the clip end in its first pose, carried on by the root motion that `settings` will take out, and says how much
/// that changed.
void close_loop(const Scene& rig, Clip& clip, const MotionSettings& settings, Diagnostics& diagnostics);

}  // namespace rigbake
