#include "fader_pose.h"

#include "../clip/handle.h"
#include "../scalar_math.h"
#include "blend.h"

namespace rbk::detail {
namespace {

// Weights are floats that were meant to add up to 1; a total this near to it hides the pose beneath.
constexpr double kWholeWeight = 1 - 1e-6;
// Most skeletons' two busiest buffers fit in this much stack each. That is in the cache already; a mixer's own are not.
constexpr size_t kStackBufferBytes = 8192;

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

// The latest ordinary pose waits beside its sum, so that one pass can add it and normalise the result.
struct Mix {
    PoseSum sums[kSumKinds];
    PoseBuffer latest;
    double latest_weight = 0;
};

// `pose` is multiplied by `factor`, and itself holds a total weight of `weight`.
void add_to_sum(const rbk_private& character, PoseSum& sum, PoseBuffer pose, double factor, double weight = 1) {
    const bool empty = !(sum.total() > 0);
    const PoseBuffer old = empty ? pose : sum.buffer;
    const auto kept = static_cast<float>(empty ? 0 : sum.scale), added = static_cast<float>(factor);
    sum_poses(character, {old.joints, pose.joints, kept, added, nullptr, false}, sum.buffer.joints);
    for (uint32_t i = 0; sum.buffer.morphs && i < morph_count(character); ++i) {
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
    sample_into(clip, rbk_wrap_value(part_seconds(part, voice), clip_duration(clip.private_), voice.wrap), pose);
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
    for (uint32_t i = 0; pose.morphs && i < morph_count(asset.private_); ++i) pose.morphs[i] -= morphs[i];
}

void add_latest(const rbk_private& character, Mix& mix) {
    if (mix.latest_weight > 0) add_to_sum(character, mix.sums[kOrdinarySum], mix.latest, mix.latest_weight);
    mix.latest_weight = 0;
}

void add_parts(const Voice& voice, const Parts& parts, double weight, const Desk& desk, Mix& mix) {
    for (const Part& part : parts) {
        const double share = weight * part.weight;
        if (!(share > 0)) continue;
        add_latest(desk.character, mix);
        PoseSum& ordinary = mix.sums[kOrdinarySum];
        if (part.clip.is_additive()) {
            sample_part(part, voice, mix.latest);
            subtract_base(part.clip, mix.latest, pose_buffer(desk.character, desk.scratch, kSumKinds + 1));
            add_to_sum(desk.character, mix.sums[kAdditiveSum], mix.latest, share);
        } else if (ordinary.total() > 0) {
            sample_part(part, voice, mix.latest);
            mix.latest_weight = share;
        } else {
            sample_part(part, voice, ordinary.buffer);
            ordinary.weight = 1, ordinary.scale = share;
        }
    }
}

void lay_sum(const rbk_private& character, SumKind kind, const Mix& mix, const Laying& how,
             const rbk_pose_buffers& pose) {
    const PoseSum& sum = mix.sums[kind];
    const double waiting = kind == kOrdinarySum ? mix.latest_weight : 0, total = sum.total() + waiting;
    const float share = total < kWholeWeight ? how.weight * static_cast<float>(total) : how.weight;
    const bool replaces = kind == kOrdinarySum && share >= 1 && !how.mask;
    if (kind == kOrdinarySum && how.over_rest && !replaces) write_rest(character, pose);
    // Below this the reciprocal leaves the range of a float, and the sum could not be seen anyway.
    if (!(total > 1e-12)) return;
    const auto kept = static_cast<float>(sum.scale / total), added = static_cast<float>(waiting / total);
    const PoseBuffer last = waiting > 0 ? mix.latest : sum.buffer;
    rbk_transform* mean = replaces ? pose.joints : sum.buffer.joints;
    sum_poses(character, {sum.buffer.joints, last.joints, kept, added, nullptr, true}, mean);
    if (replaces && !pose.morphs) return;
    const rbk_asset asset = asset_of(character);
    if (!replaces) {
        (kind == kOrdinarySum ? rbk_blend : rbk_blend_add)(&asset, pose.joints, mean, share, how.mask, pose.joints,
                                                           pose.joint_capacity);
    }
    for (uint32_t i = 0; pose.morphs && i < morph_count(character); ++i) {
        const float part = how.mask ? share * how.mask[rbk_morph_joint(&asset, i)] : share;
        const float beneath = replaces ? 0 : pose.morphs[i] * (kind == kOrdinarySum ? 1 - part : 1);
        pose.morphs[i] = beneath + (sum.buffer.morphs[i] * kept + last.morphs[i] * added) * part;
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
    for (uint32_t i = 0, count = joint_count(character); i < count; ++i) pose.joints[i] = joints[i];
    for (uint32_t i = 0; pose.morphs && i < morph_count(character); ++i) pose.morphs[i] = morphs[i];
}

void lay_fader(const Fader& fader, const Desk& desk, Laying how, const rbk_pose_buffers& pose) {
    how.weight = clamp(how.weight, 0.0f, 1.0f);
    if (how.weight == 0) {
        if (how.over_rest) write_rest(desk.character, pose);
        return;
    }
    alignas(64) uint8_t stack[2][kStackBufferBytes];
    const size_t bytes = pose_buffer_bytes(desk.character);
    const auto buffer = [&](uint8_t* place) -> PoseBuffer {
        auto* joints = reinterpret_cast<rbk_transform*>(place);
        return {joints, pose.morphs ? reinterpret_cast<float*>(joints + joint_count(desk.character)) : nullptr};
    };
    const bool fits = bytes <= kStackBufferBytes;
    Mix mix{{{buffer(fits ? stack[0] : desk.scratch)}, {buffer(desk.scratch + bytes)}},
            buffer(fits ? stack[1] : desk.scratch + kSumKinds * bytes)};
    const double progress = fader.progress(), held = fader.held_scale * (1 - progress);
    for (const SumKind kind : kEverySumKind) {
        if (!(held * fader.held_weights[kind] > 0)) continue;
        add_to_sum(desk.character, mix.sums[kind], pose_buffer(desk.character, desk.held, kind), held,
                   fader.held_weights[kind]);
    }
    for (uint32_t i = 0; i < fader.count; ++i) {
        const Parts parts(fader.voices[i], desk.controls);
        // One clip alone is the usual case, and then gives the sampler's own bits.
        if (!fader.is_fading() && parts.count == 1 && !parts.items[0].clip.is_additive() && how.weight == 1 &&
            !how.mask) {
            sample_part(parts.items[0], fader.voices[i], {pose.joints, pose.morphs});
            return;
        }
        add_parts(fader.voices[i], parts, fader.weight(i, progress), desk, mix);
    }
    lay_sum(desk.character, kOrdinarySum, mix, how, pose);
    if (mix.sums[kAdditiveSum].weight > 0) lay_sum(desk.character, kAdditiveSum, mix, how, pose);
}

void hold_voice(Fader& fader, const Desk& desk, uint32_t voice) {
    Mix mix{{}, pose_buffer(desk.character, desk.scratch, kSumKinds)};
    for (const SumKind kind : kEverySumKind)
        mix.sums[kind] = {pose_buffer(desk.character, desk.held, kind), fader.held_weights[kind], fader.held_scale};
    add_parts(fader.voices[voice], Parts(fader.voices[voice], desk.controls), fader.shares[voice], desk, mix);
    add_latest(desk.character, mix);
    for (const SumKind kind : kEverySumKind) {
        PoseSum& sum = mix.sums[kind];
        // Adding nothing applies the scale, since a fader keeps only one for both sums.
        if (sum.total() > 0 && sum.scale != 1) add_to_sum(desk.character, sum, sum.buffer, 0);
        fader.held_weights[kind] = sum.total();
    }
    fader.held_scale = 1;
}

}  // namespace rbk::detail
