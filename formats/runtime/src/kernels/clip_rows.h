// From a segment's rows of coefficients to the values of its channels at two neighbouring frames.

inline constexpr uint32_t kMaxRowPairs = layout::kMaxSegmentFrames / 2;
inline constexpr int kSegmentLines = 12;  // cache lines in a typical segment
inline constexpr float kRowUnits[] = {1, layout::kUpperRowUnit};

/// What the top four bits of a group's opening byte add to the bits of its steps.
inline constexpr struct BoostBits {
    constexpr BoostBits() {
        for (int32_t i = 0; i < 16; ++i) bits[i] = 2 * (i & layout::kMaxBoost) << layout::kStepShift;
    }
    int32_t bits[16] = {};
} kBoosts;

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

RBK_INLINE I8 next_row(SegmentReader& reader, const RowUnpacking& row, const uint32_t* down) {
    reader.rows -= row.width;
    const I8 placed = shuffle_bytes(load_int_repeated(reader.rows), load_int(row.bytes));
    return shift_right_by(shift_left_by(placed, row.up, row.up_factors), down);
}

// The sums are exact: 15-bit numbers times a row of an orthonormal basis in 14 bits cannot pass 31 bits.
RBK_INLINE void sum_rows(SegmentReader& reader, size_t pairs, const RowWeights& weights, F8& first, F8& second) {
    I8 first_sum = splat_int(0), second_sum = splat_int(0);
    RBK_UNROLL
    for (size_t pair = 0; pair < kMaxRowPairs; ++pair) {
        if (pair == pairs) break;
        const RowUnpacking &even = *kRowPairs.even[reader.widths[pair]], &odd = *kRowPairs.odd[reader.widths[pair]];
        const I8 low = next_row(reader, even, even.to_low);
        const I8 coefficients = join_pairs(low, next_row(reader, odd, odd.to_high));
        first_sum = first_sum + dot_pairs(coefficients, weights.first[pair]);
        second_sum = second_sum + dot_pairs(coefficients, weights.second[pair]);
    }
    reader.widths += pairs;
    first = to_float(first_sum), second = to_float(second_sum);
}

RBK_INLINE void store_channels(float* pairs, F8 first, F8 second) {
    store_halves(pairs, pairs + 8, interleave_low(first, second));
    store_halves(pairs + 4, pairs + 12, interleave_high(first, second));
}

// Few groups have upper rows. Keeping them out of line leaves the registers to the rest.
RBK_NOINLINE SegmentReader decode_wide_group(SegmentReader reader, const RowWeights& weights, const float* steps,
                                             float* pairs) {
    F8 first = zero(), second = zero();
    for (const float unit : kRowUnits) {
        F8 first_part, second_part;
        sum_rows(reader, *reader.widths++ & layout::kPairCountMask, weights, first_part, second_part);
        first = first + first_part * splat(unit), second = second + second_part * splat(unit);
    }
    store_channels(pairs, first * load(steps), second * load(steps));
    return reader;
}

RBK_INLINE void decode_group(SegmentReader& reader, const RowWeights& weights, I8 step_bits, float* pairs) {
    const size_t opening = *reader.widths;
    const F8 steps = as_float(step_bits + splat_int(kBoosts.bits[opening >> layout::kBoostShift]));
    if (opening >= layout::kHasUpperRows) [[unlikely]] {
        float stored_steps[8];
        store(stored_steps, steps);
        reader = decode_wide_group(reader, weights, stored_steps, pairs);
        return;
    }
    F8 first, second;
    ++reader.widths;
    sum_rows(reader, opening & layout::kPairCountMask, weights, first, second);
    store_channels(pairs, first * steps, second * steps);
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
RBK_NOINLINE void decode_channels(const uint8_t* block, const uint8_t* offsets, uint32_t segment,
                                  const RowWeights& weights, uint32_t wanted, ChannelValues& values) {
    const auto header = read_unaligned<layout::BlockHeader>(block);
    values.pairs[layout::kZeroChannel][0] = values.pairs[layout::kZeroChannel][1] = 0;
    if (header.groups == 0) return;
    SegmentReader reader{block + layout::segment_offset(offsets, header.size, segment),
                         block + layout::segment_offset(offsets, header.size, size_t{segment} + 1)};
    if (kAll) prefetch<-kSegmentLines>(reader.rows);
    const I8 multiplier = splat_int((layout::kStepBias + *reader.widths++) << layout::kStepShift);
    const size_t channels = size_t{layout::kGroupChannels} * header.groups;
    for (size_t first = 0; first < channels && (kAll || wanted); first += layout::kGroupChannels, wanted >>= 1) {
        if (kAll || wanted & 1) {
            const I8 codes = load_u8(block + layout::BlockArrays::steps + first);
            decode_group(reader, weights, shift_left<layout::kStepShift + 2>(codes) + multiplier,
                         reinterpret_cast<float*>(&values) + 2 * first);
        } else {
            skip_group(reader);
        }
    }
}
