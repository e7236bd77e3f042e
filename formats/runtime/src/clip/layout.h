// A clip as it lies in the file; docs/format/clip.md describes every field. Nothing in a clip is aligned.
// The file format depends on every constant here.
#pragma once

#include "../layout.h"
#include "../simd.h"

namespace rbk::layout {

inline constexpr uint32_t kClipTag = RBK_KIND('C', 'L', 'I', 'P');

/// The end of the clip is sampled as its start.
inline constexpr uint8_t kClipClosed = 1;

/// Followed by the table of frame times, if any, the joints' blocks and the morphs' blocks.
struct ClipHeader {
    uint8_t header_size;
    uint8_t flags;
    uint8_t time_bytes;         ///< 0 for evenly spaced frames, or 4 or 8 for a table of floats or doubles.
    uint8_t segment_intervals;  ///< A segment has one frame more, which it shares with the next. The last may be short.
    uint32_t frame_count;       ///< At least 2.
    double duration;
    uint16_t joint_blocks;
    uint16_t morph_blocks;
    float bound;
    float worst_error;
    float worst_seconds;
    float resampling_error;
    uint16_t worst_joint;
    uint16_t reserved;
};
static_assert(sizeof(ClipHeader) == 40 && offsetof(ClipHeader, bound) == 20);

inline constexpr uint32_t kMaxSegmentFrames = 20;
/// The weights of the polynomials are integers, over this.
inline constexpr int32_t kBasisUnit = 1 << 14;

inline constexpr uint32_t kGroupChannels = 8;
inline constexpr uint32_t kMaxGroups = 31;
/// Stands for a channel that is always zero.
inline constexpr uint8_t kZeroChannel = 255;
inline constexpr uint32_t kTransformFloats = sizeof(rbk_transform) / sizeof(float);

/// The tracks of up to 256 neighbouring joints or morphs, few enough to be decoded on the stack.
struct BlockHeader {
    uint32_t size;
    uint16_t first;  ///< The joint or morph that its targets count from.
    uint8_t groups;
    uint8_t rotations;
    uint8_t fine_rotations;  ///< The first so many have second bytes for their axes.
    uint8_t scalars;
    uint8_t constant_rotations;
    uint8_t constant_scalars;
};
static_assert(sizeof(BlockHeader) == 12);

/// A rotation track is A r(p) B. Its axes are the four numbers of A, and the x, y and z of B, whose w is this.
inline constexpr int32_t kAxisUnit = 127;
inline constexpr uint32_t kAxisNumbers = 7;
/// A constant rotation is r(p), with the three numbers of p as 24-bit integers over this.
inline constexpr int32_t kConstantUnit = (1 << 23) - 256;

/// The byte that opens a group in a segment: the number of pairs of rows, and whether a list of upper rows follows.
inline constexpr uint8_t kPairCountMask = 15, kHasUpperRows = 16;
inline constexpr uint32_t kMaxRowBits = 15;
/// A coefficient is its lower row's value plus this many times its upper row's.
inline constexpr int32_t kUpperRowUnit = 1 << kMaxRowBits;

/// A step is the float whose bits are (kStepBias + 4 * the channel's byte + the segment's byte) << kStepShift, which
/// counts sixteenths of an octave. It includes the division by kBasisUnit.
inline constexpr int32_t kStepBias = 60 * 16, kStepShift = 19;

constexpr uint32_t segment_count(const ClipHeader& clip) { return (clip.frame_count - 2) / clip.segment_intervals + 1; }

/// Where a block's arrays lie, in bytes from its start. Arrays of several numbers a track hold all the first
/// numbers, then all the second.
struct BlockArrays {
    constexpr explicit BlockArrays(const BlockHeader& block)
        : rotation_joints(steps + kGroupChannels * block.groups),
          rotation_channels(rotation_joints + block.rotations),
          axes(rotation_channels + 3u * block.rotations),
          fine_axes(axes + kAxisNumbers * block.rotations),
          scalars(fine_axes + kAxisNumbers * block.fine_rotations),
          constant_rotations(scalars + 3u * block.scalars),
          constant_scalars(constant_rotations + 10u * block.constant_rotations),
          segment_offsets(constant_scalars + 6u * block.constant_scalars) {}

    static constexpr size_t steps = sizeof(BlockHeader);  ///< uint8_t for each channel.
    size_t rotation_joints;                               ///< uint8_t
    size_t rotation_channels;                             ///< 3 uint8_t
    size_t axes;                                          ///< 7 int8_t
    size_t fine_axes;                                     ///< 7 int8_t, in 256ths
    size_t scalars;                                       ///< Records: uint16_t target, uint8_t channel.
    size_t constant_rotations;                            ///< uint8_t joint, 3 int16_t in 256s, 3 uint8_t
    size_t constant_scalars;                              ///< Records: uint16_t target, float value.
    size_t segment_offsets;                               ///< One more than there are segments, if there are groups.
};

constexpr uint32_t segment_offset_bytes(uint64_t block_size) { return block_size > 0xFFFF ? 4 : 2; }

RBK_INLINE uint32_t segment_offset(const uint8_t* offsets, uint32_t block_size, size_t segment) {
    return segment_offset_bytes(block_size) == 4 ? detail::read_unaligned<uint32_t>(offsets + 4 * segment)
                                                 : detail::read_unaligned<uint16_t>(offsets + 2 * segment);
}

}  // namespace rbk::layout
