// From channels and constants to rotations, a batch of eight at a time.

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

/// The series for the earlier frame's weight and for the later one's.
struct SlerpPair {
    SlerpSeries from, to;
};

RBK_INLINE SlerpPair slerp_pair(float fraction) {
    return {slerp_series(splat(1 - fraction)), slerp_series(splat(fraction))};
}

RBK_INLINE void gather_channels(const ChannelValues& values, const uint8_t* channels, F8& first, F8& second) {
    const auto& v = values.pairs;
    const F8 a = load_pairs(v[channels[0]], v[channels[1]], v[channels[4]], v[channels[5]]);
    const F8 b = load_pairs(v[channels[2]], v[channels[3]], v[channels[6]], v[channels[7]]);
    first = shuffle<0, 2, 0, 2>(a, b), second = shuffle<1, 3, 1, 3>(a, b);
}

/// Half of slerp(r(p0), r(p1)) for eight rotations, whose channels for x, y and z are listed `stride` bytes apart.
RBK_INLINE Rotations interpolate_rotations(const ChannelValues& values, const uint8_t* channels, size_t stride,
                                           const SlerpPair& slerp) {
    F8 x0, y0, z0, x1, y1, z1;
    gather_channels(values, channels, x0, x1);
    gather_channels(values, channels + stride, y0, y1);
    gather_channels(values, channels + 2 * stride, z0, z1);
    // r(p) / 2 is (h p, h - 1/2), with h = 1 / (1 + |p|^2).
    const F8 one = splat(1), dx = x1 - x0, dy = y1 - y0, dz = z1 - z0;
    const F8 h0 = one / ((x0 * x0 + y0 * y0) + (z0 * z0 + one)), h1 = one / ((x1 * x1 + y1 * y1) + (z1 * z1 + one));
    const F8 gap = (dx * dx + dy * dy + dz * dz) * h0 * h1;
    F8 from = short_slerp_weight(slerp.from, gap), to = short_slerp_weight(slerp.to, gap);
    if (const I8 is_long = gap > splat(kShortGap); lane_bits(is_long)) [[unlikely]] {
        from = select(is_long, long_slerp_weight(slerp.from.terms[0], gap), from);
        to = select(is_long, long_slerp_weight(slerp.to.terms[0], gap), to);
    }
    const F8 a = from * h0, b = to * h1;
    return {a * x0 + b * x1, a * y0 + b * y1, a * z0 + b * z1, (a + b) - (from + to) * splat(0.5f)};
}

/// Where the numbers of up to eight moving rotations lie.
struct RotationBatch {
    const uint8_t* planes;
    size_t width;  ///< The bytes from one plane to the next.
    size_t count;
    const uint8_t* fine_planes;
    size_t fine_width;
    size_t fine_count;
};

// Eight of these from the right place leave out the lanes that have no fine axes.
inline constexpr float kFineUnits[16] = {0x1p-8f, 0x1p-8f, 0x1p-8f, 0x1p-8f, 0x1p-8f, 0x1p-8f, 0x1p-8f, 0x1p-8f};

/// A r B at unit length.
RBK_INLINE Rotations apply_axes(const RotationBatch& batch, Rotations r) {
    F8 n[layout::kAxisNumbers];
    RBK_UNROLL
    for (size_t i = 0; i < layout::kAxisNumbers; ++i)
        n[i] = to_float(load_i8(batch.planes + (layout::kAxisPlanes + i) * batch.width));
    if (batch.fine_count > 0) {
        const F8 unit = load(kFineUnits + 8 - batch.fine_count);
        const uint8_t* plane = batch.fine_planes;
        RBK_UNROLL
        for (size_t i = 0; i < layout::kAxisNumbers; ++i, plane += batch.fine_width)
            n[i] = n[i] + to_float(load_i8(plane)) * unit;
    }
    const F8 ax = n[0], ay = n[1], az = n[2], aw = n[3], unit = splat(1.0f / layout::kAxisUnit);
    const F8 bx = n[4] * unit, by = n[5] * unit, bz = n[6] * unit;
    const F8 x = (r.x + r.w * bx) + (r.y * bz - r.z * by), y = (r.y + r.w * by) + (r.z * bx - r.x * bz);
    const F8 z = (r.z + r.w * bz) + (r.x * by - r.y * bx), w = (r.w - r.x * bx) - (r.y * by + r.z * bz);
    const Rotations q{(aw * x + ax * w) + (ay * z - az * y), (aw * y + ay * w) + (az * x - ax * z),
                      (aw * z + az * w) + (ax * y - ay * x), (aw * w - ax * x) - (ay * y + az * z)};
    // Measured last, since a length that is off by a rounding moves a limb as much as an angle that is.
    const F8 length = square_root(greater((q.x * q.x + q.y * q.y) + (q.z * q.z + q.w * q.w), splat(0.125f)));
    const F8 scale = splat(1) / length;
    return {q.x * scale, q.y * scale, q.z * scale, q.w * scale};
}

