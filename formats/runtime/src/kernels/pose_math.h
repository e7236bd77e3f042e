// The arithmetic of poses, over `Lanes`: eight floats, or sixteen with AVX-512. The kernels of both widths only bring
// numbers to it and take them away, which is why they give the same bits.

struct Points {
    Lanes x, y, z;
};
struct Rotations {
    Lanes x, y, z, w;
};

// Slerp's weights sin(a t) / sin(t) are a power series in 1 - cos t (Eberly, "A fast and accurate algorithm for
// computing SLERP", 2011). Here the variable is the gap, (1 - cos t) / 2. Four terms reach float precision up to
// kShortGap, a turn of 43 degrees between frames, and kLongTerms reach it up to 180 degrees.
inline constexpr float kShortGap = 0.035f;
inline constexpr int kLongTerms = 20;

struct SlerpSeries {
    Lanes terms[4];
};

RBK_INLINE Lanes slerp_term_ratio(Lanes share, float i) {
    return (splat(i * i) - share * share) * splat(2 / (i * (2 * i + 1)));
}

RBK_INLINE SlerpSeries slerp_series(Lanes share) {
    const Lanes first = share * slerp_term_ratio(share, 1), second = first * slerp_term_ratio(share, 2);
    return {{share, first, second, second * slerp_term_ratio(share, 3)}};
}

RBK_INLINE Lanes short_slerp_weight(const SlerpSeries& series, Lanes gap) {
    return series.terms[0] + gap * (series.terms[1] + gap * (series.terms[2] + gap * series.terms[3]));
}

RBK_INLINE Lanes long_slerp_weight(Lanes share, Lanes gap) {
    Lanes sum = splat(1);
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

/// Half of slerp(r(p0), r(p1)).
RBK_INLINE Rotations half_slerp(const Points& p0, const Points& p1, const SlerpPair& slerp) {
    const Lanes x0 = p0.x, y0 = p0.y, z0 = p0.z, x1 = p1.x, y1 = p1.y, z1 = p1.z;
    // r(p) / 2 is (h p, h - 1/2), with h = 1 / (1 + |p|^2).
    const Lanes one = splat(1), dx = x1 - x0, dy = y1 - y0, dz = z1 - z0;
    const Lanes h0 = one / ((x0 * x0 + y0 * y0) + (z0 * z0 + one)), h1 = one / ((x1 * x1 + y1 * y1) + (z1 * z1 + one));
    const Lanes gap = (dx * dx + dy * dy + dz * dz) * h0 * h1;
    Lanes from = short_slerp_weight(slerp.from, gap), to = short_slerp_weight(slerp.to, gap);
    if (const auto is_long = gap > splat(kShortGap); lane_bits(is_long)) [[unlikely]] {
        from = select(is_long, long_slerp_weight(slerp.from.terms[0], gap), from);
        to = select(is_long, long_slerp_weight(slerp.to.terms[0], gap), to);
    }
    const Lanes a = from * h0, b = to * h1;
    return {a * x0 + b * x1, a * y0 + b * y1, a * z0 + b * z1, (a + b) - (from + to) * splat(0.5f)};
}

/// A r B at unit length, from the axis numbers `n`.
RBK_INLINE Rotations between_axes(const Lanes (&n)[layout::kAxisNumbers], const Rotations& r) {
    const Lanes ax = n[0], ay = n[1], az = n[2], aw = n[3], unit = splat(1.0f / layout::kAxisUnit);
    const Lanes bx = n[4] * unit, by = n[5] * unit, bz = n[6] * unit;
    const Lanes x = (r.x + r.w * bx) + (r.y * bz - r.z * by), y = (r.y + r.w * by) + (r.z * bx - r.x * bz);
    const Lanes z = (r.z + r.w * bz) + (r.x * by - r.y * bx), w = (r.w - r.x * bx) - (r.y * by + r.z * bz);
    const Rotations q{(aw * x + ax * w) + (ay * z - az * y), (aw * y + ay * w) + (az * x - ax * z),
                      (aw * z + az * w) + (ax * y - ay * x), (aw * w - ax * x) - (ay * y + az * z)};
    // Measured last, since a length that is off by a rounding moves a limb as much as an angle that is.
    const Lanes length = square_root(greater((q.x * q.x + q.y * q.y) + (q.z * q.z + q.w * q.w), splat(0.125f)));
    const Lanes scale = splat(1) / length;
    return {q.x * scale, q.y * scale, q.z * scale, q.w * scale};
}

/// r(p), from the stored integers.
RBK_INLINE Rotations constant_rotations(const Points& stored) {
    const Lanes unit = splat(1.0f / layout::kConstantUnit), x = stored.x * unit, y = stored.y * unit,
                z = stored.z * unit;
    const Lanes scale = splat(2) / ((x * x + y * y) + (z * z + splat(1)));
    return {x * scale, y * scale, z * scale, scale - splat(1)};
}

// Exporters leave parts such as 1e-22 in rotations. Their products are subnormal, which makes a blend four times slower
// on x86, so they are rounded away by adding and taking off a number that dwarfs them.
RBK_INLINE Lanes without_dust(Lanes rotations) { return (rotations + splat(0x1p-20f)) - splat(0x1p-20f); }

// A sum of no length, which only poses that are no rotations can give, stays zero.
RBK_INLINE Lanes inverse_lengths(Lanes squares) { return splat(1) / square_root(greater(squares, splat(1e-30f))); }

RBK_INLINE void make_matrices(const Rotations& r, const Points& move, const Points& scale, Lanes (&m)[3][4]) {
    const Lanes x2 = r.x + r.x, y2 = r.y + r.y, z2 = r.z + r.z, one = splat(1);
    const Lanes xx = r.x * x2, yy = r.y * y2, zz = r.z * z2, xy = r.x * y2, xz = r.x * z2, yz = r.y * z2;
    const Lanes wx = r.w * x2, wy = r.w * y2, wz = r.w * z2;
    m[0][0] = (one - (yy + zz)) * scale.x, m[0][1] = (xy - wz) * scale.y, m[0][2] = (xz + wy) * scale.z;
    m[1][0] = (xy + wz) * scale.x, m[1][1] = (one - (xx + zz)) * scale.y, m[1][2] = (yz - wx) * scale.z;
    m[2][0] = (xz - wy) * scale.x, m[2][1] = (yz + wx) * scale.y, m[2][2] = (one - (xx + yy)) * scale.z;
    m[0][3] = move.x, m[1][3] = move.y, m[2][3] = move.z;
}

/// Row r of the matrix of lane i goes to rows[r][i % 4], from float i / 4 * 4.
RBK_INLINE void store_matrix_rows(const Rotations& r, const Points& move, const Points& scale,
                                  float (&rows)[3][4][kLanes]) {
    Lanes m[3][4];
    make_matrices(r, move, scale, m);
    RBK_UNROLL
    for (size_t i = 0; i < 3; ++i) {
        transpose(m[i][0], m[i][1], m[i][2], m[i][3]);
        store(rows[i][0], m[i][0]), store(rows[i][1], m[i][1]), store(rows[i][2], m[i][2]), store(rows[i][3], m[i][3]);
    }
}

/// Rows of an affine matrix, one in each four lanes, times the matrix whose rows `a`, `b` and `c` repeat.
RBK_INLINE Lanes rows_times(Lanes rows, Lanes a, Lanes b, Lanes c) {
    return (lane<0>(rows) * a + lane<1>(rows) * b) + (lane<2>(rows) * c + blend<8>(zero(), rows));
}
