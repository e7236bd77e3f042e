// The operations of simd.h in one AVX2 register. Included inside the back end's namespace.

struct F8 {
    __m256 v;
};
struct I8 {
    __m256i v;
};

RBK_INLINE __m128i read16(const void* p) { return _mm_loadu_si128(static_cast<const __m128i*>(p)); }
RBK_INLINE __m128i read8(const void* p) { return _mm_loadl_epi64(static_cast<const __m128i*>(p)); }
RBK_INLINE __m128i read4_twice(const void* p, const void* q) {
    return _mm_insert_epi32(_mm_cvtsi32_si128(read_unaligned<int32_t>(p)), read_unaligned<int32_t>(q), 1);
}
RBK_INLINE __m128i read8_twice(const void* p, const void* q) { return _mm_unpacklo_epi64(read8(p), read8(q)); }
RBK_INLINE void write8(void* p, __m128 v) { _mm_storel_epi64(static_cast<__m128i*>(p), _mm_castps_si128(v)); }

RBK_INLINE F8 as_float(I8 a) { return {_mm256_castsi256_ps(a.v)}; }
RBK_INLINE I8 as_int(F8 a) { return {_mm256_castps_si256(a.v)}; }
RBK_INLINE F8 to_float(I8 a) { return {_mm256_cvtepi32_ps(a.v)}; }
RBK_INLINE I8 truncate(F8 a) { return {_mm256_cvttps_epi32(a.v)}; }

RBK_INLINE F8 splat(float x) { return {_mm256_set1_ps(x)}; }
RBK_INLINE I8 splat_int(int32_t n) { return {_mm256_set1_epi32(n)}; }
RBK_INLINE F8 splat_halves(float x, float y) { return {_mm256_blend_ps(_mm256_set1_ps(x), _mm256_set1_ps(y), 0xF0)}; }
RBK_INLINE F8 repeat(float x, float y, float z, float w) { return {_mm256_setr_ps(x, y, z, w, x, y, z, w)}; }

RBK_INLINE F8 load(const float* p) { return {_mm256_loadu_ps(p)}; }
RBK_INLINE F8 load_halves(const float* p, const float* q) {
    return {_mm256_insertf128_ps(_mm256_castps128_ps256(_mm_loadu_ps(p)), _mm_loadu_ps(q), 1)};
}
RBK_INLINE I8 load_int(const void* p) { return {_mm256_loadu_si256(static_cast<const __m256i*>(p))}; }
RBK_INLINE I8 load_int_halves(const void* p, const void* q) {
    return {_mm256_inserti128_si256(_mm256_castsi128_si256(read16(p)), read16(q), 1)};
}
RBK_INLINE I8 load_int_repeated(const void* p) { return {_mm256_broadcastsi128_si256(read16(p))}; }
RBK_INLINE F8 load_repeated(const float* p) { return as_float(load_int_repeated(p)); }
RBK_INLINE __m256 spread(const float* pair) { return _mm256_castpd_ps(_mm256_set1_pd(read_unaligned<double>(pair))); }
RBK_INLINE F8 load_pairs(const float* p, const float* q, const float* r, const float* s) {
    return {_mm256_blend_ps(_mm256_blend_ps(spread(p), spread(q), 0x0C), _mm256_blend_ps(spread(r), spread(s), 0xC0),
                            0xF0)};
}
RBK_INLINE I8 load_u8(const void* p) { return {_mm256_cvtepu8_epi32(read8(p))}; }
RBK_INLINE I8 load_i8(const void* p) { return {_mm256_cvtepi8_epi32(read8(p))}; }
RBK_INLINE I8 load_u16(const void* p) { return {_mm256_cvtepu16_epi32(read16(p))}; }
RBK_INLINE I8 load_i16(const void* p) { return {_mm256_cvtepi16_epi32(read16(p))}; }
RBK_INLINE I8 load_u8(const void* p, const void* q) { return {_mm256_cvtepu8_epi32(read4_twice(p, q))}; }
RBK_INLINE I8 load_i8(const void* p, const void* q) { return {_mm256_cvtepi8_epi32(read4_twice(p, q))}; }
RBK_INLINE I8 load_u16(const void* p, const void* q) { return {_mm256_cvtepu16_epi32(read8_twice(p, q))}; }
RBK_INLINE I8 load_i16(const void* p, const void* q) { return {_mm256_cvtepi16_epi32(read8_twice(p, q))}; }

RBK_INLINE void store(float* p, F8 a) { _mm256_storeu_ps(p, a.v); }
RBK_INLINE void store_int(void* p, I8 a) { _mm256_storeu_si256(static_cast<__m256i*>(p), a.v); }
RBK_INLINE void store_low(float* p, F8 a) { _mm_storeu_ps(p, _mm256_castps256_ps128(a.v)); }
RBK_INLINE void store_high(float* p, F8 a) { _mm_storeu_ps(p, _mm256_extractf128_ps(a.v, 1)); }
RBK_INLINE void store_low2(float* p, F8 a) { write8(p, _mm256_castps256_ps128(a.v)); }
RBK_INLINE void store_high2(float* p, F8 a) { write8(p, _mm256_extractf128_ps(a.v, 1)); }
RBK_INLINE float first_lane(F8 a) { return _mm256_cvtss_f32(a.v); }

