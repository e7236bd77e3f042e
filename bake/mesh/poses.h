// The poses in which a mesh is judged.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "bake/context.h"
#include "formats/scene/evaluate.h"

namespace rigbake {

struct Moment {
    uint32_t clip = kNone;  ///< kNone is the rest pose.
    double seconds = 0;
    double share = 0;  ///< Its part in an average, in which every clip counts alike. The rest pose has none.
};

struct ModelPose {
    std::vector<Affine> model;
    std::vector<double> morphs;
};

/// Every key, the instant before each jump, and enough times between keys that no joint turns far from one to the next.
std::vector<double> motion_times(const Clip& clip);
/// The rest pose, and then the `motion_times` of each clip.
std::vector<Moment> all_moments(const Scene& rig);

/// The number of parts that `for_each_moment` divides its work into. It is fixed, so that sums do not depend on
/// threads.
inline constexpr size_t kMomentParts = 8;
/// Visits the moments in parallel; those of one part come in order, on one thread.
void for_each_moment(const Scene& rig, std::span<const Moment> moments, const Context& context,
                     const std::function<void(size_t part, const Moment& moment, const ModelPose& pose)>& visit);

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
