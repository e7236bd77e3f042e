// The operations of simd.h that follow from the others. Included inside each back end's namespace.

// The vector overloads would otherwise hide the scalar ones.
using detail::absolute;
using detail::cross;
using detail::dot;
using detail::greater;
using detail::lesser;
using detail::square_root;
using detail::store;

using Lanes = F8;
inline constexpr size_t kLanes = 8;

RBK_INLINE F8 zero() { return splat(0); }
RBK_INLINE F8 keep(I8 mask, F8 a) { return as_float(mask & as_int(a)); }
RBK_INLINE F8 sign_of(F8 a) { return keep(splat_int(INT32_MIN), a); }
RBK_INLINE F8 absolute(F8 a) { return keep(splat_int(INT32_MAX), a); }
RBK_INLINE F8 flip_sign(F8 a, F8 b) { return as_float(as_int(a) ^ as_int(sign_of(b))); }
RBK_INLINE F8 operator-(F8 a) { return as_float(as_int(a) ^ splat_int(INT32_MIN)); }
RBK_INLINE I8 operator>(F8 a, F8 b) { return b < a; }
RBK_INLINE I8 operator>=(F8 a, F8 b) { return b <= a; }

template <int kLane>
RBK_INLINE F8 lane(F8 a) {
    return shuffle<kLane, kLane, kLane, kLane>(a);
}

RBK_INLINE void store_halves(float* p, float* q, F8 a) {
    store_low(p, a);
    store_high(q, a);
}
RBK_INLINE F8 load_fours(const float* p, size_t stride) { return load_halves(p, p + stride); }
RBK_INLINE void store_fours(float* p, size_t stride, F8 a) { store_halves(p, p + stride, a); }
RBK_INLINE void store_low3(float* p, F8 a) {
    store_low2(p, a);
    p[2] = first_lane(lane<2>(a));
}

RBK_INLINE void transpose(F8& a, F8& b, F8& c, F8& d) {
    const F8 ab_low = shuffle<0, 1, 0, 1>(a, b), ab_high = shuffle<2, 3, 2, 3>(a, b);
    const F8 cd_low = shuffle<0, 1, 0, 1>(c, d), cd_high = shuffle<2, 3, 2, 3>(c, d);
    a = shuffle<0, 2, 0, 2>(ab_low, cd_low);
    b = shuffle<1, 3, 1, 3>(ab_low, cd_low);
    c = shuffle<0, 2, 0, 2>(ab_high, cd_high);
    d = shuffle<1, 3, 1, 3>(ab_high, cd_high);
}

RBK_INLINE F8 sum_lanes(F8 a) {
    const F8 pairs = a + shuffle<1, 0, 3, 2>(a);
    return pairs + shuffle<2, 3, 0, 1>(pairs);
}
RBK_INLINE F8 dot(F8 a, F8 b) { return sum_lanes(a * b); }
RBK_INLINE F8 cross(F8 a, F8 b) { return shuffle<1, 2, 0, 3>(a * shuffle<1, 2, 0, 3>(b) - shuffle<1, 2, 0, 3>(a) * b); }
