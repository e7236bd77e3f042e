// Checks every index that the CPU or a GPU will follow.
#include "../texture/check.h"
#include "access.h"

namespace rbk::detail {
namespace {

bool all_below(const uint8_t* chunk, layout::ArrayRef indices, uint32_t limit) {
    for (uint32_t i = 0; i < indices.count; ++i) {
        if (index_at(chunk, indices, i) >= limit) return false;
    }
    return true;
}

bool holds_indices(Chunk chunk, layout::ArrayRef array) {
    return chunk.holds_packed<uint16_t>(array) || chunk.holds_packed<uint32_t>(array);
}

bool is_optional_index(const rbk_private& file, uint32_t tag, uint32_t index) {
    return index == RBK_NONE || index < chunk_count(file, tag);
}

bool check_skin(const rbk_private& file, Chunk chunk) {
    const auto* header = chunk.header<layout::SkinHeader>();
    if (!header || !chunk.holds_packed<uint16_t>(header->joints) ||
        !chunk.holds_packed<rbk_matrix>(header->inverse_binds) || !chunk.holds<layout::SlotRecord>(header->slots) ||
        header->inverse_binds.count != header->joints.count || header->slots.count != header->joints.count) {
        return false;
    }
    for (uint32_t slot = 0; slot < header->slots.count; ++slot) {
        const uint32_t parent = record<layout::SlotRecord>(chunk.bytes, header->slots, slot).parent;
        if (parent != RBK_NONE && parent >= slot) return false;
    }
    return all_below(chunk.bytes, header->joints, joint_count(file));
}

bool check_mesh_set(const rbk_private& file, Chunk chunk) {
    const auto* header = chunk.header<layout::MeshSetHeader>();
    if (!header || chunk.index != 0 || !chunk.holds<layout::LevelRecord>(header->levels) || header->levels.count == 0 ||
        !chunk.holds_packed<uint16_t>(header->joints) || !chunk.holds<rbk_box>(header->bounds)) {
        return false;
    }
    for (uint32_t i = 0; i < header->levels.count; ++i) {
        const auto& level = record<layout::LevelRecord>(chunk.bytes, header->levels, i);
        if (uint64_t{level.first_joint} + level.joint_count > header->joints.count) return false;
    }
    return all_below(chunk.bytes, header->joints, joint_count(file));
}

bool is_allowed_attribute(const layout::AttributeRecord& attribute) {
    const auto is = [&](rbk_format format, uint32_t components) {
        return attribute.encoding.format == format && attribute.encoding.components == components;
    };
    switch (attribute.semantic) {
        case RBK_POSITION: return attribute.offset == 0 && (is(RBK_FORMAT_UNORM16, 4) || is(RBK_FORMAT_FLOAT32, 3));
        case RBK_NORMAL:
        case RBK_TANGENT: return is(RBK_FORMAT_SNORM8, 4);
        case RBK_JOINTS: return is(RBK_FORMAT_UINT8, 4);
        case RBK_WEIGHTS:
        case RBK_COLOUR: return is(RBK_FORMAT_UNORM8, 4) || is(RBK_FORMAT_UNORM16, 4) || is(RBK_FORMAT_FLOAT32, 4);
        default: return layout::format_size(attribute.encoding.format) > 0 && attribute.encoding.components - 1u < 4;
    }
}

bool check_attributes(Chunk chunk, const layout::MeshHeader& header) {
    if (!chunk.holds<layout::AttributeRecord>(header.attributes) || !chunk.holds<uint32_t>(header.vertices)) {
        return false;
    }
    uint32_t next_semantic = 0, next_offset = 0;
    for (uint32_t i = 0; i < header.attributes.count; ++i) {
        const auto& attribute = record<layout::AttributeRecord>(chunk.bytes, header.attributes, i);
        // With no gaps between attributes, one load fetches a position and the normal after it.
        if (attribute.semantic < next_semantic || attribute.offset != next_offset || attribute.offset % 4 != 0 ||
            !is_allowed_attribute(attribute)) {
            return false;
        }
        next_semantic = attribute.semantic + 1u;
        next_offset += layout::format_size(attribute.encoding.format) * attribute.encoding.components;
    }
    return next_offset <= header.vertices.stride && find_attribute(chunk.bytes, RBK_POSITION) &&
           (header.influences == 1 || find_attribute(chunk.bytes, RBK_WEIGHTS));
}

bool check_vertex_joints(const uint8_t* chunk, const layout::DrawRecord& draw, uint32_t end) {
    const layout::AttributeRecord* joints = find_attribute(chunk, RBK_JOINTS);
    for (uint32_t vertex = draw.first_vertex; joints && vertex < end; ++vertex) {
        const uint8_t* found = &record<uint8_t>(chunk, mesh_header(chunk).vertices, vertex) + joints->offset;
        for (uint32_t i = 0; i < layout::kMaxInfluences; ++i) {
            if (found[i] >= draw.matrix_count) return false;
        }
    }
    return true;
}

bool check_draws(Chunk chunk, const layout::MeshHeader& header, uint32_t levels) {
    if (!chunk.holds<layout::DrawRecord>(header.draws) || !chunk.holds<layout::RangeRecord>(header.ranges) ||
        header.draws.count == 0 || header.ranges.count != uint64_t{levels} * header.draws.count) {
        return false;
    }
    uint64_t vertices = 0, matrices = 0;
    for (uint32_t i = 0; i < header.draws.count; ++i) {
        const auto& draw = record<layout::DrawRecord>(chunk.bytes, header.draws, i);
        if (draw.first_vertex != vertices || draw.first_matrix != matrices) return false;
        vertices += draw_range(chunk.bytes, 0, i).vertex_count;
        matrices += draw.matrix_count;
        if (vertices > header.vertices.count || draw.matrix_count == 0 || draw.matrix_count > RBK_MAX_PALETTE ||
            !check_vertex_joints(chunk.bytes, draw, static_cast<uint32_t>(vertices))) {
            return false;
        }
    }
    return vertices == header.vertices.count && matrices == header.palette_count;
}

bool check_ranges(Chunk chunk, const layout::MeshHeader& header) {
    if (!holds_indices(chunk, header.indices) || (header.indices.stride == 2 && header.vertices.count > 0xFFFF)) {
        return false;
    }
    // A range either repeats the level before or takes new indices, so that each index is looked at once.
    uint64_t used = 0;
    for (uint32_t i = 0; i < header.ranges.count; ++i) {
        const auto& range = record<layout::RangeRecord>(chunk.bytes, header.ranges, i);
        if (i >= header.draws.count) {
            const auto& finer = record<layout::RangeRecord>(chunk.bytes, header.ranges, i - header.draws.count);
            if (range.vertex_count > finer.vertex_count) return false;
            if (range.first_index == finer.first_index && range.index_count == finer.index_count &&
                range.vertex_count == finer.vertex_count) {
                continue;
            }
        }
        if (range.first_index != used || range.index_count % (3u - header.topology) != 0) return false;
        used += range.index_count;
        if (used > header.indices.count) return false;
        const auto& draw = record<layout::DrawRecord>(chunk.bytes, header.draws, i % header.draws.count);
        for (uint32_t k = range.first_index; k < used; ++k) {
            if (index_at(chunk.bytes, header.indices, k) - draw.first_vertex >= range.vertex_count) return false;
        }
    }
    return used == header.indices.count;
}

bool check_runs(Chunk chunk, const layout::MeshHeader& header) {
    if (!chunk.holds<layout::RunRecord>(header.runs)) return false;
    uint32_t end = 0;
    for (uint32_t i = 0; i < header.runs.count; ++i) {
        const auto& run = record<layout::RunRecord>(chunk.bytes, header.runs, i);
        if (run.end <= end || run.influences == 0 || run.influences > header.influences) return false;
        end = run.end;
    }
    return end == header.vertices.count;
}

bool check_target_offsets(Chunk chunk, const layout::TargetRecord& target) {
    const layout::Encoding &position = target.position_encoding, &normal = target.normal_encoding;
    const bool positions = position.format == RBK_FORMAT_FLOAT32
                               ? chunk.holds<float[3]>(target.positions)
                               : position.format == RBK_FORMAT_SNORM16 && chunk.holds<int16_t[3]>(target.positions);
    return positions && position.components == 3 && target.positions.count == target.vertices.count &&
           chunk.holds<int8_t[3]>(target.normals) &&
           (target.normals.count == 0 || (target.normals.count == target.vertices.count &&
                                          normal.format == RBK_FORMAT_SNORM8 && normal.components == 3));
}

bool check_targets(const rbk_private& file, Chunk chunk, const layout::MeshHeader& header) {
    if (!chunk.holds<layout::TargetRecord>(header.targets)) return false;
    // Targets that shared one long list would take quadratic time to check.
    uint64_t listed = 0;
    for (uint32_t i = 0; i < header.targets.count; ++i) {
        const auto& target = record<layout::TargetRecord>(chunk.bytes, header.targets, i);
        listed += target.vertices.count;
        if (listed > chunk.size || target.morph >= morph_count(file) || !holds_indices(chunk, target.vertices) ||
            !check_target_offsets(chunk, target)) {
            return false;
        }
        for (uint32_t k = 0, next = 0; k < target.vertices.count; ++k) {
            const uint32_t vertex = index_at(chunk.bytes, target.vertices, k);
            if (vertex < next || vertex >= header.vertices.count) return false;
            next = vertex + 1;
        }
    }
    return true;
}

bool check_placement(const rbk_private& file, Chunk chunk) {
    const auto* header = chunk.header<layout::PlacementHeader>();
    if (!header || header->original >= chunk.index || header->joint >= joint_count(file) ||
        !is_optional_index(file, RBK_SKIN, header->skin) || !is_optional_index(file, RBK_MATERIAL, header->material) ||
        (header->header_size != sizeof(*header) && !chunk.header<layout::CostedPlacementHeader>())) {
        return false;
    }
    const Chunk original = find_chunk(file, RBK_MESH, header->original);
    if (original.version == layout::kPlacementVersion) return false;
    if (!original.bytes) return true;
    const uint32_t first_skin = mesh_header(original.bytes).skin;
    if (first_skin == RBK_NONE || header->skin == RBK_NONE) return first_skin == header->skin;
    const uint8_t *first = find_chunk(file, RBK_SKIN, first_skin).bytes,
                  *own = find_chunk(file, RBK_SKIN, header->skin).bytes;
    // An original whose skin is newer than this runtime was not checked, so nothing that can be played may rest on it.
    return !own || (first && slot_count(first) == slot_count(own));
}

bool check_mesh(const rbk_private& file, Chunk chunk) {
    if (chunk.version == layout::kPlacementVersion) return check_placement(file, chunk);
    const auto* header = chunk.header<layout::MeshHeader>();
    if (!header || header->topology > RBK_TOPOLOGY_POINTS || header->influences == 0 ||
        header->influences > layout::kMaxInfluences || header->joint >= joint_count(file) ||
        !is_optional_index(file, RBK_SKIN, header->skin) || !is_optional_index(file, RBK_MATERIAL, header->material) ||
        chunk_count(file, layout::kMeshSetTag) != 1) {
        return false;
    }
    const uint8_t* set = find_chunk(file, layout::kMeshSetTag, 0).bytes;
    const uint8_t* skin = find_chunk(file, RBK_SKIN, header->skin).bytes;
    // What it depends on is newer than this runtime, so rbk_mesh_get will refuse it.
    if (!set || (!skin && header->skin != RBK_NONE)) return true;
    const uint32_t levels = at<layout::MeshSetHeader>(set).levels.count;
    return check_attributes(chunk, *header) && check_draws(chunk, *header, levels) && check_ranges(chunk, *header) &&
           check_runs(chunk, *header) && check_targets(file, chunk, *header) &&
           chunk.holds_packed<uint16_t>(header->slots) &&
           header->slots.count == uint64_t{levels} * header->palette_count &&
           all_below(chunk.bytes, header->slots, slot_count(skin));
}

}  // namespace

const ChunkKind kMeshKinds[] = {{RBK_IMAGE, 1, check_image}, {RBK_MATERIAL, 1, check_material},
                                {RBK_SKIN, 1, check_skin},   {layout::kMeshSetTag, 1, check_mesh_set},
                                {RBK_MESH, 2, check_mesh},   {}};

}  // namespace rbk::detail
