#include "bake/motion/baked_feet.h"

#include <algorithm>

#include "bake/motion/footing.h"
#include "formats/base/limits.h"
#include "formats/rbk/convert.h"
#include "formats/scene/edit.h"
#include "rbk/motion.h"

namespace rigbake {
namespace {

// A gait shows in its first strides, so a long take costs no more than this.
constexpr double kLongestGaitSeconds = 20;
constexpr double kGaitFramesPerSecond = 60;

}  // namespace

Scene joints_of(const rbk_asset& asset) {
    Scene scene{.metres_per_unit = 1};
    for (uint32_t joint = 0; const char* name = rbk_name(&asset, RBK_JOINT, joint); ++joint) {
        Transform rest = from_runtime(rbk_rest_pose(&asset)[joint]);
        rest.rotation = normalised(rest.rotation);
        scene.nodes.push_back({name, rbk_joint_parent(&asset, joint), rest, joint});
    }
    return scene;
}

std::optional<Vec3> baked_ground_velocity(const Scene& joints, const rbk_clip& clip) {
    Clip played;
    played.duration = std::min(rbk_clip_duration(&clip), kLongestGaitSeconds);
    rbk_motion motion{};
    rbk_clip_root_motion(&clip, 0, played.duration, RBK_WRAP_CLAMP, &motion);
    if (!(length({motion.translation[0], 0, motion.translation[2]}) < kSlowestTravel * played.duration))
        return std::nullopt;

    for (uint32_t joint = 0; joint < joints.nodes.size(); ++joint) {
        for (const Property property : {Property::kTranslation, Property::kRotation, Property::kScale})
            played.tracks.push_back({joint, property});
    }
    const auto intervals = static_cast<uint32_t>(std::ceil(played.duration * kGaitFramesPerSecond));
    played.frame_rate = intervals / played.duration;
    std::vector<rbk_transform> pose(joints.nodes.size());
    for (uint32_t frame = 0; frame <= intervals; ++frame) {
        const double seconds = played.duration * frame / intervals;
        rbk_clip_sample(&clip, seconds, pose.data(), pose.size());
        for (Track& track : played.tracks) append_key(track, seconds, from_runtime(pose[track.target]));
    }
    // The runtime checks a file's structure, but not its numbers.
    const auto is_sound = [](const Track& track) {
        return std::ranges::all_of(track.values, [](double value) { return std::abs(value) <= limits::kMagnitude; });
    };
    return std::ranges::all_of(played.tracks, is_sound) ? ground_velocity(joints, played) : std::nullopt;
}

}  // namespace rigbake
