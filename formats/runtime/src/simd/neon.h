// The four lanes that halves.h builds on, in AArch64 NEON. Included inside the back end's namespace.

namespace half {

using F4 = float32x4_t;
using I4 = int32x4_t;

RBK_INLINE I4 signed_lanes(uint32x4_t a) { return vreinterpretq_s32_u32(a); }
RBK_INLINE uint32x4_t unsigned_lanes(I4 a) { return vreinterpretq_u32_s32(a); }

RBK_INLINE F4 as_float(I4 a) { return vreinterpretq_f32_s32(a); }
RBK_INLINE I4 as_int(F4 a) { return vreinterpretq_s32_f32(a); }
RBK_INLINE F4 to_float(I4 a) { return vcvtq_f32_s32(a); }
RBK_INLINE I4 truncate(F4 a) { return vcvtq_s32_f32(a); }
RBK_INLINE F4 make(float x, float y, float z, float w) {
    return vsetq_lane_f32(w, vsetq_lane_f32(z, vsetq_lane_f32(y, vdupq_n_f32(x), 1), 2), 3);
}
RBK_INLINE I4 splat_int(int32_t n) { return vdupq_n_s32(n); }
RBK_INLINE float first_lane(F4 a) { return vgetq_lane_f32(a, 0); }

RBK_INLINE I4 load(const void* p) { return vreinterpretq_s32_u8(vld1q_u8(static_cast<const uint8_t*>(p))); }
RBK_INLINE I4 load_pairs(const void* p, const void* q) {
    return vcombine_s32(vcreate_s32(read_unaligned<uint64_t>(p)), vcreate_s32(read_unaligned<uint64_t>(q)));
}
RBK_INLINE I4 load_u8(const void* p) {
    return signed_lanes(vmovl_u16(vget_low_u16(vmovl_u8(vcreate_u8(read_unaligned<uint32_t>(p))))));
}
RBK_INLINE I4 load_i8(const void* p) {
    return vmovl_s16(vget_low_s16(vmovl_s8(vcreate_s8(read_unaligned<uint32_t>(p)))));
}
RBK_INLINE I4 load_u16(const void* p) { return signed_lanes(vmovl_u16(vcreate_u16(read_unaligned<uint64_t>(p)))); }
RBK_INLINE I4 load_i16(const void* p) { return vmovl_s16(vcreate_s16(read_unaligned<uint64_t>(p))); }
RBK_INLINE void store(void* p, I4 a) { vst1q_u8(static_cast<uint8_t*>(p), vreinterpretq_u8_s32(a)); }
RBK_INLINE void store2(void* p, I4 a) { vst1_u8(static_cast<uint8_t*>(p), vget_low_u8(vreinterpretq_u8_s32(a))); }

RBK_INLINE F4 add(F4 a, F4 b) { return vaddq_f32(a, b); }
RBK_INLINE F4 subtract(F4 a, F4 b) { return vsubq_f32(a, b); }
RBK_INLINE F4 multiply(F4 a, F4 b) { return vmulq_f32(a, b); }
RBK_INLINE F4 divide(F4 a, F4 b) { return vdivq_f32(a, b); }
RBK_INLINE F4 root(F4 a) { return vsqrtq_f32(a); }
// vminq and vmaxq treat NaN and signed zeros differently from the other back ends.
RBK_INLINE F4 least(F4 a, F4 b) { return vbslq_f32(vcltq_f32(b, a), b, a); }
RBK_INLINE F4 most(F4 a, F4 b) { return vbslq_f32(vcgtq_f32(b, a), b, a); }
RBK_INLINE I4 below(F4 a, F4 b) { return signed_lanes(vcltq_f32(a, b)); }
RBK_INLINE I4 up_to(F4 a, F4 b) { return signed_lanes(vcleq_f32(a, b)); }
RBK_INLINE I4 same(F4 a, F4 b) { return signed_lanes(vceqq_f32(a, b)); }
RBK_INLINE F4 select(I4 mask, F4 yes, F4 no) { return vbslq_f32(unsigned_lanes(mask), yes, no); }
RBK_INLINE uint32_t lane_bits(I4 mask) {
    constexpr uint32_t kPlaces[4] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(unsigned_lanes(vshrq_n_s32(mask, 31)), vld1q_u32(kPlaces)));
}

