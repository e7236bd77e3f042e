// Finds the frames around a time, and hands them to the kernels.
#include "../library/binding.h"
#include "../scalar_math.h"
#include "handle.h"
#include "kernels.h"
#include "keyed.h"

namespace rbk::detail {
namespace {

constexpr int kSegmentLines = 14, kMostTrackBytes = 2048;
constexpr double kShortestLapSeconds = 1e-9;

// With a cold cache, the header, the segment's offset and its rows would each wait for the one before. The handle holds
// enough to guess all three at once. The guess at the rows takes the segments to be of one size.
RBK_INLINE void prefetch_moment(const rbk_private& handle, double seconds) {
    const uint8_t* block = handle.pointers[kJointBlocks];
    const float lap = static_cast<float>(seconds) * read_unaligned<float>(&handle.words[kLapsPerSecond]);
    const auto part = static_cast<size_t>(static_cast<int32_t>(clamp(lap, 0.0f, 1.0f) * 0x1p12f));
    const uint8_t* table = block + (handle.words[kOffsetTable] & 0xFFFF);
    const size_t rest = static_cast<size_t>(handle.pointers[kMorphBlocks] - table);
    for (const uint8_t* line = handle.chunk; line < lesser(table, handle.chunk + kMostTrackBytes); line += 4 * 64)
        prefetch<4>(line);
    prefetch<1>(table + ((handle.words[kOffsetTable] >> 16) * part >> 12));
    prefetch<kSegmentLines>(table + (rest * part >> 12) - kSegmentLines * 32);
}

struct FramePlace {
    uint32_t frame;  // never the last
    double fraction;
};

template <class Time>
FramePlace place_in_table(const uint8_t* table, uint32_t count, double seconds) {
    const auto time = [table](size_t frame) -> double { return read_unaligned<Time>(table + frame * sizeof(Time)); };
    uint32_t frame = 0;
    for (uint32_t left = count - 1; left > 1; left -= left / 2) {
        frame += time(frame + left / 2) <= seconds ? left / 2 : 0;
    }
    // Key times are mostly float32, so a time that rounds to that of a jump counts as reaching it.
    if (frame + 2 < count && time(frame + 1) == time(frame + 2) && static_cast<float>(seconds) >= time(frame + 1)) {
        return {frame + 1, 1};
    }
    const double start = time(frame), end = time(frame + 1);
    return {frame, seconds >= end ? 1 : (seconds - start) / (end - start)};
}

RBK_INLINE double time_in_clip(const layout::ClipHeader& header, double seconds) {
    seconds = clamp(seconds, 0.0, header.duration);
    return header.flags & layout::kClipClosed && seconds == header.duration ? 0 : seconds;
}

RBK_NOINLINE void apply_keyed_tracks(const rbk_private& handle, double seconds, bool morphs, float* out) {
    const rbk_binding* binding = binding_of(handle);
    sample_keyed_tracks(
        {handle.pointers[kJointBlocks]}, time_in_clip(read_unaligned<layout::ClipHeader>(handle.chunk), seconds),
        morphs, binding ? shelf<uint32_t>(binding, morphs ? binding->morphs : binding->joint_targets) : nullptr, out);
}

RBK_INLINE ClipMoment clip_moment(const uint8_t* chunk, const layout::ClipHeader& header, double seconds) {
    const uint32_t intervals = header.frame_count - 1;
    seconds = time_in_clip(header, seconds);
    FramePlace place{0, 0};
    if (header.time_bytes == 4) {
        place = place_in_table<float>(chunk + header.header_size, header.frame_count, seconds);
    } else if (header.time_bytes == 8) {
        place = place_in_table<double>(chunk + header.header_size, header.frame_count, seconds);
    } else if (seconds > 0) {
        const double frames = seconds / header.duration * intervals;
        place.frame = lesser(static_cast<uint32_t>(frames), intervals - 1);
        place.fraction = frames - place.frame;
    }
    const uint32_t segment = place.frame / header.segment_intervals, frame = place.frame % header.segment_intervals;
    const uint32_t length = lesser<uint32_t>(header.segment_intervals, intervals - (place.frame - frame)) + 1;
    return {kClipBasis.at(length, frame), segment, static_cast<float>(place.fraction)};
}

// `stride` is the floats of a joint, or 1 for morphs.
RBK_INLINE void sample_floats(const rbk_private& handle, const uint8_t* blocks, uint32_t block_count,
                              const ClipMoment& moment, size_t stride, const float* rest, size_t count, float* out) {
    if (const rbk_binding* binding = binding_of(handle)) {
        const auto* places = shelf<uint32_t>(binding, stride == 1 ? binding->morphs : binding->joint_targets);
        const auto kernel = RBK_WIDE_KERNEL(handle.backend, sample_bound_blocks);
        kernel(blocks, block_count, moment, stride, rest, count * stride, out, places);
    } else {
        RBK_WIDE_KERNEL(handle.backend, sample_blocks)(blocks, block_count, moment, stride, rest, count * stride, out);
    }
}

// `joint` is one of the clip's own file.
void apply_joint_tracks(const rbk_private& handle, double seconds, uint32_t joint, rbk_transform* local) {
    if (const auto clip = read_unaligned<layout::ClipHeader>(handle.chunk); clip.flags & layout::kClipKeyed)
        return sample_keyed_joint({handle.pointers[kJointBlocks]}, time_in_clip(clip, seconds), joint, local);
    const uint8_t* owner = nullptr;
    for (const uint8_t* block = handle.pointers[kJointBlocks]; block < handle.pointers[kMorphBlocks];) {
        const auto header = read_unaligned<layout::BlockHeader>(block);
        if (header.first > joint) break;
        owner = block;
        block += header.size;
    }
    if (!owner) return;
    const auto kernel = RBK_KERNEL(handle.backend, sample_block_joint);
    kernel(owner, clip_moment(handle.chunk, read_unaligned<layout::ClipHeader>(handle.chunk), seconds),
           joint - read_unaligned<layout::BlockHeader>(owner).first, reinterpret_cast<float*>(local));
}

}  // namespace

rbk_clip clip_handle(const rbk_private& file, Chunk chunk) {
    const auto header = read_unaligned<layout::ClipHeader>(chunk.bytes);
    rbk_private handle{file.file, chunk.bytes, file.skeleton, {}, file.backend, chunk.index, {}};
    const uint8_t* block = chunk.bytes + header.header_size + size_t{header.frame_count} * header.time_bytes;
    handle.pointers[kJointBlocks] = block;
    for (uint32_t i = 0; i < header.joint_blocks; ++i) block += read_unaligned<layout::BlockHeader>(block).size;
    handle.pointers[kMorphBlocks] = block;
    if (header.joint_blocks > 0 && header.duration > kShortestLapSeconds) {
        const auto first = read_unaligned<layout::BlockHeader>(handle.pointers[kJointBlocks]);
        const auto laps_per_second = static_cast<float>(1 / header.duration);
        const size_t table_bytes = size_t{layout::segment_count(header)} * layout::segment_offset_bytes(first.size);
        handle.words[kLapsPerSecond] = read_unaligned<uint32_t>(&laps_per_second);
        handle.words[kOffsetTable] = static_cast<uint32_t>(layout::BlockArrays(first).segment_offsets |
                                                           lesser<size_t>(table_bytes, 0xFFFF) << 16);
    }
    return {handle};
}

}  // namespace rbk::detail

