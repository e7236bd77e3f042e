// From a segment's rows to the values of its channels, a quad of four rows at a time. A quad is one vector of 16-bit
// coefficients: each half holds a pair of rows, interleaved.

inline constexpr size_t kQuads = layout::kMaxSegmentFrames / 4;
inline constexpr int kSegmentLines = 12;  // cache lines in a typical segment

/// The weights of each quad, at the two frames.
struct RowWeights {
    __m512i first[kQuads], second[kQuads];
};

/// Each channel at the two frames, and between them.
struct alignas(64) ChannelValues {
    float first[256], second[256], between[256];
};

struct SegmentReader {
    const uint8_t* widths;
    const uint8_t* rows;
};

/// A group at the two frames. The halves of each are still to be added.
struct RowSums {
    __m512i first, second;
};

RBK_INLINE RowWeights spread_weights(const ClipMoment& moment) {
    static constexpr Pattern<int32_t> kHalves([](int i) { return i / 8; });
    const __m512i both = _mm512_loadu_si512(moment.weights);
    RowWeights weights;
    RBK_UNROLL
    for (int quad = 0; quad < static_cast<int>(kQuads); ++quad) {
        weights.first[quad] =
            _mm512_permutexvar_epi32(_mm512_add_epi32(load(kHalves), _mm512_set1_epi32(2 * quad)), both);
        weights.second[quad] =
            _mm512_permutexvar_epi32(_mm512_add_epi32(load(kHalves), _mm512_set1_epi32(2 * quad + 8)), both);
    }
    return weights;
}

/// Bytes 0 to 15 are the rows' widths, and 16 to 31 how many bytes before the end of its quad each row starts.
RBK_INLINE __m512i measure_rows(uint64_t widths) {
    static constexpr Pattern<uint8_t> kNibbles([](int i) { return i % 16 * 4; });
    static constexpr Pattern<int32_t> kRunningSums([](int i) { return i < 4 ? 1 : 0x01010101; });
    const __m512i spread =
        _mm512_multishift_epi64_epi8(load(kNibbles), _mm512_set1_epi64(static_cast<int64_t>(widths)));
    return _mm512_mullo_epi32(_mm512_and_si512(spread, _mm512_set1_epi8(15)), load(kRunningSums));
}

// The quad ends at `end`, and `measures` counts its rows' starts from one byte past that. The 65 bytes before `end` are
// read: even the first row has more than that in front of it, in the headers of its clip, block and segment.
RBK_INLINE __m512i unpack_quad(__m512i measures, size_t quad, const uint8_t* end) {
    static constexpr Pattern<uint8_t> kOwnRow([](int i) { return i / 32 * 2 + i / 2 % 2 + i % 2 * 16; });
    static constexpr Pattern<int8_t> kToTopBit([](int i) { return i % 2 ? -8 : i / 4 % 8 + 1; });
    const __m512i own = _mm512_permutexvar_epi8(
        _mm512_add_epi8(load(kOwnRow), _mm512_set1_epi8(static_cast<char>(4 * quad))), measures);
    // The bit at which each number ends, which is below 0 and so wraps round. The 16 bits under it straddle two words.
    const __m512i top = _mm512_maddubs_epi16(own, load(kToTopBit)), word = _mm512_srli_epi16(top, 4);
    const __m512i placed = _mm512_shrdv_epi16(_mm512_permutexvar_epi16(word, _mm512_loadu_si512(end - 65)),
                                              _mm512_permutexvar_epi16(word, _mm512_loadu_si512(end - 63)), top);
    const __m512i spare_bits = _mm512_subs_epu8(_mm512_set1_epi16(16), own);
    return _mm512_maskz_srav_epi16(_mm512_test_epi16_mask(own, _mm512_set1_epi16(15)), placed, spare_bits);
}

