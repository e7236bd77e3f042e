#include "formats/rbk/clip_encode.h"

#include <algorithm>

namespace rigbake {
namespace {

namespace layout = rbk::layout;

using RowValues = std::array<int32_t, layout::kGroupChannels>;
using GroupRows = std::array<RowValues, layout::kMaxSegmentFrames>;

template <class T, class From>
void append_as(Bytes& bytes, From number) {
    const auto raw = std::bit_cast<std::array<uint8_t, sizeof(T)>>(static_cast<T>(number));
    for (const uint8_t byte : raw) bytes.push_back(byte);
}

// Rows are read from the end of a segment, so `reversed_rows` collects their bytes last first.
uint32_t pack_row(const RowValues& values, Bytes& reversed_rows) {
    uint32_t widest = 0;
    for (const int32_t value : values) widest |= static_cast<uint32_t>(value ^ value * 2);
    const auto width = static_cast<uint32_t>(std::bit_width(widest));
    // Four values take under 64 bits.
    uint64_t halves[2] = {};
    for (size_t lane = 0; lane < values.size(); ++lane)
        halves[lane / 4] |= uint64_t{static_cast<uint32_t>(values[lane]) & ((1u << width) - 1)} << lane % 4 * width;
    const uint64_t words[2] = {halves[0] | halves[1] << 4 * width, halves[1] >> 1 >> (63 - 4 * width)};
    for (size_t byte = width; byte-- > 0;)
        reversed_rows.push_back(static_cast<uint8_t>(words[byte / 8] >> byte % 8 * 8));
    return width;
}

void pack_row_list(const GroupRows& rows, uint8_t flags, Bytes& widths, Bytes& reversed_rows) {
    size_t used = rows.size();
    while (used > 0 && rows[used - 1] == RowValues{}) --used;
    append_as<uint8_t>(widths, (used + 1) / 2 | flags);
    for (size_t degree = 0; degree < used; degree += 2) {
        const uint32_t even = pack_row(rows[degree], reversed_rows), odd = pack_row(rows[degree + 1], reversed_rows);
        append_as<uint8_t>(widths, even | odd << 4);
    }
}

Bytes pack_groups(const QuantisedSegment& segment, const std::vector<uint32_t>& channels, size_t group) {
    Bytes bytes{segment.multiplier}, reversed_rows;
    reversed_rows.reserve(channels.size() * layout::kMaxSegmentFrames);
    for (size_t first = 0; first < channels.size(); first += layout::kGroupChannels) {
        GroupRows lower{}, upper{};
        for (size_t lane = 0; lane < layout::kGroupChannels; ++lane) {
            if (channels[first + lane] == kEmptyLane) continue;
            const Coefficients& coefficients = segment.channels[channels[first + lane]];
            for (size_t degree = 0; degree < coefficients.size(); ++degree) {
                upper[degree][lane] = (coefficients[degree] + layout::kUpperRowUnit / 2) >> layout::kMaxRowBits;
                lower[degree][lane] = coefficients[degree] - upper[degree][lane] * layout::kUpperRowUnit;
            }
        }
        const bool wide = upper != GroupRows{};
        const auto flags =
            static_cast<uint8_t>(segment.boosts[group++] << layout::kBoostShift | (wide ? layout::kHasUpperRows : 0));
        pack_row_list(lower, flags, bytes, reversed_rows);
        if (wide) pack_row_list(upper, 0, bytes, reversed_rows);
    }
    bytes.insert(bytes.end(), reversed_rows.rbegin(), reversed_rows.rend());
    return bytes;
}

// Calls `append_plane(plane, track)` in the order that batches are stored in.
template <class Tracks, class AppendPlane>
void append_batches(const Tracks& tracks, size_t count, size_t planes, AppendPlane append_plane) {
    for (size_t first = 0; first < count; first += layout::kBatchRotations) {
        for (size_t plane = 0; plane < planes; ++plane) {
            for (size_t i = first; i < std::min(count, first + layout::kBatchRotations); ++i)
                append_plane(plane, tracks[i]);
        }
    }
}

// Returns the count of fine rotations.
size_t append_moving_tracks(const ClipBlock& block, uint32_t first_target, Bytes& bytes) {
    const auto slot = [&](uint32_t channel) {
        const auto found = std::find(block.stored_channels.begin(), block.stored_channels.end(), channel);
        return found == block.stored_channels.end() ? layout::kZeroChannel : found - block.stored_channels.begin();
    };
    std::vector<RotationTrack> rotations = block.rotations;
    const auto coarse = std::stable_partition(rotations.begin(), rotations.end(), [](const RotationTrack& track) {
        return std::any_of(track.axes.begin(), track.axes.end(), [](int32_t number) { return number % 256 != 0; });
    });
    const auto fine = static_cast<size_t>(coarse - rotations.begin());
    append_batches(rotations, rotations.size(), layout::kRotationPlanes, [&](size_t plane, const RotationTrack& track) {
        if (plane == layout::kJointPlane) {
            append_as<uint8_t>(bytes, track.joint - block.first);
        } else if (plane < layout::kAxisPlanes) {
            append_as<uint8_t>(bytes,
                               slot(track.first_channel + static_cast<uint32_t>(plane - layout::kChannelPlanes)));
        } else {
            append_as<int8_t>(bytes, (track.axes[plane - layout::kAxisPlanes] + 128) >> 8);
        }
    });
    append_batches(rotations, fine, layout::kAxisNumbers,
                   [&](size_t plane, const RotationTrack& track) { append_as<int8_t>(bytes, track.axes[plane]); });
    for (const ScalarTrack& track : block.scalars) {
        append_as<uint16_t>(bytes, track.target - first_target);
        append_as<uint8_t>(bytes, slot(track.channel));
    }
    return fine;
}

void append_constant_tracks(const ClipBlock& block, uint32_t first_target, Bytes& bytes) {
    const std::vector<ConstantRotation>& rotations = block.constant_rotations;
    append_batches(rotations, rotations.size(), layout::kHighPlanes + 3,
                   [&](size_t plane, const ConstantRotation& track) {
                       if (plane == layout::kJointPlane) {
                           append_as<uint8_t>(bytes, track.joint - block.first);
                       } else if (plane < layout::kHighPlanes) {
                           append_as<uint8_t>(bytes, track.point[plane - layout::kLowPlanes]);
                       } else {
                           append_as<int16_t>(bytes, track.point[plane - layout::kHighPlanes] >> 8);
                       }
                   });
    for (const ConstantScalar& track : block.constant_scalars) {
        append_as<uint16_t>(bytes, track.target - first_target);
        append_as<float>(bytes, track.value);
    }
}

void append_segments(const QuantisedClip& clip, size_t block, Bytes& bytes) {
    Bytes data;
    std::vector<size_t> offsets{0};
    for (const PackedSegment& segment : clip.segments) {
        data.insert(data.end(), segment[block].begin(), segment[block].end());
        offsets.push_back(data.size());
    }
    const uint32_t offset_bytes = layout::segment_offset_bytes(bytes.size() + 2 * offsets.size() + data.size());
    const size_t start = bytes.size() + offset_bytes * offsets.size();
    for (const size_t offset : offsets) {
        offset_bytes == 2 ? append_as<uint16_t>(bytes, start + offset) : append_as<uint32_t>(bytes, start + offset);
    }
    bytes.insert(bytes.end(), data.begin(), data.end());
}

Bytes encode_block(const QuantisedClip& clip, size_t index) {
    const ClipBlock& block = clip.blocks[index];
    const size_t groups = block.stored_channels.size() / layout::kGroupChannels;
    const uint32_t first_target = block.first * (block.morphs ? 1 : layout::kTransformFloats);
    Bytes bytes(sizeof(layout::BlockHeader));
    for (const uint32_t channel : block.stored_channels)
        bytes.push_back(channel == kEmptyLane ? 0 : clip.steps[channel]);

    const size_t fine = append_moving_tracks(block, first_target, bytes);
    append_constant_tracks(block, first_target, bytes);
    if (groups > 0) append_segments(clip, index, bytes);
    const layout::BlockHeader header{.size = static_cast<uint32_t>(bytes.size()),
                                     .first = static_cast<uint16_t>(block.first),
                                     .groups = static_cast<uint8_t>(groups),
                                     .rotations = static_cast<uint8_t>(block.rotations.size()),
                                     .fine_rotations = static_cast<uint8_t>(fine),
                                     .scalars = static_cast<uint8_t>(block.scalars.size()),
                                     .constant_rotations = static_cast<uint8_t>(block.constant_rotations.size()),
                                     .constant_scalars = static_cast<uint8_t>(block.constant_scalars.size())};
    std::memcpy(bytes.data(), &header, sizeof(header));
    return bytes;
}

void append_keyed_tracks(std::span<const Track> tracks, Bytes& bytes) {
    std::vector<std::pair<layout::KeyedTrack, const Track*>> sorted;
    for (const Track& track : tracks) {
        sorted.push_back({{static_cast<uint16_t>(track.target), static_cast<uint8_t>(track.property),
                           static_cast<uint8_t>(track.interpolation), static_cast<uint32_t>(track.times.size())},
                          &track});
    }
    std::ranges::sort(sorted, {}, [](const auto& each) { return layout::keyed_order(each.first); });
    append_as<uint32_t>(bytes, sorted.size());
    Bytes keys;
    for (auto& [record, track] : sorted) {
        record.offset = static_cast<uint32_t>(sizeof(uint32_t) + sorted.size() * sizeof(record) + keys.size());
        append_as<layout::KeyedTrack>(bytes, record);
        for (const double time : track->times) append_as<double>(keys, time + 0.0);
        for (const double value : track->values) append_as<float>(keys, narrow(value));
    }
    bytes.insert(bytes.end(), keys.begin(), keys.end());
}

}  // namespace

PackedSegment pack_segment(std::span<const ClipBlock> blocks, const QuantisedSegment& segment) {
    PackedSegment packed;
    size_t group = 0;
    for (const ClipBlock& block : blocks) {
        packed.push_back(pack_groups(segment, block.stored_channels, group));
        group += block.stored_channels.size() / layout::kGroupChannels;
    }
    return packed;
}

Bytes encode_clip(const QuantisedClip& clip) {
    layout::ClipHeader header = clip.header;
    header.header_size = sizeof(header);
    header.joint_blocks = header.morph_blocks = 0;
    Bytes bytes(sizeof(header));
    for (const double time : clip.times) {
        if (header.time_bytes == 4) append_as<float>(bytes, time);
        if (header.time_bytes == 8) append_as<double>(bytes, time);
    }
    if (header.flags & layout::kClipKeyed) append_keyed_tracks(clip.keyed, bytes);
    for (size_t block = 0; block < clip.blocks.size(); ++block) {
        const Bytes encoded = encode_block(clip, block);
        bytes.insert(bytes.end(), encoded.begin(), encoded.end());
        ++(clip.blocks[block].morphs ? header.morph_blocks : header.joint_blocks);
    }
    std::memcpy(bytes.data(), &header, sizeof(header));
    return bytes;
}

}  // namespace rigbake