using namespace rbk;
using namespace rbk::detail;

rbk_status rbk_clip_get(const rbk_asset* asset, uint32_t index, rbk_clip* clip) {
    const rbk_private& file = asset->private_;
    const Chunk chunk = find_chunk(file, layout::kClipTag, index);
    if (!chunk.bytes) return index < chunk_count(file, layout::kClipTag) ? RBK_ERROR_VERSION : RBK_ERROR_NOT_FOUND;
    *clip = clip_handle(file, chunk);
    return RBK_OK;
}

double rbk_clip_duration(const rbk_clip* clip) { return clip_duration(clip->private_); }

rbk_status rbk_clip_describe(const rbk_clip* clip, rbk_clip_info* info) {
    const rbk_private& handle = clip->private_;
    const auto header = read_unaligned<layout::ClipHeader>(handle.chunk);
    const uint32_t frames = header.duration > 0 ? header.frame_count : 1;
    const uint64_t frame_bytes = joint_count(handle) * sizeof(rbk_transform) + morph_count(handle) * sizeof(float);
    return copy_sized(
        rbk_clip_info{0, frames, find_chunk(handle, layout::kClipTag, handle.index).size, frames * frame_bytes,
                      header.bound, header.worst_error, header.worst_seconds,
                      header.worst_joint == layout::kNoParent ? RBK_NONE : played_joint(handle, header.worst_joint),
                      header.resampling_error, header.flags & layout::kClipClosed ? 1u : 0u},
        info);
}

