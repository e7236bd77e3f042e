#include "bake/unbake/for_players.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "bake/motion/fit_track.h"
#include "bake/unbake/unbake.h"
#include "formats/base/codes/export.h"
#include "formats/scene/edit.h"
#include "rbk/motion.h"

namespace rigbake {
namespace {

// Each costs about 100 bytes of JSON. Hundreds of clips for one character stay far below this; thousands of objects
// with a clip each, which are played together, do not.
constexpr size_t kMostRestTracks = 500'000;
// In metres and radians.
constexpr double kMotionJointSlack = 2e-6;

using TrackTarget = std::pair<uint32_t, Property>;

Track resting_track(const Scene& scene, TrackTarget target) {
    const auto [index, property] = target;
    return property == Property::kWeight ? Track{index, property, Interpolation::kLinear, {0}, {scene.morphs[index].rest_weight}}
                                         : constant_track(index, property, scene.nodes[index].rest);
}

// Without yaw, the runtime's motion is straight between root keys, which need not be at frames. With it, the model's
// origin swings round the pivot. Either way the curve is followed by adding keys where a straight line misses it.
void add_motion_tracks(Clip& clip, uint32_t joint, const MotionCurve& motion) {
    const ExactCurve translation = [&](double seconds, Side side) {
        const Vec3 t = motion.at(seconds, side).translation;
        return std::array{t.x, t.y, t.z, 0.0};
    };
    const ExactCurve rotation = [&](double seconds, Side side) {
        const Quat q = motion.at(seconds, side).rotation;
        return std::array{q.x, q.y, q.z, q.w};
    };
    clip.tracks.push_back(fit_track(joint, Property::kTranslation, motion.times, translation, kMotionJointSlack));
    clip.tracks.push_back(fit_track(joint, Property::kRotation, motion.times, rotation, kMotionJointSlack));
}

}  // namespace
