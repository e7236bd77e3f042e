// The four lanes that halves.h builds on, in WebAssembly SIMD. Included inside the back end's namespace.

namespace half {

using F4 = v128_t;
using I4 = v128_t;

RBK_INLINE F4 as_float(I4 a) { return a; }
RBK_INLINE I4 as_int(F4 a) { return a; }
RBK_INLINE F4 to_float(I4 a) { return wasm_f32x4_convert_i32x4(a); }
RBK_INLINE I4 truncate(F4 a) { return wasm_i32x4_trunc_sat_f32x4(a); }
RBK_INLINE F4 make(float x, float y, float z, float w) { return wasm_f32x4_make(x, y, z, w); }
RBK_INLINE I4 splat_int(int32_t n) { return wasm_i32x4_splat(n); }
RBK_INLINE float first_lane(F4 a) { return wasm_f32x4_extract_lane(a, 0); }

RBK_INLINE I4 load(const void* p) { return wasm_v128_load(p); }
RBK_INLINE I4 load_pairs(const void* p, const void* q) { return wasm_v128_load64_lane(q, wasm_v128_load64_zero(p), 1); }
RBK_INLINE I4 load_u8(const void* p) {
    return wasm_u32x4_extend_low_u16x8(wasm_u16x8_extend_low_u8x16(wasm_v128_load32_zero(p)));
}
RBK_INLINE I4 load_i8(const void* p) {
    return wasm_i32x4_extend_low_i16x8(wasm_i16x8_extend_low_i8x16(wasm_v128_load32_zero(p)));
}
RBK_INLINE I4 load_u16(const void* p) { return wasm_u32x4_load16x4(p); }
RBK_INLINE I4 load_i16(const void* p) { return wasm_i32x4_load16x4(p); }
RBK_INLINE void store(void* p, I4 a) { wasm_v128_store(p, a); }
RBK_INLINE void store2(void* p, I4 a) { wasm_v128_store64_lane(p, a, 0); }

RBK_INLINE F4 add(F4 a, F4 b) { return wasm_f32x4_add(a, b); }
RBK_INLINE F4 subtract(F4 a, F4 b) { return wasm_f32x4_sub(a, b); }
RBK_INLINE F4 multiply(F4 a, F4 b) { return wasm_f32x4_mul(a, b); }
RBK_INLINE F4 divide(F4 a, F4 b) { return wasm_f32x4_div(a, b); }
RBK_INLINE F4 root(F4 a) { return wasm_f32x4_sqrt(a); }
RBK_INLINE F4 least(F4 a, F4 b) { return wasm_f32x4_pmin(a, b); }
RBK_INLINE F4 most(F4 a, F4 b) { return wasm_f32x4_pmax(a, b); }
RBK_INLINE I4 below(F4 a, F4 b) { return wasm_f32x4_lt(a, b); }
RBK_INLINE I4 up_to(F4 a, F4 b) { return wasm_f32x4_le(a, b); }
RBK_INLINE I4 same(F4 a, F4 b) { return wasm_f32x4_eq(a, b); }
RBK_INLINE F4 select(I4 mask, F4 yes, F4 no) { return wasm_v128_bitselect(yes, no, mask); }
RBK_INLINE uint32_t lane_bits(I4 mask) { return wasm_i32x4_bitmask(mask); }

RBK_INLINE I4 add_int(I4 a, I4 b) { return wasm_i32x4_add(a, b); }
RBK_INLINE I4 subtract_int(I4 a, I4 b) { return wasm_i32x4_sub(a, b); }
RBK_INLINE I4 bits_and(I4 a, I4 b) { return wasm_v128_and(a, b); }
RBK_INLINE I4 bits_or(I4 a, I4 b) { return wasm_v128_or(a, b); }
RBK_INLINE I4 bits_xor(I4 a, I4 b) { return wasm_v128_xor(a, b); }
RBK_INLINE I4 above_int(I4 a, I4 b) { return wasm_i32x4_gt(a, b); }
RBK_INLINE I4 same_int(I4 a, I4 b) { return wasm_i32x4_eq(a, b); }
template <int kBits>
RBK_INLINE I4 shift_left(I4 a) {
    return wasm_i32x4_shl(a, kBits);
}
template <int kBits>
RBK_INLINE I4 shift_right(I4 a) {
    return wasm_i32x4_shr(a, kBits);
}
template <int kBits>
RBK_INLINE I4 shift_right_unsigned(I4 a) {
    return wasm_u32x4_shr(a, kBits);
}
RBK_INLINE I4 shuffle_bytes(I4 a, I4 indices) { return wasm_i8x16_swizzle(a, indices); }
RBK_INLINE I4 shift_left_by(I4 a, const uint32_t* /*counts*/, const uint32_t* factors) {
    return wasm_i32x4_mul(a, load(factors));
}
RBK_INLINE I4 shift_right_by(I4 a, uint32_t count) { return wasm_i32x4_shr(a, count); }
RBK_INLINE I4 join_pairs(I4 low, I4 high) { return wasm_v128_bitselect(low, high, splat_int(0xFFFF)); }
RBK_INLINE I4 dot_pairs(I4 a, I4 b) { return wasm_i32x4_dot_i16x8(a, b); }

template <int kI, int kJ, int kK, int kL>
RBK_INLINE F4 shuffle(F4 a, F4 b) {
    return __builtin_shufflevector(a, b, kI, kJ, kK + 4, kL + 4);
}
template <int kBits>
RBK_INLINE F4 blend(F4 a, F4 b) {
    return __builtin_shufflevector(a, b, kBits & 1 ? 4 : 0, kBits & 2 ? 5 : 1, kBits & 4 ? 6 : 2, kBits & 8 ? 7 : 3);
}
RBK_INLINE F4 interleave_low(F4 a, F4 b) { return __builtin_shufflevector(a, b, 0, 4, 1, 5); }
RBK_INLINE F4 interleave_high(F4 a, F4 b) { return __builtin_shufflevector(a, b, 2, 6, 3, 7); }

}  // namespace half
