// Applies a clip's blocks to a whole pose, or to one joint.

RBK_INLINE float scalar_offset(const ChannelValues& values, uint8_t channel, float fraction) {
    const float* pair = values.pairs[channel];
    return pair[0] + (pair[1] - pair[0]) * fraction;
}

RBK_INLINE void copy_floats(const float* from, size_t count, float* to) {
    constexpr size_t kRun = 40;
    if (count < kRun) {
        for (size_t i = 0; i < count; ++i) static_cast<volatile float*>(to)[i] = from[i];  // never a call to memcpy
        return;
    }
    const auto copy_run = [&](size_t start) {
        RBK_UNROLL
        for (size_t i = 0; i < kRun; i += 8) store(to + start + i, load(from + start + i));
    };
    for (size_t start = 0; start < count - kRun; start += kRun) copy_run(start);
    copy_run(count - kRun);
}

template <class Targets>
RBK_INLINE void apply_blocks(const uint8_t* block, uint32_t block_count, const ClipMoment& moment, size_t stride,
                             const float* rest, size_t count, Targets pose) {
    RowWeights weights;
    ChannelValues values;
    spread_weights(moment, weights);
    const float fraction = moment.fraction;
    const SlerpPair slerp = slerp_pair(fraction);
    copy_floats(rest, count, pose.out);
    for (; block_count > 0; --block_count) {
        const auto header = read_unaligned<layout::BlockHeader>(block);
        const layout::BlockArrays arrays(header);
        const Targets targets = pose.from(header.first * stride);
        decode_channels<true>(block, block + arrays.segment_offsets, moment.segment, weights, 0, values);
        const uint8_t* next = block + arrays.constant_rotations;
        for (size_t left = header.constant_rotations, width = 0; left > 0; left -= width) {
            width = lesser(left, layout::kBatchRotations);
            scatter_rotations(decode_constant_rotations(next, width, 0), next, width, targets);
            next += layout::kConstantRotationBytes * width;
        }
        write_scalars(block, arrays, targets,
                      [&](uint8_t channel) { return scalar_offset(values, channel, fraction); });
        write_moving_rotations(block + arrays.rotations, header.rotations, header.fine_rotations, values, slerp,
                               targets);
        block += header.size;
    }
}

void sample_blocks(const uint8_t* block, uint32_t block_count, const ClipMoment& moment, size_t stride,
                   const float* rest, size_t count, float* out) {
    apply_blocks(block, block_count, moment, stride, rest, count, OwnTargets{out});
}

void sample_bound_blocks(const uint8_t* block, uint32_t block_count, const ClipMoment& moment, size_t stride,
                         const float* rest, size_t count, float* out, const uint32_t* places) {
    apply_blocks(block, block_count, moment, stride, rest, count, BoundTargets{out, places});
}

/// The index of the last of a block's rotations that is for `joint`, or `count`.
inline size_t find_rotation(const uint8_t* batches, size_t count, size_t bytes_each, uint32_t joint) {
    for (size_t i = count; i-- > 0;) {
        if (batches[layout::BatchPlace(i, count, bytes_each).at(layout::kJointPlane)] == joint) return i;
    }
    return count;
}

/// One moving rotation as a batch of its own.
inline RotationBatch lone_rotation(const uint8_t* block, const layout::BlockHeader& header, size_t index) {
    const layout::BlockArrays arrays(header);
    const layout::BatchPlace place(index, header.rotations, layout::kRotationPlanes);
    RotationBatch batch{block + arrays.rotations + place.at(0), place.width, 1, nullptr, 0, 0};
    if (index < header.fine_rotations) {
        const layout::BatchPlace fine(index, header.fine_rotations, layout::kAxisNumbers);
        batch.fine_planes = block + arrays.fine_axes + fine.at(0), batch.fine_width = fine.width, batch.fine_count = 1;
    }
    return batch;
}

void sample_block_joint(const uint8_t* block, const ClipMoment& moment, uint32_t joint, float* out) {
    const auto header = read_unaligned<layout::BlockHeader>(block);
    const layout::BlockArrays arrays(header);
    const uint8_t *scalars = block + arrays.scalars, *constants = block + arrays.constant_rotations, only = 0;
    // Less than kTransformFloats for a scalar of this joint.
    const auto own_float = [joint](const uint8_t* record) {
        return read_unaligned<uint16_t>(record) - joint * layout::kTransformFloats;
    };

    const size_t constant = find_rotation(constants, header.constant_rotations, layout::kConstantRotationBytes, joint);
    if (constant < header.constant_rotations) {
        const layout::BatchPlace place(constant, header.constant_rotations, layout::kConstantRotationBytes);
        scatter_rotations(decode_constant_rotations(constants + place.batch, place.width, place.lane), &only, 1,
                          OwnTargets{out});
    }
    for (const uint8_t* next = block + arrays.constant_scalars; next < block + arrays.segment_offsets;
         next += layout::kConstantScalarBytes) {
        if (own_float(next) < layout::kTransformFloats) out[own_float(next)] = read_unaligned<float>(next + 2);
    }

    const size_t rotation = find_rotation(block + arrays.rotations, header.rotations, layout::kRotationPlanes, joint);
    const RotationBatch batch = rotation < header.rotations ? lone_rotation(block, header, rotation) : RotationBatch{};
    uint32_t wanted = 0;
    for (size_t axis = 0; axis < 3 * batch.count; ++axis) {
        wanted |= 1u << batch.planes[(layout::kChannelPlanes + axis) * batch.width] / layout::kGroupChannels;
    }
    for (const uint8_t* next = scalars; next < constants; next += layout::kScalarBytes) {
        if (own_float(next) < layout::kTransformFloats) wanted |= 1u << next[2] / layout::kGroupChannels;
    }
    if (wanted == 0) return;

    RowWeights weights;
    ChannelValues values;
    spread_weights(moment, weights);
    decode_channels<false>(block, block + arrays.segment_offsets, moment.segment, weights, wanted, values);
    for (const uint8_t* next = scalars; next < constants; next += layout::kScalarBytes) {
        if (own_float(next) < layout::kTransformFloats)
            out[own_float(next)] += scalar_offset(values, next[2], moment.fraction);
    }
    if (batch.count == 1)
        scatter_rotations(apply_axes(batch, interpolate_batch(batch, values, slerp_pair(moment.fraction))), &only, 1,
                          OwnTargets{out});
}