RBK_INLINE I4 add_int(I4 a, I4 b) { return signed_lanes(vaddq_u32(unsigned_lanes(a), unsigned_lanes(b))); }
RBK_INLINE I4 subtract_int(I4 a, I4 b) { return signed_lanes(vsubq_u32(unsigned_lanes(a), unsigned_lanes(b))); }
RBK_INLINE I4 bits_and(I4 a, I4 b) { return vandq_s32(a, b); }
RBK_INLINE I4 bits_or(I4 a, I4 b) { return vorrq_s32(a, b); }
RBK_INLINE I4 bits_xor(I4 a, I4 b) { return veorq_s32(a, b); }
RBK_INLINE I4 above_int(I4 a, I4 b) { return signed_lanes(vcgtq_s32(a, b)); }
RBK_INLINE I4 same_int(I4 a, I4 b) { return signed_lanes(vceqq_s32(a, b)); }
template <int kBits>
RBK_INLINE I4 shift_left(I4 a) {
    return vshlq_n_s32(a, kBits);
}
template <int kBits>
RBK_INLINE I4 shift_right(I4 a) {
    return vshrq_n_s32(a, kBits);
}
template <int kBits>
RBK_INLINE I4 shift_right_unsigned(I4 a) {
    return signed_lanes(vshrq_n_u32(unsigned_lanes(a), kBits));
}
RBK_INLINE I4 shuffle_bytes(I4 a, I4 indices) {
    return vreinterpretq_s32_u8(vqtbl1q_u8(vreinterpretq_u8_s32(a), vreinterpretq_u8_s32(indices)));
}
RBK_INLINE I4 shift_left_by(I4 a, const uint32_t* counts, const uint32_t* /*factors*/) {
    return vshlq_s32(a, load(counts));
}
RBK_INLINE I4 shift_right_by(I4 a, uint32_t count) { return vshlq_s32(a, vdupq_n_s32(-static_cast<int32_t>(count))); }
RBK_INLINE I4 join_pairs(I4 low, I4 high) { return vbslq_s32(vdupq_n_u32(0xFFFF), low, high); }
RBK_INLINE I4 dot_pairs(I4 a, I4 b) {
    const int16x8_t x = vreinterpretq_s16_s32(a), y = vreinterpretq_s16_s32(b);
    return vpaddq_s32(vmull_s16(vget_low_s16(x), vget_low_s16(y)), vmull_high_s16(x, y));
}

template <int kI, int kJ, int kK, int kL>
RBK_INLINE F4 shuffle(F4 a, F4 b) {
#if defined(__clang__) || __GNUC__ >= 12
    return __builtin_shufflevector(a, b, kI, kJ, kK + 4, kL + 4);
#else
    return make(vgetq_lane_f32(a, kI), vgetq_lane_f32(a, kJ), vgetq_lane_f32(b, kK), vgetq_lane_f32(b, kL));
#endif
}
template <int kBits>
RBK_INLINE F4 blend(F4 a, F4 b) {
    constexpr int32_t kMask[4] = {-(kBits & 1), -(kBits >> 1 & 1), -(kBits >> 2 & 1), -(kBits >> 3 & 1)};
    return select(vld1q_s32(kMask), b, a);
}
RBK_INLINE F4 interleave_low(F4 a, F4 b) { return vzip1q_f32(a, b); }
RBK_INLINE F4 interleave_high(F4 a, F4 b) { return vzip2q_f32(a, b); }

}  // namespace half
