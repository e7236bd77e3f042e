// Local transforms to model matrices.

// Floats `first` to `first + 3` of eight transforms, one transform a lane.
RBK_INLINE void load_transform_lanes(const rbk_transform* eight, int first, F8& a, F8& b, F8& c, F8& d) {
    const float* from = reinterpret_cast<const float*>(eight) + first;
    a = load_halves(from, from + 40), b = load_halves(from + 10, from + 50);
    c = load_halves(from + 20, from + 60), d = load_halves(from + 30, from + 70);
    transpose(a, b, c, d);
}

// Row r of the matrix of transform i goes to rows[r][i % 4], in half i / 4.
RBK_INLINE void local_matrices(const rbk_transform* eight, float (&rows)[3][4][8]) {
    Rotations r;
    Points move, scale;
    load_transform_lanes(eight, 0, r.x, r.y, r.z, r.w);
    load_transform_lanes(eight, 6, move.z, scale.x, scale.y, scale.z);
    load_transform_lanes(eight, 4, move.x, move.y, move.z, scale.x);
    store_matrix_rows(r, move, scale, rows);
}

/// A matrix as its first two rows, and its third in both halves.
struct MatrixLanes {
    F8 upper, lower;
};

RBK_INLINE MatrixLanes parent_matrix(const rbk_matrix* model, uint32_t parent) {
    const auto* from = reinterpret_cast<const float*>(parent == layout::kNoParent ? &kIdentityMatrix : model + parent);
    return {load(from), load_repeated(from + 8)};
}

/// Writes and returns `parent` times local matrix `i`.
RBK_INLINE MatrixLanes attach(const float (&rows)[3][4][8], uint32_t i, MatrixLanes parent, rbk_matrix& out) {
    const uint32_t place = i % 4, offset = i / 4 * 4;
    const F8 a = load_repeated(rows[0][place] + offset), b = load_repeated(rows[1][place] + offset);
    const F8 c = load_repeated(rows[2][place] + offset);
    const MatrixLanes product{rows_times(parent.upper, a, b, c), rows_times(parent.lower, a, b, c)};
    store(reinterpret_cast<float*>(&out), product.upper);
    store_low(out.rows[2], product.lower);
    return product;
}

RBK_INLINE void attach_to_parent(const float (&rows)[3][4][8], uint32_t i, uint32_t parent, const rbk_matrix* model,
                                 rbk_matrix& out) {
    attach(rows, i, parent_matrix(model, parent), out);
}

// A joint's parent is usually the joint before it. Taking that from registers shortens the wait along a chain.
RBK_INLINE void attach_next(const float (&rows)[3][4][8], uint32_t i, uint32_t joint, uint32_t parent,
                            MatrixLanes& last, rbk_matrix* model) {
    if (parent + 1 != joint) last = parent_matrix(model, parent);
    last = attach(rows, i, last, model[joint]);
}

void local_to_model(const rbk_transform* pose, const uint16_t* parents, uint32_t count, rbk_matrix* model) {
    alignas(32) float rows[3][4][8];
    rbk_transform padded[8];
    MatrixLanes last{zero(), zero()};
    if (count < 8) {
        for (uint32_t i = 0; i < 8 && count > 0; ++i) padded[i] = pose[i < count ? i : 0];
        pose = padded;
    }
    for (uint32_t done = 0; done < count; done += 8) {
        // The last eight overlap the eight before them, so that nothing past the pose is read.
        const uint32_t first = count - done >= 8 || done == 0 ? done : count - 8;
        local_matrices(pose + first, rows);
        if (count - done >= 8) {
            RBK_UNROLL
            for (uint32_t i = 0; i < 8; ++i) attach_next(rows, i, done + i, parents[done + i], last, model);
        } else {
            for (uint32_t i = done; i < count; ++i) attach_next(rows, i - first, i, parents[i], last, model);
        }
    }
}
