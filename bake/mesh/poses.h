// The poses in which a mesh is judged.
#pragma once

#include <span>
#include <vector>

#include "bake/rig/sampling.h"

namespace rigbake {

/// The least and the greatest weight that each morph takes, at rest or in a clip.
struct MorphRange {
    double low = 0, high = 0;
};
std::vector<MorphRange> morph_ranges(const Scene& rig);

/// How far a generated pose bends each joint.
inline constexpr double kBendRadians = radians(25);
inline constexpr size_t kBentExamples = 8;
/// A few poses that stand for all: the rest pose, the clips' most unlike poses, and last `kBentExamples` in which every
/// joint is bent.
std::vector<ModelPose> example_poses(const Scene& rig, std::span<const Moment> moments);

}  // namespace rigbake
