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
    F8 x, y, z, w, tx, ty, tz, sx, sy, sz;
    load_transform_lanes(eight, 0, x, y, z, w);
    load_transform_lanes(eight, 6, tz, sx, sy, sz);
    load_transform_lanes(eight, 4, tx, ty, tz, sx);
    const F8 x2 = x + x, y2 = y + y, z2 = z + z, one = splat(1);
    const F8 xx = x * x2, yy = y * y2, zz = z * z2, xy = x * y2, xz = x * z2, yz = y * z2;
    const F8 wx = w * x2, wy = w * y2, wz = w * z2;
    const auto put = [](float(&row)[4][8], F8 a, F8 b, F8 c, F8 d) {
        transpose(a, b, c, d);
        store(row[0], a), store(row[1], b), store(row[2], c), store(row[3], d);
    };
    put(rows[0], (one - (yy + zz)) * sx, (xy - wz) * sy, (xz + wy) * sz, tx);
    put(rows[1], (xy + wz) * sx, (one - (xx + zz)) * sy, (yz - wx) * sz, ty);
    put(rows[2], (xz - wy) * sx, (yz + wx) * sy, (one - (xx + yy)) * sz, tz);
}

RBK_INLINE void attach_to_parent(const float (&rows)[3][4][8], uint32_t i, uint32_t parent, const rbk_matrix* model,
                                 rbk_matrix& out) {
    const uint32_t place = i % 4, offset = i / 4 * 4;
    const F8 a = load_repeated(rows[0][place] + offset), b = load_repeated(rows[1][place] + offset);
    const F8 c = load_repeated(rows[2][place] + offset);
    float* to = reinterpret_cast<float*>(&out);
    if (parent == layout::kNoParent) {
        store(to, low_halves(a, b));
        store_low(to + 8, c);
        return;
    }
    const float* from = reinterpret_cast<const float*>(model + parent);
    const F8 upper = load(from), lower = load_repeated(from + 8);
    store(to, (lane<0>(upper) * a + lane<1>(upper) * b) + (lane<2>(upper) * c + blend<8>(zero(), upper)));
    store_low(to + 8, (lane<0>(lower) * a + lane<1>(lower) * b) + (lane<2>(lower) * c + blend<8>(zero(), lower)));
}

void local_to_model(const rbk_transform* pose, const uint16_t* parents, uint32_t count, rbk_matrix* model) {
    alignas(32) float rows[3][4][8];
    rbk_transform padded[8];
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
            for (uint32_t i = 0; i < 8; ++i) attach_to_parent(rows, i, parents[done + i], model, model[done + i]);
        } else {
            for (uint32_t i = done; i < count; ++i) attach_to_parent(rows, i - first, parents[i], model, model[i]);
        }
    }
}
