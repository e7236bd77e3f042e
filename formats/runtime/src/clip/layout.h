// A clip as it lies in the file; docs/format/clip.md describes every field. Nothing in a clip is aligned.
// The file format depends on every constant here.
#pragma once

#include "../layout.h"
#include "../simd.h"

namespace rbk::layout {

inline constexpr uint32_t kClipTag = RBK_KIND('C', 'L', 'I', 'P');

/// The end of the clip is sampled as its start.
inline constexpr uint8_t kClipClosed = 1;
/// It has a list of KeyedTrack in place of blocks, and its chunk has version 2.
inline constexpr uint8_t kClipKeyed = 2;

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

inline constexpr uint32_t kMaxSegmentFrames = 16;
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

/// The byte that opens a group in a segment holds the number of pairs of rows, the group's boost, and whether a list
/// of upper rows follows. Such a list opens with its number of pairs alone.
inline constexpr uint8_t kPairCountMask = 15, kBoostShift = 4, kMaxBoost = 7, kHasUpperRows = 128;
inline constexpr uint32_t kMaxRowBits = 15;
/// A coefficient is its lower row's value plus this many times its upper row's.
inline constexpr int32_t kUpperRowUnit = 1 << kMaxRowBits;

/// A step is the float whose bits are (kStepBias + 4 * the channel's byte + 2 * the group's boost + the segment's
/// multiplier) << kStepShift, which counts sixteenths of an octave. It includes the division by kBasisUnit.
inline constexpr int32_t kStepBias = 60 * 16, kStepShift = 19;

constexpr uint32_t segment_count(const ClipHeader& clip) { return (clip.frame_count - 2) / clip.segment_intervals + 1; }

/// Rotations are stored in batches of this many, the last of which may be short. A batch is a run of planes, each with
/// one number for every rotation in it.
inline constexpr size_t kBatchRotations = 8;
/// The planes of a batch of moving rotations, a byte each: the joint, three channels, and the axes, which are signed.
inline constexpr size_t kJointPlane = 0, kChannelPlanes = 1, kAxisPlanes = 4,
                        kRotationPlanes = kAxisPlanes + kAxisNumbers;
/// A batch of constant rotations has the joint, the low bytes of p, and then three int16_t planes with the rest of p.
inline constexpr size_t kLowPlanes = 1, kHighPlanes = 4, kConstantRotationBytes = 10;
/// A uint16_t target, followed by a uint8_t channel or by a float.
inline constexpr size_t kScalarBytes = 3, kConstantScalarBytes = 6;

/// Where a block's arrays lie, in bytes from its start.
struct BlockArrays {
    constexpr explicit BlockArrays(const BlockHeader& block)
        : rotations(steps + size_t{kGroupChannels} * block.groups),
          fine_axes(rotations + kRotationPlanes * block.rotations),
          scalars(fine_axes + size_t{kAxisNumbers} * block.fine_rotations),
          constant_rotations(scalars + kScalarBytes * block.scalars),
          constant_scalars(constant_rotations + kConstantRotationBytes * block.constant_rotations),
          segment_offsets(constant_scalars + kConstantScalarBytes * block.constant_scalars) {}

    static constexpr size_t steps = sizeof(BlockHeader);  ///< A byte for each channel.
    size_t rotations;
    size_t fine_axes;  ///< Batches of signed bytes, in 256ths, to add to the axes.
    size_t scalars;
    size_t constant_rotations;
    size_t constant_scalars;
    size_t segment_offsets;  ///< One more than there are segments, if there are groups.
};

/// One rotation among `count` that take `bytes_each`. Its byte in plane p is at `batch + p * width + lane`.
struct BatchPlace {
    constexpr BatchPlace(size_t index, size_t count, size_t bytes_each)
        : lane(index % kBatchRotations),
          batch((index - lane) * bytes_each),
          width(count - (index - lane) < kBatchRotations ? count - (index - lane) : kBatchRotations) {}

    constexpr size_t at(size_t plane) const { return batch + plane * width + lane; }

    size_t lane, batch, width;
};

enum : uint8_t { kKeyedTranslation, kKeyedRotation, kKeyedScale, kKeyedWeight };
enum : uint8_t { kKeyedLinear, kKeyedStep, kKeyedCubic };

/// A uint32_t count comes before these, and each one's times and values after them.
struct KeyedTrack {
    uint16_t target;
    uint8_t property;
    uint8_t interpolation;
    uint32_t key_count;
    uint32_t offset;  ///< From the count.
};
static_assert(sizeof(KeyedTrack) == 12);

constexpr uint32_t keyed_width(uint8_t property) {
    return property == kKeyedRotation ? 4 : property == kKeyedWeight ? 1 : 3;
}
constexpr uint32_t keyed_parts(uint8_t interpolation) { return interpolation == kKeyedCubic ? 3 : 1; }
/// Tracks ascend by this.
constexpr uint32_t keyed_order(const KeyedTrack& track) {
    return (track.property == kKeyedWeight ? 1u << 18 : 0) + 4u * track.target + track.property;
}
/// Its first float in a pose, or its weight.
constexpr uint32_t keyed_float(const KeyedTrack& track) {
    if (track.property == kKeyedWeight) return track.target;
    return track.target * kTransformFloats + (track.property == kKeyedRotation ? 0
                                              : track.property == kKeyedScale  ? 7
                                                                               : 4);
}

constexpr uint32_t segment_offset_bytes(uint64_t block_size) { return block_size > 0xFFFF ? 4 : 2; }

RBK_INLINE uint32_t segment_offset(const uint8_t* offsets, uint32_t block_size, size_t segment) {
    return segment_offset_bytes(block_size) == 4 ? detail::read_unaligned<uint32_t>(offsets + 4 * segment)
                                                 : detail::read_unaligned<uint16_t>(offsets + 2 * segment);
}

}  // namespace rbk::layout
