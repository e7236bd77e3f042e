#include "fader_pose.h"

#include "../scalar_math.h"
#include "blend.h"

namespace rbk::detail {
namespace {

// Weights are floats that were meant to add up to 1; a total this near to it hides the pose beneath.
constexpr double kWholeWeight = 1 - 1e-6;

struct PoseBuffer {
    rbk_transform* joints;
    float* morphs;
};

PoseBuffer pose_buffer(const rbk_private& character, uint8_t* buffers, size_t index) {
    auto* joints = reinterpret_cast<rbk_transform*>(buffers + index * pose_buffer_bytes(character));
    return {joints, reinterpret_cast<float*>(joints + joint_count(character))};
}

// A weighted sum of poses, whose rotations are not yet normalised.
struct PoseSum {
    PoseBuffer buffer;
    double weight = 0;  ///< The total of what is in it.
    double scale = 1;   ///< Still to be applied to the buffer and to `weight`.

    double total() const { return weight * scale; }
};

// `pose` is multiplied by `factor`, and itself holds a total weight of `weight`.
void add_to_sum(const rbk_private& character, PoseSum& sum, PoseBuffer pose, double factor, double weight = 1) {
    const bool empty = !(sum.total() > 0);
    const PoseBuffer old = empty ? pose : sum.buffer;
    const auto kept = static_cast<float>(empty ? 0 : sum.scale), added = static_cast<float>(factor);
    sum_poses(character, {old.joints, pose.joints, kept, added, nullptr, false}, sum.buffer.joints);
    for (uint32_t i = 0; i < morph_count(character); ++i) {
        sum.buffer.morphs[i] = old.morphs[i] * kept + pose.morphs[i] * added;
    }
    sum.weight = (empty ? 0 : sum.total()) + factor * weight;
    sum.scale = 1;
}

void sample_into(const rbk_clip& clip, double seconds, PoseBuffer pose) {
    rbk_clip_sample(&clip, seconds, pose.joints, joint_count(clip.private_));
    if (pose.morphs && morph_count(clip.private_) > 0) {
        rbk_clip_sample_morphs(&clip, seconds, pose.morphs, morph_count(clip.private_));
    }
}

void sample_part(const Part& part, const Voice& voice, PoseBuffer pose) {
    const rbk_clip& clip = part.clip.clip;
    sample_into(clip, rbk_wrap_value(part_seconds(part, voice), rbk_clip_duration(&clip), voice.wrap), pose);
}

void subtract_base(const ClipMotion& clip, PoseBuffer pose, PoseBuffer spare) {
    const rbk_asset asset = asset_of(clip.clip.private_);
    const rbk_transform* joints = untracked_pose(clip.clip.private_);
    const float* morphs = untracked_morphs(clip.clip.private_);
    if (rbk_clip base; base_clip(clip, base)) {
        sample_into(base, clip.found->base_seconds, spare);
        joints = spare.joints;
        morphs = spare.morphs;
    }
    rbk_blend_difference(&asset, joints, pose.joints, pose.joints, joint_count(asset.private_));
    for (uint32_t i = 0; i < morph_count(asset.private_); ++i) pose.morphs[i] -= morphs[i];
}

void add_parts(const Voice& voice, const Parts& parts, double weight, const Desk& desk, PoseSum (&sums)[kSumKinds]) {
    const PoseBuffer pose = pose_buffer(desk.character, desk.scratch, kSumKinds);
    for (const Part& part : parts) {
        if (!(weight * part.weight > 0)) continue;
        sample_part(part, voice, pose);
        const bool additive = part.clip.is_additive();
        if (additive) subtract_base(part.clip, pose, pose_buffer(desk.character, desk.scratch, kSumKinds + 1));
        add_to_sum(desk.character, sums[additive ? kAdditiveSum : kOrdinarySum], pose, weight * part.weight);
    }
}

void lay_sum(const rbk_private& character, SumKind kind, const PoseSum& sum, float weight, const float* mask,
             const rbk_pose_buffers& pose) {
    // Below this the reciprocal leaves the range of a float, and the sum could not be seen anyway.
    if (!(sum.total() > 1e-12)) return;
    const rbk_asset asset = asset_of(character);
    const auto to_mean = static_cast<float>(1 / sum.total());
    const float share = sum.total() < kWholeWeight ? weight * static_cast<float>(sum.total()) : weight;
    const bool replaces = kind == kOrdinarySum && share >= 1 && !mask;
    rbk_transform* mean = replaces ? pose.joints : sum.buffer.joints;
    sum_poses(character, {sum.buffer.joints, sum.buffer.joints, to_mean, 0, nullptr, true}, mean);
    if (!replaces) {
        (kind == kOrdinarySum ? rbk_blend : rbk_blend_add)(&asset, pose.joints, mean, share, mask, pose.joints,
                                                           pose.joint_capacity);
    }
    for (uint32_t i = 0; pose.morphs && i < morph_count(character); ++i) {
        const float part = mask ? share * mask[rbk_morph_joint(&asset, i)] : share;
        const float kept = kind == kOrdinarySum ? 1 - part : 1;
        pose.morphs[i] = (replaces ? 0 : pose.morphs[i] * kept) + sum.buffer.morphs[i] * to_mean * part;
    }
}

}  // namespace

rbk_status check_buffers(const rbk_private& character, const rbk_pose_buffers& pose) {
    const bool fits = pose.joint_capacity >= joint_count(character) &&
                      (!pose.morphs || pose.morph_capacity >= morph_count(character));
    return fits ? RBK_OK : RBK_ERROR_CAPACITY;
}

void write_rest(const rbk_private& character, const rbk_pose_buffers& pose) {
    const rbk_asset asset = asset_of(character);
    const rbk_transform* joints = rbk_rest_pose(&asset);
    const float* morphs = rbk_rest_morphs(&asset);
    for (uint32_t i = 0; i < joint_count(character); ++i) pose.joints[i] = joints[i];
    for (uint32_t i = 0; pose.morphs && i < morph_count(character); ++i) pose.morphs[i] = morphs[i];
}

void lay_fader(const Fader& fader, const Desk& desk, float weight, const float* mask, const rbk_pose_buffers& pose) {
    weight = clamp(weight, 0.0f, 1.0f);
    if (weight == 0) return;
    const double progress = fader.progress(), held = fader.held_scale * (1 - progress);
    PoseSum sums[kSumKinds];
    for (const SumKind kind : kEverySumKind) {
        sums[kind].buffer = pose_buffer(desk.character, desk.scratch, kind);
        if (!(held * fader.held_weights[kind] > 0)) continue;
        add_to_sum(desk.character, sums[kind], pose_buffer(desk.character, desk.held, kind), held,
                   fader.held_weights[kind]);
    }
    for (uint32_t i = 0; i < fader.count; ++i) {
        const Parts parts(fader.voices[i], desk.controls);
        // One clip alone is the usual case, and then gives the sampler's own bits.
        if (!fader.is_fading() && parts.count == 1 && !parts.items[0].clip.is_additive() && weight == 1 && !mask) {
            sample_part(parts.items[0], fader.voices[i], {pose.joints, pose.morphs});
            return;
        }
        add_parts(fader.voices[i], parts, fader.weight(i, progress), desk, sums);
    }
    for (const SumKind kind : kEverySumKind) lay_sum(desk.character, kind, sums[kind], weight, mask, pose);
}

void hold_voice(Fader& fader, const Desk& desk, uint32_t voice) {
    PoseSum sums[kSumKinds];
    for (const SumKind kind : kEverySumKind) {
        const PoseBuffer buffer = pose_buffer(desk.character, desk.held, kind);
        sums[kind] = {buffer, fader.held_weights[kind], fader.held_scale};
        // Adding nothing applies the scale, which both sums share.
        if (sums[kind].total() > 0) add_to_sum(desk.character, sums[kind], buffer, 0);
    }
    add_parts(fader.voices[voice], Parts(fader.voices[voice], desk.controls), fader.shares[voice], desk, sums);
    for (const SumKind kind : kEverySumKind) fader.held_weights[kind] = sums[kind].total();
    fader.held_scale = 1;
}

}  // namespace rbk::detail
