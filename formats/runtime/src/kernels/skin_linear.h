// Linear blend skinning. Part of skin.h.
//
// One vertex at a time, with a matrix as two values: columns 0 and 1, and columns 2 and 3. The vertex is spread as
// x z nx nz | y 1 ny 0, so that each of its numbers meets the right column without crossing between the halves.

struct ColumnPairs {
    F8 first, second;
};

template <bool kDirect>
struct LinearSkinner {
    SkinStreams streams;
    const ColumnPairs* table;

    // Whole weights are used as they are, and the vertex is scaled down instead.
    RBK_INLINE void vertex_scale(float k, F8& scale, F8& bias) const {
        const layout::Encoding& e = streams.position;
        const float step = k / 65535, normal = streams.normals ? k / (127 * 0x1p24f) : 0;
        const float scales[8] = {e.scale[0] * step, e.scale[2] * step, normal, normal, e.scale[1] * step, 0, normal, 0};
        const float biases[8] = {e.bias[0] * k, e.bias[2] * k, 0, 0, e.bias[1] * k, k, 0, 0};
        scale = kDirect ? load(scales) : splat(k);
        bias = kDirect ? load(biases) : low_halves(zero(), repeat(0, k, 0, 0));
    }

    static RBK_INLINE F8 spread_vertex(const uint8_t* stored, const rbk_vertex& decoded) {
        if constexpr (kDirect) {
            // A normal's bytes go to the top of their lanes, which keeps their signs.
            static constexpr uint32_t kSpread[8] = {0x80800100, 0x80800504, 0x08808080, 0x0A808080,
                                                    0x80800302, 0x80808080, 0x09808080, 0x80808080};
            return to_float(shuffle_bytes(load_int_repeated(stored), load_int(kSpread)));
        } else {
            const F8 position = load_repeated(decoded.position), normal = load_repeated(decoded.normal);
            return low_halves(shuffle<0, 2, 0, 2>(position, normal), shuffle<1, 3, 1, 3>(position, normal));
        }
    }

    static RBK_INLINE void add_weighted(ColumnPairs& sum, const ColumnPairs& m, F8 weight) {
        sum = {sum.first + m.first * weight, sum.second + m.second * weight};
    }

    template <int kInfluences>
    static RBK_INLINE ColumnPairs blended(const ColumnPairs* table, const uint8_t* joints, F8 weights) {
        ColumnPairs sum{table[joints[0]].first * lane<0>(weights), table[joints[0]].second * lane<0>(weights)};
        add_weighted(sum, table[joints[1]], lane<1>(weights));
        if constexpr (kInfluences > 2) add_weighted(sum, table[joints[2]], lane<2>(weights));
        if constexpr (kInfluences > 3) add_weighted(sum, table[joints[3]], lane<3>(weights));
        return sum;
    }

    template <int kInfluences>
    void run(size_t first, size_t end) const {
        const SkinStreams s = streams;  // Copies cannot be aliased by the stores.
        const ColumnPairs* matrices = table;
        const WeightReader reader = weight_reader(s.weight_format);
        const float k = kInfluences == 1 ? 1 : reader.scale;
        F8 scale, bias;
        vertex_scale(k, scale, bias);
        for (size_t vertex = first; vertex < end; ++vertex) {
            const uint8_t* joints = s.joints + vertex * s.joint_stride;
            ColumnPairs m = matrices[joints[0]];
            if constexpr (kInfluences > 1) {
                const uint8_t* w = s.weights + vertex * s.stride;
                m = blended<kInfluences>(matrices, joints, kDirect ? reader.integers(w) : reader.any(w, w));
            }
            const F8 v = spread_vertex(s.positions + vertex * s.stride, s.out[vertex]) * scale + bias;
            const F8 position = m.first * lane<0>(v) + m.second * lane<1>(v);
            const F8 normal = m.first * lane<2>(v) + m.second * lane<3>(v);
            store(s.out[vertex].position, low_halves(position, normal) + high_halves(position, normal));
            if (s.out_tangents) {
                const F8 t = stored_tangent(s, vertex);
                const F8 turned =
                    m.first * low_halves(lane<0>(t), lane<1>(t)) + m.second * low_halves(lane<2>(t), zero());
                store_low(s.out_tangents[vertex], blend<8>((turned + high_halves(turned, turned)) * splat(k), t));
            }
        }
    }
};

void skin_linear(const SkinStreams& streams, SkinSpan span, const rbk_matrix* palette, uint32_t palette_count,
                 bool direct) {
    alignas(64) ColumnPairs table[RBK_MAX_PALETTE];
    for (uint32_t i = 0; i < palette_count; ++i) {
        const auto& rows = palette[i].rows;
        F8 x = load_repeated(rows[0]), y = load_repeated(rows[1]), z = load_repeated(rows[2]), origin = zero();
        transpose(x, y, z, origin);
        table[i] = {low_halves(x, y), low_halves(z, origin)};
    }
    if (direct) {
        const LinearSkinner<true> skinner{streams, table};
        for_each_run(span, skinner);
    } else {
        const LinearSkinner<false> skinner{streams, table};
        for_each_run(span, skinner);
    }
}
