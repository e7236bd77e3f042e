#include "../scalar_math.h"
#include "handle.h"
#include "keyed.h"

namespace rbk::detail {
namespace {

// Reads one list of row widths. `used` counts the bytes of the segment that are accounted for.
bool check_row_list(const uint8_t* segment, size_t size, bool upper, size_t& position, size_t& used) {
    if (++used > size) return false;
    const uint32_t opening = segment[position++], pairs = upper ? opening : opening & layout::kPairCountMask;
    used += pairs;
    if (pairs > layout::kMaxSegmentFrames / 2 || used > size) return false;
    for (uint32_t pair = 0; pair < pairs; ++pair, ++position)
        used += (segment[position] & 15) + (segment[position] >> 4);
    return !(opening & layout::kHasUpperRows) || check_row_list(segment, size, true, position, used);
}

bool check_clip_segments(const uint8_t* block, const layout::BlockHeader& header, uint32_t segments) {
    const size_t offsets = layout::BlockArrays(header).segment_offsets;
    if (header.groups == 0) return true;
    if (segments >= (header.size - offsets) / layout::segment_offset_bytes(header.size)) return false;
    for (uint32_t segment = 0; segment < segments; ++segment) {
        const uint32_t start = layout::segment_offset(block + offsets, header.size, segment);
        const uint32_t end = layout::segment_offset(block + offsets, header.size, segment + 1);
        if (start >= end || end > header.size) return false;
        size_t position = 1, used = 1;
        for (uint32_t group = 0; group < header.groups; ++group) {
            if (!check_row_list(block + start, end - start, false, position, used)) return false;
        }
        if (used != end - start) return false;
    }
    return true;
}

// `span` is how many joints or morphs the block may touch, and `stride` how many floats each has.
bool check_clip_targets(const uint8_t* block, const layout::BlockHeader& header, uint32_t span, uint32_t stride) {
    const layout::BlockArrays arrays(header);
    const auto is_channel = [&](uint8_t channel) {
        return channel < header.groups * layout::kGroupChannels || channel == layout::kZeroChannel;
    };
    bool sound = stride == layout::kTransformFloats || header.rotations + header.constant_rotations == 0;
    for (size_t i = 0; i < header.rotations; ++i) {
        const layout::BatchPlace place(i, header.rotations, layout::kRotationPlanes);
        sound &= block[arrays.rotations + place.at(layout::kJointPlane)] < span;
        for (size_t axis = 0; axis < 3; ++axis)
            sound &= is_channel(block[arrays.rotations + place.at(layout::kChannelPlanes + axis)]);
    }
    for (size_t i = arrays.scalars; i < arrays.constant_rotations; i += layout::kScalarBytes) {
        sound &= read_unaligned<uint16_t>(block + i) < span * stride && is_channel(block[i + 2]);
    }
    for (size_t i = 0; i < header.constant_rotations; ++i) {
        const layout::BatchPlace place(i, header.constant_rotations, layout::kConstantRotationBytes);
        sound &= block[arrays.constant_rotations + place.at(layout::kJointPlane)] < span;
    }
    for (size_t i = arrays.constant_scalars; i < arrays.segment_offsets; i += layout::kConstantScalarBytes) {
        sound &= read_unaligned<uint16_t>(block + i) < span * stride;
    }
    return sound;
}

// Each block ends where the next one's targets begin, so that one block holds all of a joint.
bool check_clip_blocks(Chunk chunk, size_t& position, uint32_t count, uint32_t segments, uint32_t targets,
                       uint32_t stride) {
    for (uint32_t i = 0; i < count; ++i) {
        if (chunk.size - position < sizeof(layout::BlockHeader)) return false;
        const uint8_t* block = chunk.bytes + position;
        const auto header = read_unaligned<layout::BlockHeader>(block);
        if (header.size > chunk.size - position || header.size < layout::BlockArrays(header).segment_offsets ||
            header.groups > layout::kMaxGroups || header.fine_rotations > header.rotations) {
            return false;
        }
        position += header.size;
        // The next header is read before it is checked; the file's slack covers that.
        const uint32_t end = i + 1 < count ? read_unaligned<layout::BlockHeader>(block + header.size).first : targets;
        if (header.first >= end || end > targets || !check_clip_targets(block, header, end - header.first, stride) ||
            !check_clip_segments(block, header, segments)) {
            return false;
        }
    }
    return true;
}

template <class Time>
bool check_frame_times(const uint8_t* times, const layout::ClipHeader& header) {
    double previous = 0;
    for (size_t frame = 0; frame < header.frame_count; ++frame) {
        const double time = read_unaligned<Time>(times + frame * sizeof(Time));
        if (!(time >= previous) || !is_finite(time) || (frame == 0 && time != 0)) return false;
        previous = time;
    }
    return true;
}

}  // namespace

bool check_clip(const rbk_private& file, Chunk chunk) {
    if (chunk.size < sizeof(layout::ClipHeader)) return false;
    const auto header = read_unaligned<layout::ClipHeader>(chunk.bytes);
    const uint64_t blocks = header.header_size + uint64_t{header.frame_count} * header.time_bytes;
    if (header.header_size < sizeof(header) || blocks > chunk.size ||
        header.flags & ~(layout::kClipClosed | layout::kClipKeyed) || header.frame_count < 2 ||
        header.segment_intervals == 0 || header.segment_intervals >= layout::kMaxSegmentFrames ||
        !(header.duration >= 0 && header.duration <= 0x1p100) ||
        (header.worst_joint != layout::kNoParent && header.worst_joint >= joint_count(file))) {
        return false;
    }
    const uint8_t* times = chunk.bytes + header.header_size;
    const bool sound_times = header.time_bytes == 4   ? check_frame_times<float>(times, header)
                             : header.time_bytes == 8 ? check_frame_times<double>(times, header)
                                                      : header.time_bytes == 0;
    auto position = static_cast<size_t>(blocks);
    if (header.flags & layout::kClipKeyed) {
        return sound_times && header.joint_blocks + header.morph_blocks == 0 &&
               check_keyed_tracks({chunk.bytes + position}, chunk.size - position, joint_count(file),
                                  morph_count(file));
    }
    const uint32_t segments = layout::segment_count(header);
    return sound_times &&
           check_clip_blocks(chunk, position, header.joint_blocks, segments, joint_count(file),
                             layout::kTransformFloats) &&
           check_clip_blocks(chunk, position, header.morph_blocks, segments, morph_count(file), 1);
}

const ChunkKind kClipKinds[] = {{layout::kClipTag, 2, check_clip}, {}};

}  // namespace rbk::detail
