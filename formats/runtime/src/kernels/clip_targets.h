// Where a block writes.

/// Where the targets of a block lie: in the order of the clip's own file, or wherever a binding leads them.
struct OwnTargets {
    float* out;

    RBK_INLINE OwnTargets from(size_t first) const { return {out + first}; }
    RBK_INLINE static bool has(size_t /*target*/) { return true; }
    RBK_INLINE float* at(size_t target) const { return out + target; }
};
struct BoundTargets {
    float* out;
    const uint32_t* places;

    RBK_INLINE BoundTargets from(size_t first) const { return {out, places + first}; }
    RBK_INLINE bool has(size_t target) const { return places[target] != RBK_NONE; }
    RBK_INLINE float* at(size_t target) const { return out + places[target]; }
};

/// Sets a block's constant scalars, and adds `offset(channel)` to its moving ones.
template <class Targets, class Offset>
RBK_INLINE void write_scalars(const uint8_t* block, const layout::BlockArrays& arrays, Targets targets,
                              const Offset& offset) {
    const uint8_t* next = block + arrays.constant_scalars;
    for (; next < block + arrays.segment_offsets; next += layout::kConstantScalarBytes) {
        const size_t target = read_unaligned<uint16_t>(next);
        if (targets.has(target)) *targets.at(target) = read_unaligned<float>(next + 2);
    }
    for (next = block + arrays.scalars; next < block + arrays.constant_rotations; next += layout::kScalarBytes) {
        const size_t target = read_unaligned<uint16_t>(next);
        if (targets.has(target)) *targets.at(target) += offset(next[2]);
    }
}