double rbk_clip_frame_time(const rbk_clip* clip, uint32_t frame) {
    const auto header = read_unaligned<layout::ClipHeader>(clip->private_.chunk);
    if (frame >= header.frame_count - 1) return header.duration;
    if (header.time_bytes == 0) return header.duration * frame / (header.frame_count - 1);
    const uint8_t* time = clip->private_.chunk + header.header_size + size_t{frame} * header.time_bytes;
    return lesser(header.time_bytes == 4 ? read_unaligned<float>(time) : read_unaligned<double>(time), header.duration);
}

rbk_status rbk_clip_sample(const rbk_clip* clip, double seconds, rbk_transform* pose, uint32_t capacity) {
    const rbk_private& handle = clip->private_;
    if (capacity < joint_count(handle)) return RBK_ERROR_CAPACITY;
    prefetch_moment(handle, seconds);
    const auto header = read_unaligned<layout::ClipHeader>(handle.chunk);
    sample_floats(handle, handle.pointers[kJointBlocks], header.joint_blocks,
                  clip_moment(handle.chunk, header, seconds), layout::kTransformFloats,
                  reinterpret_cast<const float*>(untracked_pose(handle)), joint_count(handle),
                  reinterpret_cast<float*>(pose));
    if (header.flags & layout::kClipKeyed) apply_keyed_tracks(handle, seconds, false, reinterpret_cast<float*>(pose));
    return RBK_OK;
}

rbk_status rbk_clip_sample_joint(const rbk_clip* clip, double seconds, uint32_t joint, rbk_transform* local) {
    const rbk_private& handle = clip->private_;
    if (joint >= joint_count(handle)) return RBK_ERROR_ARGUMENT;
    *local = untracked_pose(handle)[joint];
    const rbk_binding* binding = binding_of(handle);
    if (!binding) {
        apply_joint_tracks(handle, seconds, joint, local);
    } else if (const uint32_t source = shelf<uint32_t>(binding, binding->source_joints)[joint]; source != RBK_NONE) {
        rbk_transform played = *local;
        apply_joint_tracks(handle, seconds, source, &played);
        const auto* places =
            shelf<uint32_t>(binding, binding->joint_targets) + size_t{source} * layout::kTransformFloats;
        for (uint32_t i = 0; i < layout::kTransformFloats; ++i) {
            if (places[i] != RBK_NONE) reinterpret_cast<float*>(local)[i] = reinterpret_cast<const float*>(&played)[i];
        }
    }
    return RBK_OK;
}

rbk_status rbk_clip_sample_morphs(const rbk_clip* clip, double seconds, float* weights, uint32_t capacity) {
    const rbk_private& handle = clip->private_;
    if (capacity < morph_count(handle)) return RBK_ERROR_CAPACITY;
    const auto header = read_unaligned<layout::ClipHeader>(handle.chunk);
    sample_floats(handle, handle.pointers[kMorphBlocks], header.morph_blocks,
                  clip_moment(handle.chunk, header, seconds), 1, untracked_morphs(handle), morph_count(handle),
                  weights);
    if (header.flags & layout::kClipKeyed) apply_keyed_tracks(handle, seconds, true, weights);
    return RBK_OK;
}
