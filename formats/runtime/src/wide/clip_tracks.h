// Applies a clip's blocks to a whole pose, two batches of rotations at a time.

/// Two batches of planes that follow one another. The second may be empty.
struct TwoBatches {
    RBK_INLINE TwoBatches(const uint8_t* planes, size_t left, size_t bytes_each)
        : count(lesser(left, kLanes)),
          width(lesser(left, layout::kBatchRotations)),
          next_width(count - width),
          first(planes),
          next(planes + bytes_each * width) {}

    /// Lanes from `count` on hold bytes of no meaning.
    RBK_INLINE __m128i plane(size_t index) const {
        return _mm_set_epi64x(read_unaligned<int64_t>(next + index * next_width),
                              read_unaligned<int64_t>(first + index * width));
    }
    /// The same for 16-bit numbers, which take two planes.
    RBK_INLINE __m256i double_plane(size_t index) const {
        return _mm256_loadu2_m128i(reinterpret_cast<const __m128i*>(next + index * next_width),
                                   reinterpret_cast<const __m128i*>(first + index * width));
    }

    size_t count, width, next_width;
    const uint8_t *first, *next;
};

template <class Targets>
RBK_INLINE void scatter_rotations(Rotations r, const TwoBatches& batches, Targets out) {
    transpose(r.x, r.y, r.z, r.w);
    const Lanes by_joint[4] = {r.x, r.y, r.z, r.w};
    RBK_UNROLL
    for (size_t i = 0; i < kLanes; ++i) {
        if (i == batches.count) break;
        const size_t target = size_t{i < 8 ? batches.first[i] : batches.next[i - 8]} * layout::kTransformFloats;
        if (!out.has(target)) [[unlikely]]
            continue;
        const __m512 four = by_joint[i % 4].v;
        _mm_storeu_ps(out.at(target), i < 4    ? _mm512_castps512_ps128(four)
                                      : i < 8  ? _mm512_extractf32x4_ps(four, 1)
                                      : i < 12 ? _mm512_extractf32x4_ps(four, 2)
                                               : _mm512_extractf32x4_ps(four, 3));
    }
}

// Each lane starts as the number of its channel, and is replaced when the run of 32 that holds that comes by.
RBK_INLINE void gather_channels(const ChannelValues& values, size_t channels, const TwoBatches& batches, Points& from,
                                Points& to) {
    __m512i runs[3];
    __m512 first[3], second[3];
    RBK_UNROLL
    for (size_t axis = 0; axis < 3; ++axis) {
        const __m512i wanted = _mm512_cvtepu8_epi32(batches.plane(layout::kChannelPlanes + axis));
        const __mmask16 moves =
            _mm512_mask_cmpneq_epi32_mask(first_lanes(batches.count), wanted, _mm512_set1_epi32(layout::kZeroChannel));
        runs[axis] = _mm512_mask_andnot_epi32(_mm512_set1_epi32(-1), moves, _mm512_set1_epi32(31), wanted);
        first[axis] = second[axis] = _mm512_castsi512_ps(_mm512_maskz_mov_epi32(moves, wanted));
    }
    for (size_t start = 0; start < channels; start += 2 * kLanes) {
        const __m512 a = load(values.first + start).v, b = load(values.first + start + kLanes).v;
        const __m512 c = load(values.second + start).v, d = load(values.second + start + kLanes).v;
        RBK_UNROLL
        for (size_t axis = 0; axis < 3; ++axis) {
            const __mmask16 here = _mm512_cmpeq_epi32_mask(runs[axis], _mm512_set1_epi32(static_cast<int>(start)));
            first[axis] = _mm512_mask2_permutex2var_ps(a, _mm512_castps_si512(first[axis]), here, b);
            second[axis] = _mm512_mask2_permutex2var_ps(c, _mm512_castps_si512(second[axis]), here, d);
        }
    }
    from = {{first[0]}, {first[1]}, {first[2]}}, to = {{second[0]}, {second[1]}, {second[2]}};
}

