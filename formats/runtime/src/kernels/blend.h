// Weighted sums of poses. Rotations stay as they lie, two to a vector: only their dot products are brought together,
// eight at a time, which costs half the shuffles of a transposition.

// Lane i of each half is the sum of that half of v[i].
RBK_INLINE F8 sums_of_four(const F8 (&v)[4]) {
    const F8 first = shuffle<0, 1, 0, 1>(v[0], v[1]) + shuffle<2, 3, 2, 3>(v[0], v[1]);
    const F8 second = shuffle<0, 1, 0, 1>(v[2], v[3]) + shuffle<2, 3, 2, 3>(v[2], v[3]);
    return shuffle<0, 2, 0, 2>(first, second) + shuffle<1, 3, 1, 3>(first, second);
}

RBK_INLINE void spread_lanes(F8 v, F8 (&each)[4]) {
    each[0] = lane<0>(v), each[1] = lane<1>(v), each[2] = lane<2>(v), each[3] = lane<3>(v);
}

RBK_INLINE F8 load_two_rotations(const float* first, const float* second) {
    return without_dust(load_halves(first, second));
}

// The last eight floats of a transform. That spoils half of its rotation, which is therefore stored afterwards.
RBK_INLINE void sum_translation_and_scale(const float* a, const float* b, F8 weight_a, F8 weight_b, float* out) {
    store(out + 2, load(a + 2) * weight_a + load(b + 2) * weight_b);
}

template <bool kMasked>
RBK_INLINE void sum_eight_transforms(const float* a, const float* b, const WeightedSum& sum, const float* mask,
                                     float* out) {
    F8 weight_a = splat(sum.weight_a), weight_b = splat(sum.weight_b);
    if (kMasked) weight_b = weight_b * load(mask), weight_a = splat(1) - weight_b;
    F8 turn_a[4], turn_b[4], products[4], factors_a[4], factors_b[4];
    RBK_UNROLL
    for (size_t i = 0; i < 4; ++i) {
        turn_a[i] = load_two_rotations(a + 10 * i, a + 10 * i + 40);
        turn_b[i] = load_two_rotations(b + 10 * i, b + 10 * i + 40);
        products[i] = turn_a[i] * turn_b[i];
    }
    if (kMasked) spread_lanes(weight_a, factors_a);
    spread_lanes(flip_sign(weight_b, sums_of_four(products)), factors_b);
    RBK_UNROLL
    for (size_t i = 0; i < 4; ++i) {
        turn_a[i] = turn_a[i] * (kMasked ? factors_a[i] : weight_a) + turn_b[i] * factors_b[i];
        products[i] = turn_a[i] * turn_a[i];
    }
    spread_lanes(sum.normalise ? inverse_lengths(sums_of_four(products)) : splat(1), factors_b);
    RBK_UNROLL
    for (size_t i = 0; i < 8; ++i) {
        if (kMasked) weight_b = splat(sum.weight_b * mask[i]), weight_a = splat(1) - weight_b;
        sum_translation_and_scale(a + 10 * i, b + 10 * i, weight_a, weight_b, out + 10 * i);
    }
    RBK_UNROLL
    for (size_t i = 0; i < 4; ++i) store_halves(out + 10 * i, out + 10 * i + 40, turn_a[i] * factors_b[i]);
}

// `second` is 1, or 0 for a transform that is alone.
template <bool kMasked>
RBK_INLINE void sum_two_transforms(const float* a, const float* b, const WeightedSum& sum, const float* mask,
                                   size_t second, float* out) {
    F8 weight_a = splat(sum.weight_a), weight_b = splat(sum.weight_b);
    if (kMasked) weight_b = weight_b * splat_halves(mask[0], mask[second]), weight_a = splat(1) - weight_b;
    const F8 turn_a = load_two_rotations(a, a + 10 * second), turn_b = load_two_rotations(b, b + 10 * second);
    const F8 turn = turn_a * weight_a + turn_b * flip_sign(weight_b, dot(turn_a, turn_b));
    for (size_t i = 0; i <= second; ++i) {
        if (kMasked) weight_b = splat(sum.weight_b * mask[i]), weight_a = splat(1) - weight_b;
        sum_translation_and_scale(a + 10 * i, b + 10 * i, weight_a, weight_b, out + 10 * i);
    }
    store_halves(out, out + 10 * second, sum.normalise ? turn * inverse_lengths(dot(turn, turn)) : turn);
}

template <bool kMasked>
RBK_INLINE void sum_transforms(const WeightedSum sum, float* out, size_t count) {
    const auto *a = reinterpret_cast<const float*>(sum.a), *b = reinterpret_cast<const float*>(sum.b);
    size_t i = 0;
    for (; i + 8 <= count; i += 8) {
        sum_eight_transforms<kMasked>(a + 10 * i, b + 10 * i, sum, kMasked ? sum.mask + i : nullptr, out + 10 * i);
    }
    for (; i + 2 <= count; i += 2) {
        sum_two_transforms<kMasked>(a + 10 * i, b + 10 * i, sum, kMasked ? sum.mask + i : nullptr, 1, out + 10 * i);
    }
    if (i == count) return;
    sum_two_transforms<kMasked>(a + 10 * i, b + 10 * i, sum, kMasked ? sum.mask + i : nullptr, 0, out + 10 * i);
}

void sum_poses(const WeightedSum& sum, rbk_transform* out, uint32_t count) {
    if (sum.mask) {
        sum_transforms<true>(sum, reinterpret_cast<float*>(out), count);
    } else {
        sum_transforms<false>(sum, reinterpret_cast<float*>(out), count);
    }
}
