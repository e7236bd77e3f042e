// From channels and constants to rotations, a batch of eight at a time.

RBK_INLINE void gather_channels(const ChannelValues& values, const uint8_t* channels, F8& first, F8& second) {
    const auto& v = values.pairs;
    const F8 a = load_pairs(v[channels[0]], v[channels[1]], v[channels[4]], v[channels[5]]);
    const F8 b = load_pairs(v[channels[2]], v[channels[3]], v[channels[6]], v[channels[7]]);
    first = shuffle<0, 2, 0, 2>(a, b), second = shuffle<1, 3, 1, 3>(a, b);
}

/// For eight rotations, whose channels for x, y and z are listed `stride` bytes apart.
RBK_INLINE Rotations interpolate_rotations(const ChannelValues& values, const uint8_t* channels, size_t stride,
                                           const SlerpPair& slerp) {
    Points from, to;
    gather_channels(values, channels, from.x, to.x);
    gather_channels(values, channels + stride, from.y, to.y);
    gather_channels(values, channels + 2 * stride, from.z, to.z);
    return half_slerp(from, to, slerp);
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
    return between_axes(n, r);
}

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

RBK_INLINE Rotations interpolate_batch(const RotationBatch& batch, const ChannelValues& values,
                                       const SlerpPair& slerp) {
    const uint8_t* channels = batch.planes + layout::kChannelPlanes * batch.width;
    if (batch.count == layout::kBatchRotations) return interpolate_rotations(values, channels, batch.width, slerp);
    // The spare lanes read the zero channel.
    static_assert(layout::kZeroChannel == 0xFF);
    uint64_t padded[3];
    RBK_UNROLL
    for (size_t i = 0; i < 3; ++i)
        padded[i] = read_unaligned<uint64_t>(channels + i * batch.width) | ~uint64_t{0} << 8 * (batch.count % 8);
    return interpolate_rotations(values, reinterpret_cast<const uint8_t*>(padded), 8, slerp);
}

template <class Targets>
RBK_NOINLINE void write_moving_rotations(const uint8_t* planes, size_t count, size_t fine_count,
                                         const ChannelValues& values, const SlerpPair& slerp, Targets out) {
    constexpr size_t kWhole = layout::kBatchRotations;
    constexpr size_t kBytes = layout::kRotationPlanes * kWhole;
    const size_t whole = count / kWhole, left = count % kWhole;
    // In two passes, since one would be too long a chain for the CPU to overlap with the next.
    Rotations turns[256 / kWhole];
    for (size_t i = 0; i < whole; ++i)
        turns[i] = interpolate_batch({planes + i * kBytes, kWhole, kWhole}, values, slerp);
    if (left > 0) turns[whole] = interpolate_batch({planes + whole * kBytes, left, left}, values, slerp);
    const uint8_t* fine_planes = planes + layout::kRotationPlanes * count;
    for (size_t i = 0; i < whole; ++i, planes += kBytes) {
        const size_t fine = lesser(fine_count, kWhole);
        scatter_rotations(apply_axes({planes, kWhole, kWhole, fine_planes, fine, fine}, turns[i]), planes, kWhole, out);
        fine_planes += layout::kAxisNumbers * fine, fine_count -= fine;
    }
    if (left == 0) return;
    scatter_rotations(apply_axes({planes, left, left, fine_planes, fine_count, fine_count}, turns[whole]), planes, left,
                      out);
}

/// The constant rotations of a batch, from `lane` on.
RBK_INLINE Rotations decode_constant_rotations(const uint8_t* planes, size_t width, size_t lane) {
    I8 p[3];
    RBK_UNROLL
    for (size_t i = 0; i < 3; ++i) {
        const I8 high = load_i16(planes + (layout::kHighPlanes + 2 * i) * width + 2 * lane);
        p[i] = shift_left<8>(high) + load_u8(planes + (layout::kLowPlanes + i) * width + lane);
    }
    return constant_rotations({to_float(p[0]), to_float(p[1]), to_float(p[2])});
}