/// Where the targets of a block lie: in the order of the clip's own file, or wherever a binding leads them.
struct OwnTargets {
    float* out;

    RBK_INLINE OwnTargets from(size_t first) const { return {out + first}; }
    RBK_INLINE static bool has(size_t /*target*/) { return true; }
    RBK_INLINE float* at(size_t target) const { return out + target; }
};
struct BoundTargets {
    float* out;
    const uint32_t* places;

    RBK_INLINE BoundTargets from(size_t first) const { return {out, places + first}; }
    RBK_INLINE bool has(size_t target) const { return places[target] != RBK_NONE; }
    RBK_INLINE float* at(size_t target) const { return out + places[target]; }
};

template <class Targets>
RBK_INLINE void scatter_rotations(Rotations r, const uint8_t* joints, size_t count, Targets out) {
    transpose(r.x, r.y, r.z, r.w);
    const F8 by_joint[4] = {r.x, r.y, r.z, r.w};
    RBK_UNROLL
    for (size_t i = 0; i < 8; ++i) {
        if (i == count) break;
        const size_t target = size_t{joints[i]} * layout::kTransformFloats;
        if (!out.has(target)) [[unlikely]]
            continue;
        float* rotation = out.at(target);
        i < 4 ? store_low(rotation, by_joint[i % 4]) : store_high(rotation, by_joint[i % 4]);
    }
}

RBK_INLINE Rotations decode_rotations(const RotationBatch& batch, const ChannelValues& values, const SlerpPair& slerp) {
    const uint8_t* channels = batch.planes + layout::kChannelPlanes * batch.width;
    if (batch.count == layout::kBatchRotations)
        return apply_axes(batch, interpolate_rotations(values, channels, batch.width, slerp));
    // The spare lanes read the zero channel.
    static_assert(layout::kZeroChannel == 0xFF);
    uint64_t padded[3];
    RBK_UNROLL
    for (size_t i = 0; i < 3; ++i)
        padded[i] = read_unaligned<uint64_t>(channels + i * batch.width) | ~uint64_t{0} << 8 * (batch.count % 8);
    return apply_axes(batch, interpolate_rotations(values, reinterpret_cast<const uint8_t*>(padded), 8, slerp));
}

template <class Targets>
RBK_NOINLINE void write_moving_rotations(const uint8_t* planes, size_t count, size_t fine_count,
                                         const ChannelValues& values, const SlerpPair& slerp, Targets out) {
    constexpr size_t kWhole = layout::kBatchRotations;
    const uint8_t* fine_planes = planes + layout::kRotationPlanes * count;
    for (; count >= kWhole; count -= kWhole, planes += layout::kRotationPlanes * kWhole) {
        const size_t fine = lesser(fine_count, kWhole);
        scatter_rotations(decode_rotations({planes, kWhole, kWhole, fine_planes, fine, fine}, values, slerp), planes,
                          kWhole, out);
        fine_planes += layout::kAxisNumbers * fine, fine_count -= fine;
    }
    if (count == 0) return;
    scatter_rotations(decode_rotations({planes, count, count, fine_planes, fine_count, fine_count}, values, slerp),
                      planes, count, out);
}

/// The constant rotations of a batch, from `lane` on.
RBK_INLINE Rotations decode_constant_rotations(const uint8_t* planes, size_t width, size_t lane) {
    F8 p[3];
    RBK_UNROLL
    for (size_t i = 0; i < 3; ++i) {
        const I8 high = load_i16(planes + (layout::kHighPlanes + 2 * i) * width + 2 * lane);
        p[i] = to_float(shift_left<8>(high) + load_u8(planes + (layout::kLowPlanes + i) * width + lane)) *
               splat(1.0f / layout::kConstantUnit);
    }
    const F8 scale = splat(2) / ((p[0] * p[0] + p[1] * p[1]) + (p[2] * p[2] + splat(1)));
    return {p[0] * scale, p[1] * scale, p[2] * scale, scale - splat(1)};
}
