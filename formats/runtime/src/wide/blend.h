// Weighted sums of poses. Eight transforms are five vectors, which are summed as they lie. Their rotations are picked
// out into two more, and put back over the result.

inline constexpr size_t kEightVectors = 8 * layout::kTransformFloats / kLanes;

/// The transform whose rotation is in each quarter of those two vectors.
inline constexpr int kTurnOwners[2][4] = {{0, 1, 5, 6}, {2, 3, 4, 7}};
/// Which of the two has the rotations of each of the five.
inline constexpr int kTurnsOfVector[kEightVectors] = {0, 1, 1, 0, 1};

/// The float of the eight transforms that is in a lane of `turns`.
constexpr int turn_float(int turns, int i) { return kTurnOwners[turns][i / 4] * 10 + i % 4; }

RBK_INLINE void pick_rotations(const Lanes (&five)[kEightVectors], Lanes (&turns)[2]) {
    static constexpr Pattern<int32_t> kFirst([](int i) { return turn_float(0, i) % 32; });
    static constexpr Pattern<int32_t> kSecond([](int i) { return turn_float(1, i) - 16; });
    turns[0] = without_dust(pick(five[0], five[3], kFirst));
    turns[1] = without_dust(pick_over(pick(five[1], five[2], kSecond), 0xF000, five[4], kSecond));
}

template <int kVector>
RBK_INLINE Lanes with_rotations(Lanes floats, const Lanes (&turns)[2]) {
    constexpr int kTurns = kTurnsOfVector[kVector];
    static constexpr Pattern<int32_t> kPlaces([](int place) {
        int found = 0;
        for (int i = 0; i < 16; ++i) found = turn_float(kTurns, i) == 16 * kVector + place ? i : found;
        return found;
    });
    constexpr uint64_t kEveryTenth = 0x1004010040100401;
    return pick_over(floats, static_cast<__mmask16>(15 * kEveryTenth >> 16 * kVector % 10), turns[kTurns], kPlaces);
}

// In each quarter, lane 0 is the sum of that quarter of `a` and lane 2 that of `b`. As in kernels/blend.h, the
// transforms after the last whole eight are added up in another order.
template <bool kWhole>
RBK_INLINE Lanes sums_of_quarters(Lanes a, Lanes b) {
    const Lanes halves = kWhole ? shuffle<0, 1, 0, 1>(a, b) + shuffle<2, 3, 2, 3>(a, b)
                                : shuffle<0, 2, 0, 2>(a, b) + shuffle<1, 3, 1, 3>(a, b);
    return halves + shuffle<1, 0, 3, 2>(halves, halves);
}

template <bool kWhole>
RBK_INLINE void sum_eight_transforms(const WeightedSum& sum, size_t first, size_t count, rbk_transform* pose) {
    const auto *from_a = reinterpret_cast<const float*>(sum.a + first),
               *from_b = reinterpret_cast<const float*>(sum.b + first);
    const Lanes weight_a = splat(sum.weight_a), weight_b = splat(sum.weight_b);
    Lanes a[kEightVectors], b[kEightVectors], turn_a[2], turn_b[2];
    __mmask16 present[kEightVectors];
    const size_t floats = count * layout::kTransformFloats;
    RBK_UNROLL
    for (size_t i = 0; i < kEightVectors; ++i) {
        present[i] = kWhole ? 0xFFFF : first_lanes(floats - lesser(floats, i * kLanes));
        a[i] = load(from_a + i * kLanes, present[i]), b[i] = load(from_b + i * kLanes, present[i]);
    }
    pick_rotations(a, turn_a);
    pick_rotations(b, turn_b);
    const Lanes factors = flip_sign(weight_b, sums_of_quarters<kWhole>(turn_a[0] * turn_b[0], turn_a[1] * turn_b[1]));
    Lanes turns[2] = {turn_a[0] * weight_a + turn_b[0] * lane<0>(factors),
                      turn_a[1] * weight_a + turn_b[1] * lane<2>(factors)};
    if (sum.normalise) {
        const Lanes scales = inverse_lengths(sums_of_quarters<kWhole>(turns[0] * turns[0], turns[1] * turns[1]));
        turns[0] = turns[0] * lane<0>(scales), turns[1] = turns[1] * lane<2>(scales);
    }
    RBK_UNROLL
    for (size_t i = 0; i < kEightVectors; ++i) a[i] = a[i] * weight_a + b[i] * weight_b;
    const Lanes sums[] = {with_rotations<0>(a[0], turns), with_rotations<1>(a[1], turns),
                          with_rotations<2>(a[2], turns), with_rotations<3>(a[3], turns),
                          with_rotations<4>(a[4], turns)};
    RBK_UNROLL
    for (size_t i = 0; i < kEightVectors; ++i)
        store(reinterpret_cast<float*>(pose + first) + i * kLanes, sums[i], present[i]);
}

void sum_poses(const WeightedSum& sum, rbk_transform* out, uint32_t count) {
    if (sum.mask) return avx2::sum_poses(sum, out, count);
    const WeightedSum own = sum;  // which no store can change
    size_t first = 0;
    for (; first + 8 <= count; first += 8) sum_eight_transforms<true>(own, first, 8, out);
    if (first < count) sum_eight_transforms<false>(own, first, count - first, out);
}
