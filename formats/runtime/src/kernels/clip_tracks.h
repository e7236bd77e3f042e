// From channels to rotations, translations, scales and weights.

struct Rotations {
    F8 x, y, z, w;
};

// Slerp's weights sin(a t) / sin(t) are a power series in 1 - cos t (Eberly, "A fast and accurate algorithm for
// computing SLERP", 2011). Here the variable is the gap, (1 - cos t) / 2. Four terms reach float precision up to
// kShortGap, a turn of 43 degrees between frames, and kLongTerms reach it up to 180 degrees.
inline constexpr float kShortGap = 0.035f;
inline constexpr int kLongTerms = 20;

struct SlerpSeries {
    F8 terms[4];
};

RBK_INLINE F8 slerp_term_ratio(F8 share, float i) {
    return (splat(i * i) - share * share) * splat(2 / (i * (2 * i + 1)));
}

RBK_INLINE SlerpSeries slerp_series(F8 share) {
    const F8 first = share * slerp_term_ratio(share, 1), second = first * slerp_term_ratio(share, 2);
    return {{share, first, second, second * slerp_term_ratio(share, 3)}};
}

RBK_INLINE F8 short_slerp_weight(const SlerpSeries& series, F8 gap) {
    return series.terms[0] + gap * (series.terms[1] + gap * (series.terms[2] + gap * series.terms[3]));
}

RBK_INLINE F8 long_slerp_weight(F8 share, F8 gap) {
    F8 sum = splat(1);
    RBK_UNROLL
    for (int i = kLongTerms - 1; i > 0; --i)
        sum = splat(1) + slerp_term_ratio(share, static_cast<float>(i)) * gap * sum;
    return share * sum;
}

/// What every block needs to know about one time.
struct MomentLanes {
    RowWeights weights;
    SlerpSeries from, to;
};

RBK_INLINE void spread_moment(const ClipMoment& moment, MomentLanes& lanes) {
    spread_weights(moment, lanes.weights);
    lanes.from = slerp_series(splat(1 - moment.fraction));
    lanes.to = slerp_series(splat(moment.fraction));
}

RBK_INLINE void gather_channels(const ChannelValues& values, const uint8_t* channels, F8& first, F8& second) {
    const auto& v = values.pairs;
    const F8 a = load_pairs(v[channels[0]], v[channels[1]], v[channels[4]], v[channels[5]]);
    const F8 b = load_pairs(v[channels[2]], v[channels[3]], v[channels[6]], v[channels[7]]);
    first = shuffle<0, 2, 0, 2>(a, b), second = shuffle<1, 3, 1, 3>(a, b);
}

/// Half of slerp(r(p0), r(p1)) for eight rotations, whose channels for x, y and z are listed `stride` bytes apart.
RBK_INLINE Rotations interpolate_rotations(const ChannelValues& values, const uint8_t* channels, size_t stride,
                                           const MomentLanes& moment) {
    F8 x0, y0, z0, x1, y1, z1;
    gather_channels(values, channels, x0, x1);
    gather_channels(values, channels + stride, y0, y1);
    gather_channels(values, channels + 2 * stride, z0, z1);
    // r(p) / 2 is (h p, h - 1/2), with h = 1 / (1 + |p|^2).
    const F8 one = splat(1), dx = x1 - x0, dy = y1 - y0, dz = z1 - z0;
    const F8 h0 = one / ((x0 * x0 + y0 * y0) + (z0 * z0 + one)), h1 = one / ((x1 * x1 + y1 * y1) + (z1 * z1 + one));
    const F8 gap = (dx * dx + dy * dy + dz * dz) * h0 * h1;
    F8 from = short_slerp_weight(moment.from, gap), to = short_slerp_weight(moment.to, gap);
    if (const I8 is_long = gap > splat(kShortGap); lane_bits(is_long)) [[unlikely]] {
        from = select(is_long, long_slerp_weight(moment.from.terms[0], gap), from);
        to = select(is_long, long_slerp_weight(moment.to.terms[0], gap), to);
    }
    const F8 a = from * h0, b = to * h1;
    return {a * x0 + b * x1, a * y0 + b * y1, a * z0 + b * z1, (a + b) - (from + to) * splat(0.5f)};
}

