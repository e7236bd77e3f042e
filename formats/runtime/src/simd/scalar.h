// The four lanes that halves.h builds on, in plain C++. Included inside the back end's namespace.

namespace half {

struct F4 {
    float x, y, z, w;
};
struct I4 {
    uint32_t x, y, z, w;
};

inline uint32_t mask_of(bool holds) { return holds ? 0xFFFFFFFF : 0; }
inline int32_t with_sign(uint32_t n) { return static_cast<int32_t>(n); }
inline float float_of(uint32_t n) { return static_cast<float>(with_sign(n)); }
inline uint32_t whole_of(float x) { return x > -0x1p31f && x < 0x1p31f ? static_cast<int32_t>(x) : INT32_MIN; }
template <int kLane>
float pick(F4 a) {
    return kLane == 0 ? a.x : kLane == 1 ? a.y : kLane == 2 ? a.z : a.w;
}
template <class T>
I4 widen(const void* p) {
    const auto one = [p](size_t i) {
        return static_cast<uint32_t>(read_unaligned<T>(static_cast<const char*>(p) + i * sizeof(T)));
    };
    return {one(0), one(1), one(2), one(3)};
}
template <size_t kCount>
void write_bytes(void* p, I4 a) {
    struct Bytes {
        uint8_t bytes[kCount];
    };
    *static_cast<Bytes*>(p) = read_unaligned<Bytes>(&a);
}

inline F4 as_float(I4 a) { return read_unaligned<F4>(&a); }
inline I4 as_int(F4 a) { return read_unaligned<I4>(&a); }
inline F4 to_float(I4 a) { return {float_of(a.x), float_of(a.y), float_of(a.z), float_of(a.w)}; }
inline I4 truncate(F4 a) { return {whole_of(a.x), whole_of(a.y), whole_of(a.z), whole_of(a.w)}; }
inline F4 make(float x, float y, float z, float w) { return {x, y, z, w}; }
inline I4 splat_int(int32_t n) {
    const auto bits = static_cast<uint32_t>(n);
    return {bits, bits, bits, bits};
}
inline float first_lane(F4 a) { return a.x; }

inline I4 load(const void* p) { return read_unaligned<I4>(p); }
inline I4 load_pairs(const void* p, const void* q) {
    const uint64_t both[2] = {read_unaligned<uint64_t>(p), read_unaligned<uint64_t>(q)};
    return load(both);
}
inline I4 load_u8(const void* p) { return widen<uint8_t>(p); }
inline I4 load_i8(const void* p) { return widen<int8_t>(p); }
inline I4 load_u16(const void* p) { return widen<uint16_t>(p); }
inline I4 load_i16(const void* p) { return widen<int16_t>(p); }
inline void store(void* p, I4 a) { write_bytes<16>(p, a); }
inline void store2(void* p, I4 a) { write_bytes<8>(p, a); }

inline F4 add(F4 a, F4 b) { return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w}; }
inline F4 subtract(F4 a, F4 b) { return {a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w}; }
inline F4 multiply(F4 a, F4 b) { return {a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w}; }
inline F4 divide(F4 a, F4 b) { return {a.x / b.x, a.y / b.y, a.z / b.z, a.w / b.w}; }
inline F4 root(F4 a) {
    return {detail::square_root(a.x), detail::square_root(a.y), detail::square_root(a.z), detail::square_root(a.w)};
}
inline F4 least(F4 a, F4 b) {
    return {detail::lesser(a.x, b.x), detail::lesser(a.y, b.y), detail::lesser(a.z, b.z), detail::lesser(a.w, b.w)};
}
inline F4 most(F4 a, F4 b) {
    return {detail::greater(a.x, b.x), detail::greater(a.y, b.y), detail::greater(a.z, b.z), detail::greater(a.w, b.w)};
}
inline I4 below(F4 a, F4 b) { return {mask_of(a.x < b.x), mask_of(a.y < b.y), mask_of(a.z < b.z), mask_of(a.w < b.w)}; }
inline I4 up_to(F4 a, F4 b) {
    return {mask_of(a.x <= b.x), mask_of(a.y <= b.y), mask_of(a.z <= b.z), mask_of(a.w <= b.w)};
}
inline I4 same(F4 a, F4 b) {
    return {mask_of(a.x == b.x), mask_of(a.y == b.y), mask_of(a.z == b.z), mask_of(a.w == b.w)};
}
inline F4 select(I4 mask, F4 yes, F4 no) {
    return {mask.x ? yes.x : no.x, mask.y ? yes.y : no.y, mask.z ? yes.z : no.z, mask.w ? yes.w : no.w};
}
inline uint32_t lane_bits(I4 mask) { return mask.x >> 31 | mask.y >> 31 << 1 | mask.z >> 31 << 2 | mask.w >> 31 << 3; }

