// Dual quaternion skinning, of two vertices at a time: one in each half. Part of skin.h.

struct DualPair {
    F8 real, dual, rows[3];
};

RBK_INLINE DualPair load_dual_pair(const rbk_dual_quaternion& a, const rbk_dual_quaternion& b) {
    return {load_halves(a.real, b.real),
            load_halves(a.dual, b.dual),
            {load_halves(a.stretch.rows[0], b.stretch.rows[0]), load_halves(a.stretch.rows[1], b.stretch.rows[1]),
             load_halves(a.stretch.rows[2], b.stretch.rows[2])}};
}

// q and -q are one rotation, so each is blended with the sign that lies nearer to the heaviest joint's.
RBK_INLINE void add_dual_pair(DualPair& sum, const DualPair& more, F8 weight, F8 heaviest) {
    const F8 signed_weight = select(dot(more.real, heaviest) < zero(), -weight, weight);
    sum.real = sum.real + more.real * signed_weight;
    sum.dual = sum.dual + more.dual * signed_weight;
    RBK_UNROLL
    for (int row = 0; row < 3; ++row) sum.rows[row] = sum.rows[row] + more.rows[row] * weight;
}

struct DualSkinner {
    SkinStreams streams;
    const rbk_dual_quaternion* palette;

    template <int kInfluences>
    RBK_INLINE DualPair blended(const WeightReader& reader, size_t a, size_t b) const {
        const uint8_t *p = streams.joints + a * streams.joint_stride, *q = streams.joints + b * streams.joint_stride;
        const DualPair m = load_dual_pair(palette[p[0]], palette[q[0]]);
        if constexpr (kInfluences == 1) {
            return m;
        } else {
            const F8 weights = reader.any(streams.weights + a * streams.stride, streams.weights + b * streams.stride) *
                               splat(reader.scale);
            const F8 w = lane<0>(weights);
            DualPair sum{m.real * w, m.dual * w, {m.rows[0] * w, m.rows[1] * w, m.rows[2] * w}};
            add_dual_pair(sum, load_dual_pair(palette[p[1]], palette[q[1]]), lane<1>(weights), m.real);
            if constexpr (kInfluences > 2) {
                add_dual_pair(sum, load_dual_pair(palette[p[2]], palette[q[2]]), lane<2>(weights), m.real);
            }
            if constexpr (kInfluences > 3) {
                add_dual_pair(sum, load_dual_pair(palette[p[3]], palette[q[3]]), lane<3>(weights), m.real);
            }
            return sum;
        }
    }

    /// The blend is never brought to unit length: `twice` is 2 over its squared length, which has the same effect.
    struct Motion {
        F8 x, y, z, real, twice;

        RBK_INLINE F8 stretched(F8 v) const { return x * lane<0>(v) + y * lane<1>(v) + z * lane<2>(v); }
        RBK_INLINE F8 turned(F8 v) const { return v + cross(real, cross(real, v) + v * lane<3>(real)) * twice; }
    };

    template <int kInfluences>
    void run(size_t first, size_t end) const {
        const DualSkinner self = *this;  // A copy cannot be aliased by the stores.
        const WeightReader reader = weight_reader(self.streams.weight_format);
        for (size_t a = first; a < end; a += 2) {
            const size_t b = a + 1 < end ? a + 1 : a;
            const DualPair m = self.blended<kInfluences>(reader, a, b);
            Motion motion{m.rows[0], m.rows[1], m.rows[2], m.real, splat(2) / dot(m.real, m.real)};
            F8 origin = zero();
            transpose(motion.x, motion.y, motion.z, origin);
            const F8 move =
                (m.dual * lane<3>(m.real) - m.real * lane<3>(m.dual) + cross(m.real, m.dual)) * motion.twice;
            rbk_vertex &low = self.streams.out[a], &high = self.streams.out[b];
            const F8 position = motion.stretched(load_halves(low.position, high.position)) + origin;
            const F8 normal = motion.stretched(load_halves(low.normal, high.normal));
            store_halves(low.position, high.position, motion.turned(position) + move);
            store_halves(low.normal, high.normal, motion.turned(normal));
            if (auto* tangents = self.streams.out_tangents) {
                const F8 t = load_halves(tangents[a], tangents[b]);
                store_halves(tangents[a], tangents[b], blend<8>(motion.turned(motion.stretched(t)), t));
            }
        }
    }
};

void skin_dual(const SkinStreams& streams, SkinSpan span, const rbk_dual_quaternion* palette) {
    const DualSkinner skinner{streams, palette};
    for_each_run(span, skinner);
}
