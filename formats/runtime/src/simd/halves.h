// The operations of simd.h as two halves of four lanes. Included inside a back end's namespace, after its `half`.

struct F8 {
    half::F4 low, high;
};
struct I8 {
    half::I4 low, high;
};

RBK_INLINE F8 as_float(I8 a) { return {half::as_float(a.low), half::as_float(a.high)}; }
RBK_INLINE I8 as_int(F8 a) { return {half::as_int(a.low), half::as_int(a.high)}; }
RBK_INLINE F8 to_float(I8 a) { return {half::to_float(a.low), half::to_float(a.high)}; }
RBK_INLINE I8 truncate(F8 a) { return {half::truncate(a.low), half::truncate(a.high)}; }

RBK_INLINE F8 splat_halves(float x, float y) { return {half::make(x, x, x, x), half::make(y, y, y, y)}; }
RBK_INLINE F8 splat(float x) { return splat_halves(x, x); }
RBK_INLINE I8 splat_int(int32_t n) { return {half::splat_int(n), half::splat_int(n)}; }
RBK_INLINE F8 repeat(float x, float y, float z, float w) { return {half::make(x, y, z, w), half::make(x, y, z, w)}; }

RBK_INLINE I8 load_int_halves(const void* p, const void* q) { return {half::load(p), half::load(q)}; }
RBK_INLINE I8 load_int(const void* p) { return load_int_halves(p, static_cast<const char*>(p) + 16); }
RBK_INLINE I8 load_int_repeated(const void* p) { return load_int_halves(p, p); }
RBK_INLINE F8 load(const float* p) { return as_float(load_int(p)); }
RBK_INLINE F8 load_halves(const float* p, const float* q) { return as_float(load_int_halves(p, q)); }
RBK_INLINE F8 load_repeated(const float* p) { return load_halves(p, p); }
RBK_INLINE F8 load_pairs(const float* p, const float* q, const float* r, const float* s) {
    return as_float({half::load_pairs(p, q), half::load_pairs(r, s)});
}
RBK_INLINE I8 load_u8(const void* p, const void* q) { return {half::load_u8(p), half::load_u8(q)}; }
RBK_INLINE I8 load_i8(const void* p, const void* q) { return {half::load_i8(p), half::load_i8(q)}; }
RBK_INLINE I8 load_u16(const void* p, const void* q) { return {half::load_u16(p), half::load_u16(q)}; }
RBK_INLINE I8 load_i16(const void* p, const void* q) { return {half::load_i16(p), half::load_i16(q)}; }
RBK_INLINE I8 load_u8(const void* p) { return load_u8(p, static_cast<const char*>(p) + 4); }
RBK_INLINE I8 load_i8(const void* p) { return load_i8(p, static_cast<const char*>(p) + 4); }
RBK_INLINE I8 load_u16(const void* p) { return load_u16(p, static_cast<const char*>(p) + 8); }
RBK_INLINE I8 load_i16(const void* p) { return load_i16(p, static_cast<const char*>(p) + 8); }

RBK_INLINE void store_int(void* p, I8 a) {
    half::store(p, a.low);
    half::store(static_cast<char*>(p) + 16, a.high);
}
RBK_INLINE void store(float* p, F8 a) { store_int(p, as_int(a)); }
RBK_INLINE void store_low(float* p, F8 a) { half::store(p, half::as_int(a.low)); }
RBK_INLINE void store_high(float* p, F8 a) { half::store(p, half::as_int(a.high)); }
RBK_INLINE void store_low2(float* p, F8 a) { half::store2(p, half::as_int(a.low)); }
RBK_INLINE void store_high2(float* p, F8 a) { half::store2(p, half::as_int(a.high)); }
RBK_INLINE float first_lane(F8 a) { return half::first_lane(a.low); }

RBK_INLINE F8 operator+(F8 a, F8 b) { return {half::add(a.low, b.low), half::add(a.high, b.high)}; }
RBK_INLINE F8 operator-(F8 a, F8 b) { return {half::subtract(a.low, b.low), half::subtract(a.high, b.high)}; }
RBK_INLINE F8 operator*(F8 a, F8 b) { return {half::multiply(a.low, b.low), half::multiply(a.high, b.high)}; }
RBK_INLINE F8 operator/(F8 a, F8 b) { return {half::divide(a.low, b.low), half::divide(a.high, b.high)}; }
RBK_INLINE F8 square_root(F8 a) { return {half::root(a.low), half::root(a.high)}; }
RBK_INLINE F8 lesser(F8 a, F8 b) { return {half::least(a.low, b.low), half::least(a.high, b.high)}; }
RBK_INLINE F8 greater(F8 a, F8 b) { return {half::most(a.low, b.low), half::most(a.high, b.high)}; }