inline I4 add_int(I4 a, I4 b) { return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w}; }
inline I4 subtract_int(I4 a, I4 b) { return {a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w}; }
inline I4 bits_and(I4 a, I4 b) { return {a.x & b.x, a.y & b.y, a.z & b.z, a.w & b.w}; }
inline I4 bits_or(I4 a, I4 b) { return {a.x | b.x, a.y | b.y, a.z | b.z, a.w | b.w}; }
inline I4 bits_xor(I4 a, I4 b) { return {a.x ^ b.x, a.y ^ b.y, a.z ^ b.z, a.w ^ b.w}; }
inline I4 above_int(I4 a, I4 b) {
    return {mask_of(with_sign(a.x) > with_sign(b.x)), mask_of(with_sign(a.y) > with_sign(b.y)),
            mask_of(with_sign(a.z) > with_sign(b.z)), mask_of(with_sign(a.w) > with_sign(b.w))};
}
inline I4 same_int(I4 a, I4 b) {
    return {mask_of(a.x == b.x), mask_of(a.y == b.y), mask_of(a.z == b.z), mask_of(a.w == b.w)};
}
template <int kBits>
I4 shift_left(I4 a) {
    return {a.x << kBits, a.y << kBits, a.z << kBits, a.w << kBits};
}
template <int kBits>
I4 shift_right(I4 a) {
    return {static_cast<uint32_t>(with_sign(a.x) >> kBits), static_cast<uint32_t>(with_sign(a.y) >> kBits),
            static_cast<uint32_t>(with_sign(a.z) >> kBits), static_cast<uint32_t>(with_sign(a.w) >> kBits)};
}
template <int kBits>
I4 shift_right_unsigned(I4 a) {
    return {a.x >> kBits, a.y >> kBits, a.z >> kBits, a.w >> kBits};
}
inline I4 shuffle_bytes(I4 a, I4 indices) {
    const auto *from = reinterpret_cast<const uint8_t*>(&a), *index = reinterpret_cast<const uint8_t*>(&indices);
    uint8_t to[16];
    for (int i = 0; i < 16; ++i) to[i] = index[i] < 16 ? from[index[i]] : 0;
    return load(to);
}
inline I4 shift_left_by(I4 a, const uint32_t* counts, const uint32_t* /*factors*/) {
    return {a.x << counts[0], a.y << counts[1], a.z << counts[2], a.w << counts[3]};
}
inline I4 shift_right_by(I4 a, uint32_t count) {
    const auto one = [count](uint32_t n) { return static_cast<uint32_t>(with_sign(n) >> count); };
    return {one(a.x), one(a.y), one(a.z), one(a.w)};
}
inline I4 join_pairs(I4 low, I4 high) {
    return bits_or(bits_and(low, splat_int(0xFFFF)), bits_and(high, splat_int(~0xFFFF)));
}
inline I4 dot_pairs(I4 a, I4 b) {
    const auto product = [](uint32_t m, uint32_t n) {
        return static_cast<uint32_t>(static_cast<int16_t>(m) * static_cast<int16_t>(n));
    };
    const auto one = [&](uint32_t m, uint32_t n) { return product(m, n) + product(m >> 16, n >> 16); };
    return {one(a.x, b.x), one(a.y, b.y), one(a.z, b.z), one(a.w, b.w)};
}

template <int kI, int kJ, int kK, int kL>
F4 shuffle(F4 a, F4 b) {
    return {pick<kI>(a), pick<kJ>(a), pick<kK>(b), pick<kL>(b)};
}
template <int kBits>
F4 blend(F4 a, F4 b) {
    return {kBits & 1 ? b.x : a.x, kBits & 2 ? b.y : a.y, kBits & 4 ? b.z : a.z, kBits & 8 ? b.w : a.w};
}
inline F4 interleave_low(F4 a, F4 b) { return {a.x, b.x, a.y, b.y}; }
inline F4 interleave_high(F4 a, F4 b) { return {a.z, b.z, a.w, b.w}; }

}  // namespace half
