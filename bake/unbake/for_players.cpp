#include "bake/unbake/for_players.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "bake/motion/fit_track.h"
#include "bake/motion/root_track.h"
#include "bake/unbake/unbake.h"
#include "formats/base/codes/export.h"
#include "formats/rbk/convert.h"
#include "formats/runtime/src/file.h"
#include "formats/scene/edit.h"
#include "rbk/motion.h"

namespace rigbake {
namespace {

// Each costs about 100 bytes of JSON. Hundreds of clips for one character stay below this; thousands of objects with
// a clip each, which are played together, do not.
constexpr size_t kMostRestTracks = 500'000;
// In metres and radians.
constexpr double kMotionJointSlack = 2e-6;

using TrackTarget = std::pair<uint32_t, Property>;

TrackTarget target_of(const Track& track) { return {track.target, track.property}; }

Track resting_track(const Scene& scene, TrackTarget target) {
    const auto [index, property] = target;
    if (property != Property::kWeight) return constant_track(index, property, scene.nodes[index].rest);
    return {index, property, Interpolation::kLinear, {0}, {scene.morphs[index].rest_weight}};
}

// The C API gives the motion between two times, but not its keys, so they are read from the chunk.
void read_motion_chunk(const uint8_t* chunk, std::vector<BakedMotion>& motions) {
    using rbk::detail::record;
    const auto& header = rbk::detail::at<rbk::layout::MotionHeader>(chunk);
    for (uint32_t index = 0; index < header.clips.count; ++index) {
        const auto& stored = record<rbk::layout::MotionRecord>(chunk, header.clips, index);
        BakedMotion& motion = motions.at(stored.clip) = {.flags = stored.flags, .pivot = to_vec3(stored.pivot)};
        for (uint32_t key = 0; key < stored.keys.count; ++key)
            motion.root_keys.push_back(record<rbk::layout::RootKey>(chunk, header.keys, stored.keys.first + key));
    }
}

void add_motion_tracks(Clip& clip, uint32_t joint, const BakedMotion& motion) {
    const RootTrack root{.pivot = motion.pivot, .keys = motion.root_keys};
    std::set<double> distinct;
    for (const auto& key : root.keys) distinct.insert(key.seconds);
    const std::vector<double> times(distinct.begin(), distinct.end());
    const ExactCurve translation = [&](double seconds, Side side) {
        const Vec3 origin = root.matrix(root.at(seconds, side)).origin;
        return std::array{origin.x, origin.y, origin.z, 0.0};
    };
    const ExactCurve rotation = [&](double seconds, Side side) {
        const Quat q = axis_angle({0, 1, 0}, root.at(seconds, side).yaw);
        return std::array{q.x, q.y, q.z, q.w};
    };
    clip.tracks.push_back(fit_track(joint, Property::kTranslation, times, translation, kMotionJointSlack));
    if (std::ranges::any_of(root.keys, [](const auto& key) { return key.yaw != 0; }))
        clip.tracks.push_back(fit_track(joint, Property::kRotation, times, rotation, kMotionJointSlack));
}

}  // namespace

std::vector<BakedMotion> unbake_motions(const rbk_asset& asset) {
    std::vector<BakedMotion> motions(rbk_count(&asset, RBK_CLIP));
    rbk_chunk chunk;
    for (uint32_t index = 0; rbk_chunk_get(&asset, index, &chunk) == RBK_OK; ++index) {
        if (chunk.tag == rbk::layout::kMotionTag && chunk.version == 1)
            read_motion_chunk(static_cast<const uint8_t*>(chunk.bytes), motions);
    }
    rbk_clip clip;
    for (uint32_t index = 0; rbk_clip_get(&asset, index, &clip) == RBK_OK; ++index) {
        rbk_event event;
        for (uint32_t i = 0; rbk_clip_event(&clip, i, &event) == RBK_OK; ++i)
            (event.marker ? motions[index].markers : motions[index].events).push_back({event.name, event.seconds});
    }
    return motions;
}

void add_motion_joint(Scene& scene, size_t joint_count, const std::string& name, std::span<const BakedMotion> motions) {
    const auto joint = static_cast<uint32_t>(scene.nodes.size());
    for (Node& node : std::span(scene.nodes).first(joint_count)) {
        if (node.parent == kNone) node.parent = joint;
    }
    scene.nodes.push_back({name});
    for (size_t clip = 0; clip < motions.size(); ++clip) {
        if (!motions[clip].root_keys.empty()) add_motion_tracks(scene.clips[clip], joint, motions[clip]);
    }
}

void keep_rest_tracks(Scene& scene, bool drop_idle, Diagnostics& diagnostics) {
    std::set<TrackTarget> moved;
    for (const Clip& clip : scene.clips) {
        for (const Track& track : clip.tracks) {
            if (track.values != resting_track(scene, target_of(track)).values) moved.insert(target_of(track));
        }
    }
    size_t missing = moved.size() * scene.clips.size();
    for (Clip& clip : scene.clips) {
        const auto is_moved = [&](const Track& track) { return moved.contains(target_of(track)); };
        if (drop_idle) std::erase_if(clip.tracks, std::not_fn(is_moved));
        missing -= std::ranges::count_if(clip.tracks, is_moved);
    }
    if (missing > kMostRestTracks) {
        diagnostics.warn(codes::kNotExported, {scene.file},
                         fmt::format("its clips would need {} tracks to hold at rest what the others move, and the "
                                     "limit is {}, so they get none; reset the pose between clips, or export fewer",
                                     missing, kMostRestTracks));
        return;
    }
    for (Clip& clip : scene.clips) {
        std::set<TrackTarget> lacking = moved;
        for (const Track& track : clip.tracks) lacking.erase(target_of(track));
        for (const TrackTarget& target : lacking) clip.tracks.push_back(resting_track(scene, target));
        // Clips that list their channels alike also compress better.
        std::ranges::sort(clip.tracks, {}, target_of);
    }
}

Value motion_extras(const BakedMotion& motion) {
    Value extras;
    if (motion.flags & rbk::layout::kMotionLoops) extras.set("loop", true);
    for (const auto& [key, events] : {std::pair{"events", &motion.events}, std::pair{"markers", &motion.markers}}) {
        for (const ClipEvent& event : *events)
            extras.member(key).push(Value::object({{"name", event.name}, {"time", event.seconds}}));
    }
    return extras;
}

}  // namespace rigbake