RBK_INLINE F8 operator+(F8 a, F8 b) { return {_mm256_add_ps(a.v, b.v)}; }
RBK_INLINE F8 operator-(F8 a, F8 b) { return {_mm256_sub_ps(a.v, b.v)}; }
RBK_INLINE F8 operator*(F8 a, F8 b) { return {_mm256_mul_ps(a.v, b.v)}; }
RBK_INLINE F8 operator/(F8 a, F8 b) { return {_mm256_div_ps(a.v, b.v)}; }
RBK_INLINE F8 square_root(F8 a) { return {_mm256_sqrt_ps(a.v)}; }
RBK_INLINE F8 lesser(F8 a, F8 b) { return {_mm256_min_ps(b.v, a.v)}; }
RBK_INLINE F8 greater(F8 a, F8 b) { return {_mm256_max_ps(b.v, a.v)}; }

RBK_INLINE I8 operator<(F8 a, F8 b) { return as_int({_mm256_cmp_ps(a.v, b.v, _CMP_LT_OQ)}); }
RBK_INLINE I8 operator<=(F8 a, F8 b) { return as_int({_mm256_cmp_ps(a.v, b.v, _CMP_LE_OQ)}); }
RBK_INLINE I8 equal(F8 a, F8 b) { return as_int({_mm256_cmp_ps(a.v, b.v, _CMP_EQ_OQ)}); }
RBK_INLINE F8 select(I8 mask, F8 yes, F8 no) { return {_mm256_blendv_ps(no.v, yes.v, as_float(mask).v)}; }
RBK_INLINE uint32_t lane_bits(I8 mask) { return static_cast<uint32_t>(_mm256_movemask_ps(as_float(mask).v)); }

RBK_INLINE I8 operator+(I8 a, I8 b) { return {_mm256_add_epi32(a.v, b.v)}; }
RBK_INLINE I8 operator-(I8 a, I8 b) { return {_mm256_sub_epi32(a.v, b.v)}; }
RBK_INLINE I8 operator&(I8 a, I8 b) { return {_mm256_and_si256(a.v, b.v)}; }
RBK_INLINE I8 operator|(I8 a, I8 b) { return {_mm256_or_si256(a.v, b.v)}; }
RBK_INLINE I8 operator^(I8 a, I8 b) { return {_mm256_xor_si256(a.v, b.v)}; }
RBK_INLINE I8 operator>(I8 a, I8 b) { return {_mm256_cmpgt_epi32(a.v, b.v)}; }
RBK_INLINE I8 equal(I8 a, I8 b) { return {_mm256_cmpeq_epi32(a.v, b.v)}; }
template <int kBits>
RBK_INLINE I8 shift_left(I8 a) {
    return {_mm256_slli_epi32(a.v, kBits)};
}
template <int kBits>
RBK_INLINE I8 shift_right(I8 a) {
    return {_mm256_srai_epi32(a.v, kBits)};
}
template <int kBits>
RBK_INLINE I8 shift_right_unsigned(I8 a) {
    return {_mm256_srli_epi32(a.v, kBits)};
}
RBK_INLINE I8 shuffle_bytes(I8 a, I8 indices) { return {_mm256_shuffle_epi8(a.v, indices.v)}; }
RBK_INLINE I8 shift_left_by(I8 a, const uint32_t* counts, const uint32_t* /*factors*/) {
    return {_mm256_sllv_epi32(a.v, load_int(counts).v)};
}
RBK_INLINE I8 shift_right_by(I8 a, const uint32_t* counts) { return {_mm256_srav_epi32(a.v, load_int(counts).v)}; }
RBK_INLINE I8 join_pairs(I8 low, I8 high) { return {_mm256_blend_epi16(low.v, high.v, 0xAA)}; }
RBK_INLINE I8 dot_pairs(I8 a, I8 b) { return {_mm256_madd_epi16(a.v, b.v)}; }

template <int kI, int kJ, int kK, int kL>
RBK_INLINE F8 shuffle(F8 a, F8 b) {
    return {_mm256_shuffle_ps(a.v, b.v, kI | kJ << 2 | kK << 4 | kL << 6)};
}
template <int kI, int kJ, int kK, int kL>
RBK_INLINE F8 shuffle(F8 a) {
    return as_float({_mm256_shuffle_epi32(as_int(a).v, kI | kJ << 2 | kK << 4 | kL << 6)});
}
template <int kBits>
RBK_INLINE F8 blend(F8 a, F8 b) {
    return {_mm256_blend_ps(a.v, b.v, kBits | kBits << 4)};
}
RBK_INLINE F8 interleave_low(F8 a, F8 b) { return as_float({_mm256_unpacklo_epi32(as_int(a).v, as_int(b).v)}); }
RBK_INLINE F8 interleave_high(F8 a, F8 b) { return as_float({_mm256_unpackhi_epi32(as_int(a).v, as_int(b).v)}); }
RBK_INLINE F8 low_halves(F8 a, F8 b) { return {_mm256_permute2f128_ps(a.v, b.v, 0x20)}; }
RBK_INLINE F8 high_halves(F8 a, F8 b) { return {_mm256_permute2f128_ps(a.v, b.v, 0x31)}; }
