// Local transforms to model matrices, and those to a palette. A matrix is one vector, with a spare last quarter.

inline constexpr __mmask16 kMatrixLanes = 0x0FFF;

// Floats `kFirst` to `kFirst + 3` of sixteen transforms. Lane i gets transform i % 4 * 4 + i / 4.
template <int kFirst>
RBK_INLINE void load_transform_lanes(const rbk_transform* sixteen, Lanes& a, Lanes& b, Lanes& c, Lanes& d) {
    constexpr int kSkipped = kFirst < 4 ? 0 : 4;
    static constexpr Pattern<int32_t> kPlaces(
        [](int i) { return i / 8 * 16 + i / 4 % 2 * 10 + kFirst - kSkipped + i % 4; });
    const float* from = reinterpret_cast<const float*>(sixteen) + kSkipped;
    a = pick(load(from), load(from + 20), kPlaces), b = pick(load(from + 40), load(from + 60), kPlaces);
    c = pick(load(from + 80), load(from + 100), kPlaces), d = pick(load(from + 120), load(from + 140), kPlaces);
    transpose(a, b, c, d);
}

// Row r of the matrix of transform i goes to rows[r][i / 4], from float i % 4 * 4.
RBK_INLINE void local_matrices(const rbk_transform* sixteen, float (&rows)[3][4][kLanes]) {
    Rotations r;
    Points move, scale;
    load_transform_lanes<0>(sixteen, r.x, r.y, r.z, r.w);
    load_transform_lanes<6>(sixteen, move.z, scale.x, scale.y, scale.z);
    load_transform_lanes<4>(sixteen, move.x, move.y, move.z, scale.x);
    store_matrix_rows(r, move, scale, rows);
}

// In two parts, since a whole vector would overlap the next matrix, and wait for its store.
RBK_INLINE Lanes load_matrix(const rbk_matrix& matrix) {
    const __m512 upper = _mm512_castps256_ps512(_mm256_loadu_ps(reinterpret_cast<const float*>(&matrix)));
    return {_mm512_mask_broadcast_f32x4(upper, 0xFF00, _mm_loadu_ps(matrix.rows[2]))};
}

RBK_INLINE void store_matrix(rbk_matrix& matrix, Lanes rows) {
    _mm256_storeu_ps(reinterpret_cast<float*>(&matrix), _mm512_castps512_ps256(rows.v));
    _mm_storeu_ps(matrix.rows[2], _mm512_extractf32x4_ps(rows.v, 2));
}

// A joint usually `follows` its parent, whose matrix is then still in `last`.
RBK_INLINE void attach_next(const float* rows, bool follows, uint16_t parent, const rbk_matrix* model, Lanes& last) {
    if (!follows) [[unlikely]]
        last = load_matrix(parent == layout::kNoParent ? kIdentityMatrix : model[parent]);
    last = rows_times(last, load_repeated(rows), load_repeated(rows + 4 * kLanes), load_repeated(rows + 8 * kLanes));
}

/// A bit for each of sixteen joints whose parent is the joint before it. For joint 0 that is kNoParent.
RBK_INLINE uint32_t following_joints(const uint16_t* parents, size_t first) {
    static constexpr Pattern<int16_t> kBefore([](int i) { return i - 1; });
    const __m256i before =
        _mm256_add_epi16(_mm512_castsi512_si256(load(kBefore)), _mm256_set1_epi16(static_cast<int16_t>(first)));
    return _mm256_cmpeq_epi16_mask(_mm256_loadu_epi16(parents + first), before);
}

void local_to_model(const rbk_transform* pose, const uint16_t* parents, uint32_t count, rbk_matrix* model) {
    if (count < kLanes) return avx2::local_to_model(pose, parents, count, model);
    alignas(64) float rows[3][4][kLanes];
    Lanes last = load_matrix(kIdentityMatrix);
    for (size_t done = 0; done < count; done += kLanes) {
        // The last sixteen overlap those before them, so that nothing past the pose is read.
        const size_t first = lesser(done, count - kLanes);
        local_matrices(pose + first, rows);
        const uint32_t follow = following_joints(parents, first);
        const auto* row = reinterpret_cast<const float*>(rows);
        const uint16_t* parent = parents + first;
        rbk_matrix* out = model + first;
        if (first == done) {
            RBK_UNROLL
            for (size_t i = 0; i < kLanes; ++i) {
                attach_next(row + 4 * i, follow & 1 << i, parent[i], model, last);
                // The spare quarter falls on the next matrix, which is still to be written.
                i + 1 < kLanes ? store(reinterpret_cast<float*>(out + i), last) : store_matrix(out[i], last);
            }
        } else {
            for (size_t i = done - first; i < kLanes; ++i) {
                attach_next(row + 4 * i, follow >> i & 1, parent[i], model, last);
                store_matrix(out[i], last);
            }
        }
    }
}

void make_palette(PaletteSource source, const rbk_matrix* model, uint32_t count, rbk_matrix* palette) {
    const auto entry = [&](size_t i) {
        const size_t slot = source.slots[i];
        const rbk_matrix& bind = source.inverse_binds[slot];
        const Lanes joint = load(reinterpret_cast<const float*>(model + source.joints[slot]), kMatrixLanes);
        return rows_times(joint, load_repeated(bind.rows[0]), load_repeated(bind.rows[1]), load_repeated(bind.rows[2]));
    };
    // Four matrices fill three whole vectors, which takes half the time of storing each when the palette is not cached.
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        const __m512 a = entry(i).v, b = entry(i + 1).v, c = entry(i + 2).v, d = entry(i + 3).v;
        auto* out = reinterpret_cast<float*>(palette + i);
        store(out, {_mm512_insertf32x4(a, _mm512_castps512_ps128(b), 3)});
        store(out + kLanes, {_mm512_shuffle_f32x4(b, c, 0x49)});
        store(out + 2 * kLanes, {_mm512_mask_shuffle_f32x4(_mm512_shuffle_f32x4(c, c, 2), 0xFFF0, d, d, 0x90)});
    }
    for (; i < count; ++i) store_matrix(palette[i], entry(i));
}
