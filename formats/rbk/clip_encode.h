// From a clip's quantised numbers to the bytes of its chunk. docs/format/clip.md describes them.
#pragma once

#include <array>
#include <bit>
#include <span>
#include <vector>

#include "formats/base/bytes.h"
#include "formats/runtime/src/clip/layout.h"
#include "formats/scene/scene.h"

namespace rigbake {

/// One channel in one segment, by degree, in steps. Those past the segment's length are zero.
using Coefficients = std::array<int32_t, rbk::layout::kMaxSegmentFrames>;
inline constexpr int32_t kMaxCoefficient = (1 << 29) - (1 << 15);

/// The bits that a signed number needs in a row; none for zero.
constexpr uint32_t row_bits(int32_t value) {
    return value == 0 ? 0 : static_cast<uint32_t>(std::bit_width(static_cast<uint32_t>(value ^ value >> 31))) + 1;
}

/// The step that a channel's byte stands for, given its segment's multiplier plus twice its group's boost.
constexpr double step_size(int channel_step, int multiplier) {
    namespace layout = rbk::layout;
    return double{std::bit_cast<float>((layout::kStepBias + 4 * channel_step + multiplier) << layout::kStepShift)} *
           layout::kBasisUnit;
}

struct RotationTrack {
    uint32_t joint = 0;
    uint32_t first_channel = 0;                             ///< It has three in a row.
    std::array<int32_t, rbk::layout::kAxisNumbers> axes{};  ///< In 256ths.
};

/// A scalar's target counts the floats of a pose, or the weights.
struct ScalarTrack {
    uint32_t target = 0;
    uint32_t channel = 0;
};

struct ConstantRotation {
    uint32_t joint = 0;
    std::array<int32_t, 3> point{};  ///< Over kConstantUnit.
};

struct ConstantScalar {
    uint32_t target = 0;
    float value = 0;
};

inline constexpr uint32_t kEmptyLane = UINT32_MAX;

/// Within the limits of rbk::layout::BlockHeader. Channels are numbered through the whole clip.
struct ClipBlock {
    bool morphs = false;
    uint32_t first = 0;
    std::vector<RotationTrack> rotations;
    std::vector<ScalarTrack> scalars;
    std::vector<ConstantRotation> constant_rotations;
    std::vector<ConstantScalar> constant_scalars;
    std::vector<uint32_t> stored_channels;  ///< Eight to a group. The block's other channels are zero.
};

struct QuantisedSegment {
    uint8_t multiplier = 0;
    std::vector<uint8_t> boosts;  ///< For each group, numbered through the clip.
    std::vector<Coefficients> channels;
};

/// A segment's bytes in each block.
using PackedSegment = std::vector<Bytes>;
PackedSegment pack_segment(std::span<const ClipBlock> blocks, const QuantisedSegment& segment);

struct QuantisedClip {
    rbk::layout::ClipHeader header{};  ///< `encode_clip` fills in its size and the counts of blocks.
    std::vector<double> times;         ///< Written if the header has `time_bytes`.
    std::vector<ClipBlock> blocks;     ///< Ascending, those for joints first.
    std::vector<uint8_t> steps;        ///< For each channel.
    std::vector<PackedSegment> segments;
    std::vector<Track> keyed;  ///< In place of the last three, if the header has kClipKeyed.
};

Bytes encode_clip(const QuantisedClip& clip);

}  // namespace rigbake