template <class Targets>
RBK_INLINE void write_moving_rotations(const uint8_t* planes, const layout::BlockHeader& header,
                                       const ChannelValues& values, float fraction, Targets out) {
    const SlerpPair slerp = slerp_pair(fraction);
    const uint8_t* fine_planes = planes + layout::kRotationPlanes * header.rotations;
    // In two passes, since one would be too long a chain for the CPU to overlap with the next.
    Rotations turns[256 / kLanes];
    for (size_t done = 0; done < header.rotations; done += kLanes) {
        const TwoBatches batches(planes + layout::kRotationPlanes * done, header.rotations - done,
                                 layout::kRotationPlanes);
        Points from, to;
        gather_channels(values, size_t{layout::kGroupChannels} * header.groups, batches, from, to);
        turns[done / kLanes] = half_slerp(from, to, slerp);
    }
    for (size_t done = 0; done < header.rotations; done += kLanes) {
        const TwoBatches batches(planes + layout::kRotationPlanes * done, header.rotations - done,
                                 layout::kRotationPlanes);
        Lanes n[layout::kAxisNumbers];
        RBK_UNROLL
        for (size_t i = 0; i < layout::kAxisNumbers; ++i)
            n[i] = to_float(_mm512_cvtepi8_epi32(batches.plane(layout::kAxisPlanes + i)));
        if (done < header.fine_rotations) {
            const TwoBatches fine(fine_planes + layout::kAxisNumbers * done, header.fine_rotations - done,
                                  layout::kAxisNumbers);
            const Lanes unit = select(first_lanes(fine.count), splat(0x1p-8f), zero());
            RBK_UNROLL
            for (size_t i = 0; i < layout::kAxisNumbers; ++i)
                n[i] = n[i] + to_float(_mm512_cvtepi8_epi32(fine.plane(i))) * unit;
        }
        scatter_rotations(between_axes(n, turns[done / kLanes]), batches, out);
    }
}

template <class Targets>
RBK_INLINE void write_constant_rotations(const uint8_t* planes, size_t count, Targets out) {
    for (size_t done = 0; done < count; done += kLanes) {
        const TwoBatches batches(planes + layout::kConstantRotationBytes * done, count - done,
                                 layout::kConstantRotationBytes);
        Lanes p[3];
        RBK_UNROLL
        for (size_t i = 0; i < 3; ++i) {
            const __m512i high = _mm512_cvtepi16_epi32(batches.double_plane(layout::kHighPlanes + 2 * i));
            p[i] = to_float(_mm512_add_epi32(_mm512_slli_epi32(high, 8),
                                             _mm512_cvtepu8_epi32(batches.plane(layout::kLowPlanes + i))));
        }
        scatter_rotations(constant_rotations({p[0], p[1], p[2]}), batches, out);
    }
}

RBK_INLINE void copy_floats(const float* from, size_t count, float* to) {
    constexpr size_t kRun = 4 * kLanes;
    if (count < kRun) {
        for (size_t i = 0; i < count; i += kLanes)
            store(to + i, load(from + i, first_lanes(count - i)), first_lanes(count - i));
        return;
    }
    const auto copy_run = [&](size_t start) {
        RBK_UNROLL
        for (size_t i = 0; i < kRun; i += kLanes) store(to + start + i, load(from + start + i));
    };
    for (size_t start = 0; start < count - kRun; start += kRun) copy_run(start);
    copy_run(count - kRun);
}

template <class Targets>
RBK_INLINE void apply_blocks(const uint8_t* block, uint32_t block_count, const ClipMoment& moment, size_t stride,
                             const float* rest, size_t count, Targets pose) {
    ChannelValues values;
    copy_floats(rest, count, pose.out);
    for (; block_count > 0; --block_count) {
        const auto header = read_unaligned<layout::BlockHeader>(block);
        const layout::BlockArrays arrays(header);
        const Targets targets = pose.from(header.first * stride);
        decode_channels(block, header, block + arrays.segment_offsets, moment, values);
        values.between[layout::kZeroChannel] = 0;
        write_constant_rotations(block + arrays.constant_rotations, header.constant_rotations, targets);
        write_scalars(block, arrays, targets, [&](uint8_t channel) { return values.between[channel]; });
        write_moving_rotations(block + arrays.rotations, header, values, moment.fraction, targets);
        block += header.size;
    }
}

void sample_blocks(const uint8_t* block, uint32_t block_count, const ClipMoment& moment, size_t stride,
                   const float* rest, size_t count, float* out) {
    apply_blocks(block, block_count, moment, stride, rest, count, OwnTargets{out});
}

void sample_bound_blocks(const uint8_t* block, uint32_t block_count, const ClipMoment& moment, size_t stride,
                         const float* rest, size_t count, float* out, const uint32_t* places) {
    apply_blocks(block, block_count, moment, stride, rest, count, BoundTargets{out, places});
}
