// Sixteen lanes, with those operations of simd.h that kernels/pose_math.h needs. What simd.h does in a half is done
// here in each quarter. Included inside the back end's namespace.

using detail::lesser;

struct Lanes {
    __m512 v;
};
inline constexpr size_t kLanes = 16;

/// A constant vector whose element i is `element(i)`.
template <class T>
struct alignas(64) Pattern {
    template <class Element>
    constexpr explicit Pattern(Element element) {
        for (int i = 0; i < static_cast<int>(64 / sizeof(T)); ++i) elements[i] = static_cast<T>(element(i));
    }
    T elements[64 / sizeof(T)] = {};
};
template <class T>
RBK_INLINE __m512i load(const Pattern<T>& pattern) {
    return _mm512_load_si512(pattern.elements);
}

/// The first `count` lanes, or all from 16 to 255.
RBK_INLINE __mmask16 first_lanes(size_t count) {
    return static_cast<__mmask16>(_bzhi_u32(0xFFFF, static_cast<uint32_t>(count)));
}

RBK_INLINE Lanes splat(float x) { return {_mm512_set1_ps(x)}; }
RBK_INLINE Lanes zero() { return {_mm512_setzero_ps()}; }
RBK_INLINE Lanes to_float(__m512i a) { return {_mm512_cvtepi32_ps(a)}; }
RBK_INLINE Lanes load(const float* p) { return {_mm512_loadu_ps(p)}; }
RBK_INLINE Lanes load(const float* p, __mmask16 lanes) { return {_mm512_maskz_loadu_ps(lanes, p)}; }
RBK_INLINE Lanes load_repeated(const float* p) { return {_mm512_broadcast_f32x4(_mm_loadu_ps(p))}; }
RBK_INLINE void store(float* p, Lanes a) { _mm512_storeu_ps(p, a.v); }
RBK_INLINE void store(float* p, Lanes a, __mmask16 lanes) { _mm512_mask_storeu_ps(p, lanes, a.v); }
RBK_INLINE Lanes load_fours(const float* p, size_t stride) {
    __m512 all = _mm512_insertf32x4(_mm512_castps128_ps512(_mm_loadu_ps(p)), _mm_loadu_ps(p + stride), 1);
    all = _mm512_insertf32x4(all, _mm_loadu_ps(p + 2 * stride), 2);
    return {_mm512_insertf32x4(all, _mm_loadu_ps(p + 3 * stride), 3)};
}
RBK_INLINE void store_fours(float* p, size_t stride, Lanes a) {
    _mm_storeu_ps(p, _mm512_castps512_ps128(a.v));
    _mm_storeu_ps(p + stride, _mm512_extractf32x4_ps(a.v, 1));
    _mm_storeu_ps(p + 2 * stride, _mm512_extractf32x4_ps(a.v, 2));
    _mm_storeu_ps(p + 3 * stride, _mm512_extractf32x4_ps(a.v, 3));
}

RBK_INLINE Lanes operator+(Lanes a, Lanes b) { return {_mm512_add_ps(a.v, b.v)}; }
RBK_INLINE Lanes operator-(Lanes a, Lanes b) { return {_mm512_sub_ps(a.v, b.v)}; }
RBK_INLINE Lanes operator*(Lanes a, Lanes b) { return {_mm512_mul_ps(a.v, b.v)}; }
RBK_INLINE Lanes operator/(Lanes a, Lanes b) { return {_mm512_div_ps(a.v, b.v)}; }
RBK_INLINE Lanes square_root(Lanes a) { return {_mm512_sqrt_ps(a.v)}; }
RBK_INLINE Lanes greater(Lanes a, Lanes b) { return {_mm512_max_ps(b.v, a.v)}; }
RBK_INLINE Lanes flip_sign(Lanes a, Lanes b) { return {_mm512_xor_ps(a.v, _mm512_and_ps(b.v, splat(-0.0f).v))}; }

RBK_INLINE __mmask16 operator>(Lanes a, Lanes b) { return _mm512_cmp_ps_mask(a.v, b.v, _CMP_GT_OQ); }
RBK_INLINE Lanes select(__mmask16 mask, Lanes yes, Lanes no) { return {_mm512_mask_blend_ps(mask, no.v, yes.v)}; }
RBK_INLINE uint32_t lane_bits(__mmask16 mask) { return mask; }

template <int kI, int kJ, int kK, int kL>
RBK_INLINE Lanes shuffle(Lanes a, Lanes b) {
    return {_mm512_shuffle_ps(a.v, b.v, kI | kJ << 2 | kK << 4 | kL << 6)};
}
template <int kLane>
RBK_INLINE Lanes lane(Lanes a) {
    return shuffle<kLane, kLane, kLane, kLane>(a, a);
}
template <int kBits>
RBK_INLINE Lanes blend(Lanes a, Lanes b) {
    return select(kBits * 0x1111, b, a);
}
/// Lane i is lane `places[i]` of `a`, or from 16 on of `b`.
RBK_INLINE Lanes pick(Lanes a, Lanes b, const Pattern<int32_t>& places) {
    return {_mm512_permutex2var_ps(a.v, load(places), b.v)};
}
/// The same from `b` alone, for the lanes of `mask`. The rest keep `a`.
RBK_INLINE Lanes pick_over(Lanes a, __mmask16 mask, Lanes b, const Pattern<int32_t>& places) {
    return {_mm512_mask_permutexvar_ps(a.v, mask, load(places), b.v)};
}

RBK_INLINE void transpose(Lanes& a, Lanes& b, Lanes& c, Lanes& d) {
    const Lanes ab_low = shuffle<0, 1, 0, 1>(a, b), ab_high = shuffle<2, 3, 2, 3>(a, b);
    const Lanes cd_low = shuffle<0, 1, 0, 1>(c, d), cd_high = shuffle<2, 3, 2, 3>(c, d);
    a = shuffle<0, 2, 0, 2>(ab_low, cd_low);
    b = shuffle<1, 3, 1, 3>(ab_low, cd_low);
    c = shuffle<0, 2, 0, 2>(ab_high, cd_high);
    d = shuffle<1, 3, 1, 3>(ab_high, cd_high);
}