RBK_INLINE I8 operator<(F8 a, F8 b) { return {half::below(a.low, b.low), half::below(a.high, b.high)}; }
RBK_INLINE I8 operator<=(F8 a, F8 b) { return {half::up_to(a.low, b.low), half::up_to(a.high, b.high)}; }
RBK_INLINE I8 equal(F8 a, F8 b) { return {half::same(a.low, b.low), half::same(a.high, b.high)}; }
RBK_INLINE F8 select(I8 mask, F8 yes, F8 no) {
    return {half::select(mask.low, yes.low, no.low), half::select(mask.high, yes.high, no.high)};
}
RBK_INLINE uint32_t lane_bits(I8 mask) { return half::lane_bits(mask.low) | half::lane_bits(mask.high) << 4; }

RBK_INLINE I8 operator+(I8 a, I8 b) { return {half::add_int(a.low, b.low), half::add_int(a.high, b.high)}; }
RBK_INLINE I8 operator-(I8 a, I8 b) { return {half::subtract_int(a.low, b.low), half::subtract_int(a.high, b.high)}; }
RBK_INLINE I8 operator&(I8 a, I8 b) { return {half::bits_and(a.low, b.low), half::bits_and(a.high, b.high)}; }
RBK_INLINE I8 operator|(I8 a, I8 b) { return {half::bits_or(a.low, b.low), half::bits_or(a.high, b.high)}; }
RBK_INLINE I8 operator^(I8 a, I8 b) { return {half::bits_xor(a.low, b.low), half::bits_xor(a.high, b.high)}; }
RBK_INLINE I8 operator>(I8 a, I8 b) { return {half::above_int(a.low, b.low), half::above_int(a.high, b.high)}; }
RBK_INLINE I8 equal(I8 a, I8 b) { return {half::same_int(a.low, b.low), half::same_int(a.high, b.high)}; }
template <int kBits>
RBK_INLINE I8 shift_left(I8 a) {
    return {half::shift_left<kBits>(a.low), half::shift_left<kBits>(a.high)};
}
template <int kBits>
RBK_INLINE I8 shift_right(I8 a) {
    return {half::shift_right<kBits>(a.low), half::shift_right<kBits>(a.high)};
}
template <int kBits>
RBK_INLINE I8 shift_right_unsigned(I8 a) {
    return {half::shift_right_unsigned<kBits>(a.low), half::shift_right_unsigned<kBits>(a.high)};
}
RBK_INLINE I8 shuffle_bytes(I8 a, I8 indices) {
    return {half::shuffle_bytes(a.low, indices.low), half::shuffle_bytes(a.high, indices.high)};
}
RBK_INLINE I8 shift_left_by(I8 a, const uint32_t* counts, const uint32_t* factors) {
    return {half::shift_left_by(a.low, counts, factors), half::shift_left_by(a.high, counts + 4, factors + 4)};
}
RBK_INLINE I8 shift_right_by(I8 a, const uint32_t* counts) {
    return {half::shift_right_by(a.low, *counts), half::shift_right_by(a.high, *counts)};
}
RBK_INLINE I8 join_pairs(I8 a, I8 b) { return {half::join_pairs(a.low, b.low), half::join_pairs(a.high, b.high)}; }
RBK_INLINE I8 dot_pairs(I8 a, I8 b) { return {half::dot_pairs(a.low, b.low), half::dot_pairs(a.high, b.high)}; }

template <int kI, int kJ, int kK, int kL>
RBK_INLINE F8 shuffle(F8 a, F8 b) {
    return {half::shuffle<kI, kJ, kK, kL>(a.low, b.low), half::shuffle<kI, kJ, kK, kL>(a.high, b.high)};
}
template <int kI, int kJ, int kK, int kL>
RBK_INLINE F8 shuffle(F8 a) {
    return shuffle<kI, kJ, kK, kL>(a, a);
}
template <int kBits>
RBK_INLINE F8 blend(F8 a, F8 b) {
    return {half::blend<kBits>(a.low, b.low), half::blend<kBits>(a.high, b.high)};
}
RBK_INLINE F8 interleave_low(F8 a, F8 b) {
    return {half::interleave_low(a.low, b.low), half::interleave_low(a.high, b.high)};
}
RBK_INLINE F8 interleave_high(F8 a, F8 b) {
    return {half::interleave_high(a.low, b.low), half::interleave_high(a.high, b.high)};
}
RBK_INLINE F8 low_halves(F8 a, F8 b) { return {a.low, b.low}; }
RBK_INLINE F8 high_halves(F8 a, F8 b) { return {a.high, b.high}; }