/// A r B at unit length, for rotations `first` to `first + 7` of a block.
RBK_INLINE Rotations apply_axes(const uint8_t* block, const layout::BlockHeader& header,
                                const layout::BlockArrays& arrays, size_t first, Rotations r) {
    F8 n[layout::kAxisNumbers];
    RBK_UNROLL
    for (size_t i = 0; i < layout::kAxisNumbers; ++i)
        n[i] = to_float(load_i8(block + arrays.axes + first + i * header.rotations));
    if (first < header.fine_rotations) {
        constexpr int32_t kLanes[8] = {0, 1, 2, 3, 4, 5, 6, 7};
        const I8 is_fine = splat_int(static_cast<int32_t>(header.fine_rotations - first)) > load_int(kLanes);
        const F8 unit = keep(is_fine, splat(1.0f / 256));
        RBK_UNROLL
        for (size_t i = 0; i < layout::kAxisNumbers; ++i) {
            n[i] = n[i] + to_float(load_i8(block + arrays.fine_axes + first + i * header.fine_rotations)) * unit;
        }
    }
    const F8 ax = n[0], ay = n[1], az = n[2], aw = n[3], unit = splat(1.0f / layout::kAxisUnit);
    const F8 bx = n[4] * unit, by = n[5] * unit, bz = n[6] * unit;
    const F8 squares = ((ax * ax + ay * ay) + (az * az + aw * aw)) * ((bx * bx + by * by) + (bz * bz + splat(1)));
    const F8 scale = splat(2) / square_root(greater(squares, splat(1)));
    const F8 x = (r.x + r.w * bx) + (r.y * bz - r.z * by), y = (r.y + r.w * by) + (r.z * bx - r.x * bz);
    const F8 z = (r.z + r.w * bz) + (r.x * by - r.y * bx), w = (r.w - r.x * bx) - (r.y * by + r.z * bz);
    return {((aw * x + ax * w) + (ay * z - az * y)) * scale, ((aw * y + ay * w) + (az * x - ax * z)) * scale,
            ((aw * z + az * w) + (ax * y - ay * x)) * scale, ((aw * w - ax * x) - (ay * y + az * z)) * scale};
}

/// Lists the channels of `count` rotations for a whole batch of eight, the rest of which are zero.
RBK_INLINE void pad_channels(const uint8_t* channels, size_t stride, size_t count, uint64_t (&padded)[3]) {
    static_assert(layout::kZeroChannel == 0xFF);
    RBK_UNROLL
    for (size_t i = 0; i < 3; ++i)
        padded[i] = read_unaligned<uint64_t>(channels + i * stride) | ~uint64_t{0} << 8 * count;
}

/// Constant rotations `first` to `first + 7` of `count`.
RBK_INLINE Rotations constant_rotations(const uint8_t* array, size_t count, size_t first) {
    F8 p[3];
    RBK_UNROLL
    for (size_t i = 0; i < 3; ++i) {
        const I8 high = load_i16(array + count + 2 * (i * count + first)),
                 low = load_u8(array + (7 + i) * count + first);
        p[i] = to_float(shift_left<8>(high) + low) * splat(1.0f / layout::kConstantUnit);
    }
    const F8 scale = splat(2) / ((p[0] * p[0] + p[1] * p[1]) + (p[2] * p[2] + splat(1)));
    return {p[0] * scale, p[1] * scale, p[2] * scale, scale - splat(1)};
}

RBK_INLINE void scatter_rotations(Rotations r, const uint8_t* joints, size_t count, float* out) {
    transpose(r.x, r.y, r.z, r.w);
    const F8 by_joint[4] = {r.x, r.y, r.z, r.w};
    RBK_UNROLL
    for (size_t i = 0; i < 8; ++i) {
        if (i == count) break;
        float* rotation = out + size_t{joints[i]} * layout::kTransformFloats;
        i < 4 ? store_low(rotation, by_joint[i % 4]) : store_high(rotation, by_joint[i % 4]);
    }
}

RBK_INLINE float scalar_offset(const ChannelValues& values, uint8_t channel, float fraction) {
    const float* pair = values.pairs[channel];
    return pair[0] + (pair[1] - pair[0]) * fraction;
}

RBK_INLINE void copy_floats(const float* from, size_t count, float* to) {
    constexpr size_t kRun = 40;
    if (count < kRun) {
        for (size_t i = 0; i < count; ++i) static_cast<volatile float*>(to)[i] = from[i];  // never a call to memcpy
        return;
    }
    for (size_t done = 0; done < count; done += kRun) {
        const size_t start = lesser(done, count - kRun);
        RBK_UNROLL
        for (size_t i = 0; i < kRun; i += 8) store(to + start + i, load(from + start + i));
    }
}

