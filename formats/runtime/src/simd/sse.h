// The four lanes that halves.h builds on, in SSE 4.1. Included inside the back end's namespace.

namespace half {

using F4 = __m128;
using I4 = __m128i;

RBK_INLINE F4 as_float(I4 a) { return _mm_castsi128_ps(a); }
RBK_INLINE I4 as_int(F4 a) { return _mm_castps_si128(a); }
RBK_INLINE F4 to_float(I4 a) { return _mm_cvtepi32_ps(a); }
RBK_INLINE I4 truncate(F4 a) { return _mm_cvttps_epi32(a); }
RBK_INLINE F4 make(float x, float y, float z, float w) { return _mm_setr_ps(x, y, z, w); }
RBK_INLINE I4 splat_int(int32_t n) { return _mm_set1_epi32(n); }
RBK_INLINE float first_lane(F4 a) { return _mm_cvtss_f32(a); }

RBK_INLINE I4 load(const void* p) { return _mm_loadu_si128(static_cast<const I4*>(p)); }
RBK_INLINE I4 load_pairs(const void* p, const void* q) {
    return _mm_set_epi64x(read_unaligned<int64_t>(q), read_unaligned<int64_t>(p));
}
RBK_INLINE I4 load_u8(const void* p) { return _mm_cvtepu8_epi32(_mm_cvtsi32_si128(read_unaligned<int32_t>(p))); }
RBK_INLINE I4 load_i8(const void* p) { return _mm_cvtepi8_epi32(_mm_cvtsi32_si128(read_unaligned<int32_t>(p))); }
RBK_INLINE I4 load_u16(const void* p) { return _mm_cvtepu16_epi32(_mm_loadl_epi64(static_cast<const I4*>(p))); }
RBK_INLINE I4 load_i16(const void* p) { return _mm_cvtepi16_epi32(_mm_loadl_epi64(static_cast<const I4*>(p))); }
RBK_INLINE void store(void* p, I4 a) { _mm_storeu_si128(static_cast<I4*>(p), a); }
RBK_INLINE void store2(void* p, I4 a) { _mm_storel_epi64(static_cast<I4*>(p), a); }

RBK_INLINE F4 add(F4 a, F4 b) { return _mm_add_ps(a, b); }
RBK_INLINE F4 subtract(F4 a, F4 b) { return _mm_sub_ps(a, b); }
RBK_INLINE F4 multiply(F4 a, F4 b) { return _mm_mul_ps(a, b); }
RBK_INLINE F4 divide(F4 a, F4 b) { return _mm_div_ps(a, b); }
RBK_INLINE F4 root(F4 a) { return _mm_sqrt_ps(a); }
RBK_INLINE F4 least(F4 a, F4 b) { return _mm_min_ps(b, a); }
RBK_INLINE F4 most(F4 a, F4 b) { return _mm_max_ps(b, a); }
RBK_INLINE I4 below(F4 a, F4 b) { return as_int(_mm_cmplt_ps(a, b)); }
RBK_INLINE I4 up_to(F4 a, F4 b) { return as_int(_mm_cmple_ps(a, b)); }
RBK_INLINE I4 same(F4 a, F4 b) { return as_int(_mm_cmpeq_ps(a, b)); }
RBK_INLINE F4 select(I4 mask, F4 yes, F4 no) { return _mm_blendv_ps(no, yes, as_float(mask)); }
RBK_INLINE uint32_t lane_bits(I4 mask) { return static_cast<uint32_t>(_mm_movemask_ps(as_float(mask))); }

RBK_INLINE I4 add_int(I4 a, I4 b) { return _mm_add_epi32(a, b); }
RBK_INLINE I4 subtract_int(I4 a, I4 b) { return _mm_sub_epi32(a, b); }
RBK_INLINE I4 bits_and(I4 a, I4 b) { return _mm_and_si128(a, b); }
RBK_INLINE I4 bits_or(I4 a, I4 b) { return _mm_or_si128(a, b); }
RBK_INLINE I4 bits_xor(I4 a, I4 b) { return _mm_xor_si128(a, b); }
RBK_INLINE I4 above_int(I4 a, I4 b) { return _mm_cmpgt_epi32(a, b); }
RBK_INLINE I4 same_int(I4 a, I4 b) { return _mm_cmpeq_epi32(a, b); }
template <int kBits>
RBK_INLINE I4 shift_left(I4 a) {
    return _mm_slli_epi32(a, kBits);
}
template <int kBits>
RBK_INLINE I4 shift_right(I4 a) {
    return _mm_srai_epi32(a, kBits);
}
template <int kBits>
RBK_INLINE I4 shift_right_unsigned(I4 a) {
    return _mm_srli_epi32(a, kBits);
}
RBK_INLINE I4 shuffle_bytes(I4 a, I4 indices) { return _mm_shuffle_epi8(a, indices); }
RBK_INLINE I4 shift_left_by(I4 a, const uint32_t* /*counts*/, const uint32_t* factors) {
    return _mm_mullo_epi32(a, load(factors));
}
RBK_INLINE I4 shift_right_by(I4 a, uint32_t count) {
    return _mm_sra_epi32(a, _mm_cvtsi32_si128(static_cast<int>(count)));
}
RBK_INLINE I4 join_pairs(I4 low, I4 high) { return _mm_blend_epi16(low, high, 0xAA); }
RBK_INLINE I4 dot_pairs(I4 a, I4 b) { return _mm_madd_epi16(a, b); }

template <int kI, int kJ, int kK, int kL>
RBK_INLINE F4 shuffle(F4 a, F4 b) {
    return _mm_shuffle_ps(a, b, kI | kJ << 2 | kK << 4 | kL << 6);
}
template <int kBits>
RBK_INLINE F4 blend(F4 a, F4 b) {
    return _mm_blend_ps(a, b, kBits);
}
RBK_INLINE F4 interleave_low(F4 a, F4 b) { return _mm_unpacklo_ps(a, b); }
RBK_INLINE F4 interleave_high(F4 a, F4 b) { return _mm_unpackhi_ps(a, b); }

}  // namespace half
