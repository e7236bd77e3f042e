// Root motion, and what else a clip says about how to play it.
#include "clip_motion.h"

#include "../scalar_math.h"

namespace rbk::detail {
namespace {

constexpr layout::MotionRecord kNoMotion{RBK_NONE, 0, RBK_NONE, RBK_NONE};

rbk_motion followed_by(rbk_motion place, const rbk_motion& step) {
    rbk_motion_append(&place, &step);
    return place;
}

rbk_motion undone(const rbk_motion& motion) {
    const double* t = motion.translation;
    return followed_by({{}, -motion.yaw}, {{-t[0], -t[1], -t[2]}, 0});
}

// By squaring, so that the cost does not grow with the number of laps.
rbk_motion repeated(rbk_motion lap, double times) {
    if (times < 0) lap = undone(lap);
    rbk_motion total{};
    for (auto left = static_cast<uint64_t>(clamp(absolute(times), 0.0, 0x1p62)); left != 0; left >>= 1) {
        if (left & 1) total = followed_by(total, lap);
        lap = followed_by(lap, lap);
    }
    return total;
}

// The motion from the clip's start. Of two keys at one time, the later holds from then.
rbk_motion root_at(const ClipMotion& motion, double seconds) {
    const layout::Run keys = motion.found->keys;
    const auto key = [&](uint32_t i) -> const layout::RootKey& {
        return record<layout::RootKey>(motion.chunk, at<layout::MotionHeader>(motion.chunk).keys, keys.first + i);
    };
    uint32_t low = 0, high = keys.count;
    while (high - low > 1) {
        const uint32_t middle = low + (high - low) / 2;
        (key(middle).seconds <= seconds ? low : high) = middle;
    }
    // As in the pose, a time that rounds to that of a jump in float32 counts as reaching it.
    if (low + 2 < keys.count && key(low + 1).seconds == key(low + 2).seconds &&
        static_cast<float>(seconds) >= key(low + 1).seconds) {
        low += 2;
    }
    const layout::RootKey &a = key(low), &b = key(lesser(low + 1, keys.count - 1));
    const double u = b.seconds > a.seconds ? clamp((seconds - a.seconds) / (b.seconds - a.seconds), 0.0, 1.0) : 0;
    const auto between = [u](double first, double second) { return first + (second - first) * u; };
    const float* pivot = motion.found->pivot;
    rbk_motion place{{}, between(a.yaw, b.yaw)};
    for (int axis = 0; axis < 3; ++axis)
        place.translation[axis] = between(a.travel[axis], b.travel[axis]) + pivot[axis];
    return followed_by(place, {{-pivot[0], -pivot[1], -pivot[2]}, 0});
}

}  // namespace

bool same_skeleton(const rbk_private& a, const rbk_private& b) {
    // The counts size the buffers, so they are not left to a hash that a damaged file may have wrong.
    return skeleton(a).hash == skeleton(b).hash && joint_count(a) == joint_count(b) && morph_count(a) == morph_count(b);
}

MotionPlace find_motion(const rbk_private& clip) {
    MotionPlace motion{find_chunk(clip, layout::kMotionTag, 0).bytes, &kNoMotion};
    if (!motion.chunk) return motion;
    const layout::ArrayRef clips = at<layout::MotionHeader>(motion.chunk).clips;
    for (uint32_t low = 0, high = clips.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        const auto& found = record<layout::MotionRecord>(motion.chunk, clips, middle);
        if (found.clip == clip.index) motion.found = &found;
        if (found.clip < clip.index) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return motion;
}

bool base_clip(const ClipMotion& motion, rbk_clip& base) {
    return motion.is_additive() && clip_beside(motion.clip.private_, motion.found->base_clip, base) == RBK_OK;
}

rbk_motion root_motion(const ClipMotion& motion, double from, double to, rbk_wrap wrap) {
    if (motion.found->keys.count == 0 || from == to) return {};
    const double length = motion.length;
    if (wrap != RBK_WRAP_LOOP) {
        return followed_by(undone(root_at(motion, rbk_wrap_value(from, length, wrap))),
                           root_at(motion, rbk_wrap_value(to, length, wrap)));
    }
    // Laps come from the wrapped times, so that the motion and the pose agree on which side of a loop end they are.
    const double start = rbk_wrap_value(from, length, wrap), end = rbk_wrap_value(to, length, wrap);
    const double laps = whole_below(((to - end) - (from - start)) / length + 0.5);
    rbk_motion total = undone(root_at(motion, start));
    if (laps != 0) total = followed_by(total, repeated(root_at(motion, length), laps));
    return followed_by(total, root_at(motion, end));
}

void add_motion(rbk_motion& sum, const rbk_motion& part, double weight) {
    for (int axis = 0; axis < 3; ++axis) sum.translation[axis] += part.translation[axis] * weight;
    sum.yaw += part.yaw * weight;
}

}  // namespace rbk::detail

using namespace rbk;
using namespace rbk::detail;

namespace {

struct YawTurn {
    double sin, cos;
};

// Most clips never turn. The series are good to 1e-9, and a place that is appended to for hours must not grow.
YawTurn yaw_turn(double yaw) {
    if (yaw == 0) return {0, 1};
    const double s = sine(yaw), c = cosine(yaw), size = square_root(s * s + c * c);
    return {s / size, c / size};
}

}  // namespace

void rbk_motion_append(rbk_motion* place, const rbk_motion* step) {
    const rbk_motion by = *step;
    const YawTurn turn = yaw_turn(place->yaw);
    place->translation[0] += turn.cos * by.translation[0] + turn.sin * by.translation[2];
    place->translation[1] += by.translation[1];
    place->translation[2] += turn.cos * by.translation[2] - turn.sin * by.translation[0];
    place->yaw += by.yaw;
}

void rbk_motion_matrix(const rbk_motion* place, rbk_matrix* world_from_model) {
    const YawTurn turn = yaw_turn(place->yaw);
    const auto s = static_cast<float>(turn.sin), c = static_cast<float>(turn.cos);
    const auto origin = [&](int axis) { return static_cast<float>(place->translation[axis]); };
    *world_from_model = {{{c, 0, s, origin(0)}, {0, 1, 0, origin(1)}, {0 - s, 0, c, origin(2)}}};
}

rbk_status rbk_playback_describe(const rbk_clip* clip, rbk_playback_info* info) {
    const ClipMotion motion = clip_motion(*clip);
    const layout::MotionRecord& found = *motion.found;
    // The motion plays even on a character that lacks the joint which it followed.
    uint32_t root = played_joint(clip->private_, found.root_joint);
    if (root == RBK_NONE && found.root_joint != RBK_NONE) root = 0;
    return copy_sized<rbk_playback_info>({.wrap = found.flags & layout::kMotionLoops ? RBK_WRAP_LOOP : RBK_WRAP_CLAMP,
                                          .closed = (found.flags & layout::kMotionClosed) != 0,
                                          .seam = found.seam,
                                          .root_joint = root,
                                          .event_count = found.events.count + found.markers.count,
                                          .additive = motion.is_additive(),
                                          .base_clip = found.base_clip,
                                          .base_seconds = found.base_seconds},
                                         info);
}

rbk_status rbk_clip_root_motion(const rbk_clip* clip, double from, double to, rbk_wrap wrap, rbk_motion* motion) {
    if (!is_finite(from) || !is_finite(to) || wrap > RBK_WRAP_PING_PONG) return RBK_ERROR_ARGUMENT;
    *motion = root_motion(clip_motion(*clip), from, to, wrap);
    return RBK_OK;
}

rbk_status rbk_clip_sample_base(const rbk_clip* clip, rbk_transform* pose, uint32_t capacity) {
    const uint32_t joints = joint_count(clip->private_);
    if (capacity < joints) return RBK_ERROR_CAPACITY;
    const ClipMotion motion = clip_motion(*clip);
    if (rbk_clip base; base_clip(motion, base))
        return rbk_clip_sample(&base, motion.found->base_seconds, pose, capacity);
    const rbk_transform* rest = untracked_pose(clip->private_);
    for (uint32_t joint = 0; joint < joints; ++joint) pose[joint] = rest[joint];
    return RBK_OK;
}

rbk_status rbk_clip_bind(const rbk_asset* character, const rbk_asset* library, uint32_t index, rbk_clip* clip) {
    if (!same_skeleton(character->private_, library->private_)) return RBK_ERROR_SKELETON;
    return rbk_clip_get(library, index, clip);
}