RBK_INLINE void apply_constants(const uint8_t* block, const layout::BlockHeader& header,
                                const layout::BlockArrays& arrays, float* out) {
    const uint8_t* array = block + arrays.constant_rotations;
    for (size_t first = 0, count = header.constant_rotations; first < count; first += 8) {
        scatter_rotations(constant_rotations(array, count, first), array + first, count - first, out);
    }
    for (const uint8_t* record = block + arrays.constant_scalars; record < block + arrays.segment_offsets;
         record += 6) {
        out[read_unaligned<uint16_t>(record)] = read_unaligned<float>(record + 2);
    }
}

void sample_blocks(const uint8_t* block, uint32_t block_count, const ClipMoment& moment, size_t stride,
                   const float* rest, size_t count, float* out) {
    MomentLanes lanes;
    ChannelValues values;
    spread_moment(moment, lanes);
    copy_floats(rest, count, out);
    for (; block_count > 0; --block_count) {
        const auto header = read_unaligned<layout::BlockHeader>(block);
        const layout::BlockArrays arrays(header);
        float* targets = out + header.first * stride;
        decode_channels<true>(block, header, arrays, moment.segment, lanes.weights, 0, values);
        apply_constants(block, header, arrays, targets);
        for (size_t first = 0; first < header.rotations; first += 8) {
            const uint8_t* channels = block + arrays.rotation_channels + first;
            const size_t left = header.rotations - first;
            uint64_t padded[3];
            if (left < 8) pad_channels(channels, header.rotations, left, padded);
            const Rotations r =
                interpolate_rotations(values, left < 8 ? reinterpret_cast<const uint8_t*>(padded) : channels,
                                      left < 8 ? 8 : header.rotations, lanes);
            scatter_rotations(apply_axes(block, header, arrays, first, r), block + arrays.rotation_joints + first, left,
                              targets);
        }
        const float fraction = moment.fraction;
        for (const uint8_t* record = block + arrays.scalars; record < block + arrays.constant_rotations; record += 3) {
            targets[read_unaligned<uint16_t>(record)] += scalar_offset(values, record[2], fraction);
        }
        block += header.size;
    }
}

/// The last place of `joint` in a list, or `count`.
inline size_t find_block_joint(const uint8_t* joints, size_t count, uint32_t joint) {
    size_t found = count;
    for (size_t i = 0; i < count; ++i) found = joints[i] == joint ? i : found;
    return found;
}

void sample_block_joint(const uint8_t* block, const ClipMoment& moment, uint32_t joint, float* out) {
    const auto header = read_unaligned<layout::BlockHeader>(block);
    const layout::BlockArrays arrays(header);
    const uint32_t base = joint * layout::kTransformFloats;
    const uint8_t *scalars = block + arrays.scalars, *constants = block + arrays.constant_rotations, only = 0;

    if (const size_t at = find_block_joint(constants, header.constant_rotations, joint);
        at < header.constant_rotations) {
        scatter_rotations(constant_rotations(constants, header.constant_rotations, at), &only, 1, out);
    }
    for (const uint8_t* record = block + arrays.constant_scalars; record < block + arrays.segment_offsets;
         record += 6) {
        const uint32_t target = read_unaligned<uint16_t>(record) - base;
        if (target < layout::kTransformFloats) out[target] = read_unaligned<float>(record + 2);
    }

    const size_t rotation = find_block_joint(block + arrays.rotation_joints, header.rotations, joint);
    uint64_t channels[3] = {};
    uint32_t wanted = 0;
    if (rotation < header.rotations) {
        pad_channels(block + arrays.rotation_channels + rotation, header.rotations, 1, channels);
        for (const uint64_t channel : channels) wanted |= 1u << (channel & 0xFF) / layout::kGroupChannels;
    }
    for (const uint8_t* record = scalars; record < constants; record += 3) {
        if (read_unaligned<uint16_t>(record) - base < layout::kTransformFloats)
            wanted |= 1u << record[2] / layout::kGroupChannels;
    }
    if (wanted == 0) return;

    MomentLanes lanes;
    ChannelValues values;
    spread_moment(moment, lanes);
    decode_channels<false>(block, header, arrays, moment.segment, lanes.weights, wanted, values);
    if (rotation < header.rotations) {
        const Rotations r = interpolate_rotations(values, reinterpret_cast<const uint8_t*>(channels), 8, lanes);
        scatter_rotations(apply_axes(block, header, arrays, rotation, r), &only, 1, out);
    }
    for (const uint8_t* record = scalars; record < constants; record += 3) {
        const uint32_t target = read_unaligned<uint16_t>(record) - base;
        if (target < layout::kTransformFloats) out[target] += scalar_offset(values, record[2], moment.fraction);
    }
}
