// From poses to palettes with one character in each lane. No lane waits for another, and none is shuffled on the way.

/// Four floats of each character, which are `stride` floats apart.
RBK_INLINE void load_characters(const float* first, size_t stride, Lanes& a, Lanes& b, Lanes& c, Lanes& d) {
    a = load_fours(first, 4 * stride), b = load_fours(first + stride, 4 * stride);
    c = load_fours(first + 2 * stride, 4 * stride), d = load_fours(first + 3 * stride, 4 * stride);
    transpose(a, b, c, d);
}

RBK_INLINE void store_characters(float* first, size_t stride, Lanes a, Lanes b, Lanes c, Lanes d) {
    transpose(a, b, c, d);
    store_fours(first, 4 * stride, a), store_fours(first + stride, 4 * stride, b);
    store_fours(first + 2 * stride, 4 * stride, c), store_fours(first + 3 * stride, 4 * stride, d);
}

/// One row of the characters from `first` on, times their matrices `m`, with the bits of rows_times.
RBK_INLINE void row_times(const float (&row)[4][kBatchCharacters], size_t first, const Lanes (&m)[3][4],
                          Lanes (&product)[4]) {
    const Lanes x = load(row[0] + first), y = load(row[1] + first), z = load(row[2] + first);
    RBK_UNROLL
    for (size_t c = 0; c < 4; ++c)
        product[c] = (x * m[0][c] + y * m[1][c]) + (z * m[2][c] + (c == 3 ? load(row[3] + first) : zero()));
}

void batch_to_model(const rbk_transform* poses, const uint16_t* parents, uint32_t count, MatrixBatch* model,
                    const rbk_matrix* palettes, size_t palette_count) {
    const size_t stride = size_t{count} * layout::kTransformFloats;
    for (size_t first = 0; first < kBatchCharacters; first += kLanes) {
        for (size_t joint = 0; joint < count; ++joint) {
            const auto* from = reinterpret_cast<const float*>(poses + joint) + first * stride;
            if (first == 0 && joint < palette_count)
                prefetch<sizeof(MatrixBatch) / 64>(
                    reinterpret_cast<const uint8_t*>(palettes + joint * kBatchCharacters));
            Rotations r;
            Points move, scale;
            load_characters(from, stride, r.x, r.y, r.z, r.w);
            load_characters(from + 6, stride, move.z, scale.x, scale.y, scale.z);
            load_characters(from + 4, stride, move.x, move.y, move.z, scale.x);
            Lanes local[3][4], product[4];
            make_matrices(r, move, scale, local);
            const MatrixBatch& parent = parents[joint] == layout::kNoParent ? kIdentityBatch : model[parents[joint]];
            RBK_UNROLL
            for (size_t row = 0; row < 3; ++row) {
                row_times(parent.rows[row], first, local, product);
                RBK_UNROLL
                for (size_t c = 0; c < 4; ++c) store(model[joint].rows[row][c] + first, product[c]);
            }
        }
    }
}

void batch_to_palettes(PaletteSource source, const MatrixBatch* model, uint32_t count, rbk_matrix* palettes,
                       size_t stride) {
    for (size_t first = 0; first < kBatchCharacters; first += kLanes) {
        for (size_t i = 0; i < count; ++i) {
            const size_t slot = source.slots[i];
            const MatrixBatch& joint = model[source.joints[slot]];
            Lanes bind[3][4], product[4];
            RBK_UNROLL
            for (size_t k = 0; k < 12; ++k) bind[k / 4][k % 4] = splat(source.inverse_binds[slot].rows[k / 4][k % 4]);
            RBK_UNROLL
            for (size_t row = 0; row < 3; ++row) {
                row_times(joint.rows[row], first, bind, product);
                store_characters(palettes[first * stride + i].rows[row], 12 * stride, product[0], product[1],
                                 product[2], product[3]);
            }
        }
    }
}
