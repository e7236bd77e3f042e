// From a segment's rows of coefficients to the values of its channels at two neighbouring frames.

inline constexpr uint32_t kMaxRowPairs = layout::kMaxSegmentFrames / 2;

/// The weights of each pair of rows, at the two frames.
struct RowWeights {
    I8 first[kMaxRowPairs], second[kMaxRowPairs];
};

/// Each channel at the two frames.
struct alignas(32) ChannelValues {
    float pairs[256][2];
};

/// Widths are read forwards from the start of a segment and rows backwards from its end, so no read waits for another.
struct SegmentReader {
    const uint8_t* widths;
    const uint8_t* rows;
};

RBK_INLINE void spread_weights(const ClipMoment& moment, RowWeights& weights) {
    RBK_UNROLL
    for (size_t pair = 0; pair < kMaxRowPairs; ++pair) {
        weights.first[pair] = splat_int(read_unaligned<int32_t>(moment.weights + 2 * pair));
        weights.second[pair] =
            splat_int(read_unaligned<int32_t>(moment.weights + layout::kMaxSegmentFrames + 2 * pair));
    }
}

RBK_INLINE I8 next_row(SegmentReader& reader, size_t width, const RowUnpacking& unpacking) {
    reader.rows -= width;
    return shift_left_by(shuffle_bytes(load_int_repeated(reader.rows), load_int(unpacking.bytes)), unpacking.up);
}

// The sums are exact: 15-bit numbers times a row of an orthonormal basis in 14 bits cannot pass 31 bits.
RBK_INLINE void sum_rows(SegmentReader& reader, size_t pairs, const RowWeights& weights, F8& first, F8& second) {
    I8 first_sum = splat_int(0), second_sum = splat_int(0);
    RBK_UNROLL
    for (size_t pair = 0; pair < kMaxRowPairs; ++pair) {
        if (pair == pairs) break;
        const size_t both = reader.widths[pair], even_width = both & 15, odd_width = both >> 4;
        const RowUnpacking &even = kRowUnpackings.by_width[even_width], &odd = kRowUnpackings.by_width[odd_width];
        const I8 low = shift_right_by(next_row(reader, even_width, even), even.to_low);
        const I8 coefficients = join_pairs(low, shift_right_by(next_row(reader, odd_width, odd), odd.to_high));
        first_sum = first_sum + dot_pairs(coefficients, weights.first[pair]);
        second_sum = second_sum + dot_pairs(coefficients, weights.second[pair]);
    }
    reader.widths += pairs;
    first = to_float(first_sum), second = to_float(second_sum);
}

RBK_INLINE void decode_group(SegmentReader& reader, const RowWeights& weights, F8 steps, float* pairs) {
    F8 first, second;
    const uint32_t opening = *reader.widths++;
    sum_rows(reader, opening & layout::kPairCountMask, weights, first, second);
    if (opening & layout::kHasUpperRows) [[unlikely]] {
        F8 upper_first, upper_second;
        sum_rows(reader, *reader.widths++, weights, upper_first, upper_second);
        first = first + upper_first * splat(layout::kUpperRowUnit);
        second = second + upper_second * splat(layout::kUpperRowUnit);
    }
    first = first * steps, second = second * steps;
    store_halves(pairs, pairs + 8, interleave_low(first, second));
    store_halves(pairs + 4, pairs + 12, interleave_high(first, second));
}

inline void skip_group(SegmentReader& reader) {
    for (bool more = true; more;) {
        const uint32_t opening = *reader.widths++;
        for (uint32_t pair = 0; pair < (opening & layout::kPairCountMask); ++pair, ++reader.widths) {
            reader.rows -= (*reader.widths & 15) + (*reader.widths >> 4);
        }
        more = opening & layout::kHasUpperRows;
    }
}

/// Decodes the groups whose bits are set in `wanted`, or with `kAll` every one.
template <bool kAll>
RBK_INLINE void decode_channels(const uint8_t* block, const layout::BlockHeader& header,
                                const layout::BlockArrays& arrays, uint32_t segment, const RowWeights& weights,
                                uint32_t wanted, ChannelValues& values) {
    values.pairs[layout::kZeroChannel][0] = values.pairs[layout::kZeroChannel][1] = 0;
    if (header.groups == 0) return;
    const uint8_t* offsets = block + arrays.segment_offsets;
    SegmentReader reader{block + layout::segment_offset(offsets, header.size, segment),
                         block + layout::segment_offset(offsets, header.size, size_t{segment} + 1)};
    const I8 multiplier = splat_int((layout::kStepBias + *reader.widths++) << layout::kStepShift);
    for (size_t group = 0; group < header.groups && (kAll || wanted >> group); ++group) {
        if (kAll || wanted >> group & 1) {
            const I8 codes = load_u8(block + layout::BlockArrays::steps + layout::kGroupChannels * group);
            const F8 steps = as_float(shift_left<layout::kStepShift + 2>(codes) + multiplier);
            decode_group(reader, weights, steps,
                         reinterpret_cast<float*>(&values) + 2 * layout::kGroupChannels * group);
        } else {
            skip_group(reader);
        }
    }
}