/// Reads one list of rows, with the byte that opens it.
RBK_INLINE RowSums sum_rows(SegmentReader& reader, const RowWeights& weights) {
    static constexpr Pattern<uint8_t> kOneMore([](int i) { return i / 16; });
    const size_t pairs = *reader.widths & layout::kPairCountMask;
    const __m512i measured = measure_rows(_bzhi_u64(read_unaligned<uint64_t>(reader.widths + 1), 8 * pairs));
    reader.widths += 1 + pairs;
    alignas(32) uint8_t stored[32];
    _mm256_store_si256(reinterpret_cast<__m256i*>(stored), _mm512_castsi512_si256(measured));
    // Each quad's last row starts where the quad does. A load takes fewer instructions than an extraction.
    const volatile uint8_t* quad_bytes = stored + 16 + 3;
    const __m512i measures = _mm512_add_epi8(measured, load(kOneMore));
    __m512i numbers = unpack_quad(measures, 0, reader.rows);
    RowSums sums{_mm512_madd_epi16(numbers, weights.first[0]), _mm512_madd_epi16(numbers, weights.second[0])};
    reader.rows -= quad_bytes[0];
    RBK_UNROLL
    for (size_t quad = 1; quad < kQuads; ++quad) {
        if (pairs <= 2 * quad) break;
        numbers = unpack_quad(measures, quad, reader.rows);
        sums.first = _mm512_dpwssd_epi32(sums.first, numbers, weights.first[quad]);
        sums.second = _mm512_dpwssd_epi32(sums.second, numbers, weights.second[quad]);
        reader.rows -= quad_bytes[4 * quad];
    }
    return sums;
}

/// The channels of two groups, from their sums at one frame.
RBK_INLINE Lanes join_groups(__m512i a, __m512i b) {
    return to_float(_mm512_add_epi32(_mm512_mask_blend_epi32(0xFF00, a, b), _mm512_shuffle_i32x4(a, b, 0x4E)));
}

RBK_INLINE void decode_channels(const uint8_t* block, const layout::BlockHeader& header, const uint8_t* offsets,
                                const ClipMoment& moment, ChannelValues& values) {
    if (header.groups == 0) return;
    SegmentReader reader{block + layout::segment_offset(offsets, header.size, moment.segment),
                         block + layout::segment_offset(offsets, header.size, size_t{moment.segment} + 1)};
    prefetch<-kSegmentLines>(reader.rows);
    const RowWeights weights = spread_weights(moment);
    const __m512i multiplier = _mm512_set1_epi32((layout::kStepBias + *reader.widths++) << layout::kStepShift);
    const size_t channels = size_t{layout::kGroupChannels} * header.groups;
    for (size_t start = 0; start < channels; start += kLanes) {
        RowSums lower[2] = {}, upper[2] = {};
        int32_t openings[2] = {};
        RBK_UNROLL
        for (size_t i = 0; i < 2; ++i) {
            if (i == 1 && start + layout::kGroupChannels == channels) break;
            openings[i] = *reader.widths;
            lower[i] = sum_rows(reader, weights);
            if (openings[i] & layout::kHasUpperRows) [[unlikely]]
                upper[i] = sum_rows(reader, weights);
        }
        Lanes first = join_groups(lower[0].first, lower[1].first),
              second = join_groups(lower[0].second, lower[1].second);
        if ((openings[0] | openings[1]) & layout::kHasUpperRows) [[unlikely]] {
            first = first + join_groups(upper[0].first, upper[1].first) * splat(layout::kUpperRowUnit);
            second = second + join_groups(upper[0].second, upper[1].second) * splat(layout::kUpperRowUnit);
        }
        const auto boost = [](int32_t opening) {
            return 2 * (opening >> layout::kBoostShift & layout::kMaxBoost) << layout::kStepShift;
        };
        const __m512i boosts =
            _mm512_mask_set1_epi32(_mm512_set1_epi32(boost(openings[0])), 0xFF00, boost(openings[1]));
        const __m512i codes = _mm512_cvtepu8_epi32(
            _mm_loadu_si128(reinterpret_cast<const __m128i*>(block + layout::BlockArrays::steps + start)));
        const Lanes steps{_mm512_castsi512_ps(
            _mm512_add_epi32(_mm512_slli_epi32(codes, layout::kStepShift + 2), _mm512_add_epi32(multiplier, boosts)))};
        first = first * steps, second = second * steps;
        store(values.first + start, first);
        store(values.second + start, second);
        store(values.between + start, first + (second - first) * splat(moment.fraction));
    }
}
