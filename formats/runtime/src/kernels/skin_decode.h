// From stored vertices to floats. Part of skin.h.

/// Turns the stored weights of a vertex into four floats, in both halves.
struct WeightReader {
    I8 pattern;
    I8 is_float;
    float scale;  ///< What the floats must be multiplied by.

    RBK_INLINE F8 integers(const uint8_t* p) const { return to_float(shuffle_bytes(load_int_repeated(p), pattern)); }
    RBK_INLINE F8 any(const uint8_t* p, const uint8_t* q) const {
        const I8 stored = load_int_halves(p, q);
        return select(is_float, as_float(stored), to_float(shuffle_bytes(stored, pattern)));
    }
};

RBK_INLINE WeightReader weight_reader(rbk_format format) {
    // A byte of 0x80 in a pattern gives zero.
    static constexpr uint32_t kBytes[4] = {0x80808000, 0x80808001, 0x80808002, 0x80808003};
    static constexpr uint32_t kShorts[4] = {0x80800100, 0x80800302, 0x80800504, 0x80800706};
    return {load_int_repeated(format == RBK_FORMAT_UNORM8 ? kBytes : kShorts),
            splat_int(format == RBK_FORMAT_FLOAT32 ? -1 : 0), 1 / layout::format_unit(format)};
}

/// The tangent and its handedness, in both halves.
RBK_INLINE F8 stored_tangent(const SkinStreams& streams, size_t vertex) {
    if (!streams.tangents) return zero();
    const uint8_t* p = streams.tangents + vertex * streams.stride;
    return to_float(load_i8(p, p)) * splat(1.0f / 127);
}

/// Calls `visit.run<influences>(first, end)` for the part of each run that lies in the span.
template <class Visit>
RBK_INLINE void for_each_run(SkinSpan span, Visit& visit) {
    for (uint32_t first = span.first; first < span.end; span.runs += span.run_stride) {
        const auto& run = at<layout::RunRecord>(span.runs);
        const uint32_t end = lesser(run.end, span.end);
        switch (run.influences) {
            case 1: visit.template run<1>(first, end); break;
            case 2: visit.template run<2>(first, end); break;
            case 3: visit.template run<3>(first, end); break;
            default: visit.template run<4>(first, end); break;
        }
        first = end;
    }
}

void decode_vertices(const SkinStreams& shared, SkinSpan span) {
    const SkinStreams streams = shared;  // A copy cannot be aliased by the stores.
    const layout::Encoding& e = streams.position;
    const bool is_float = e.format == RBK_FORMAT_FLOAT32;
    const float unit = layout::format_unit(e.format), normal = streams.normals ? 1.0f / 127 : 0;
    const float scales[8] = {e.scale[0] / unit, e.scale[1] / unit, e.scale[2] / unit, 0, normal, normal, normal, 0};
    const float biases[8] = {e.bias[0], e.bias[1], e.bias[2], 0, 0, 0, 0, 0};
    const F8 scale = load(scales), bias = load(biases);
    const uint8_t* normals = streams.normals ? streams.normals : streams.positions;
    for (size_t vertex = span.first; vertex < span.end; ++vertex) {
        const uint8_t *p = streams.positions + vertex * streams.stride, *n = normals + vertex * streams.stride;
        const F8 position = is_float ? blend<8>(as_float(load_int_repeated(p)), zero()) : to_float(load_u16(p, p));
        store(streams.out[vertex].position, low_halves(position, to_float(load_i8(n, n))) * scale + bias);
        if (streams.out_tangents) store_low(streams.out_tangents[vertex], stored_tangent(streams, vertex));
    }
}

void add_target(const uint8_t* chunk, const layout::TargetRecord& shared, uint32_t first, uint32_t end, float weight,
                rbk_vertex* vertices) {
    const layout::TargetRecord target = shared;
    const layout::Encoding &p = target.position_encoding, &n = target.normal_encoding;
    const bool is_float = p.format == RBK_FORMAT_FLOAT32, has_normals = target.normals.count > 0;
    const float move = weight / layout::format_unit(p.format), turn = has_normals ? weight / 127 : 0;
    const float scales[8] = {p.scale[0] * move, p.scale[1] * move, p.scale[2] * move, 0,
                             n.scale[0] * turn, n.scale[1] * turn, n.scale[2] * turn, 0};
    const F8 scale = load(scales);
    for (uint32_t i = first; i < end; ++i) {
        const uint8_t* offset = &record<uint8_t>(chunk, target.positions, i);
        const uint8_t* normal = has_normals ? &record<uint8_t>(chunk, target.normals, i) : offset;
        const F8 position =
            is_float ? blend<8>(as_float(load_int_repeated(offset)), zero()) : to_float(load_i16(offset, offset));
        float* vertex = vertices[index_at(chunk, target.vertices, i)].position;
        store(vertex, load(vertex) + low_halves(position, to_float(load_i8(normal, normal))) * scale);
    }
}
