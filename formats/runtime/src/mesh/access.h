// Reading the parts of a mesh chunk that has been checked.
#pragma once

#include "../file.h"
#include "layout.h"

namespace rbk::detail {

inline const layout::MeshHeader& mesh_header(const uint8_t* chunk) { return at<layout::MeshHeader>(chunk); }

inline uint32_t mesh_level_count(const layout::MeshHeader& header) { return header.ranges.count / header.draws.count; }

inline const layout::RangeRecord& draw_range(const uint8_t* chunk, uint32_t level, uint32_t draw) {
    const layout::MeshHeader& header = mesh_header(chunk);
    return record<layout::RangeRecord>(chunk, header.ranges, level * header.draws.count + draw);
}

inline const uint16_t* level_slots(const uint8_t* chunk, uint32_t level) {
    const layout::MeshHeader& header = mesh_header(chunk);
    return packed<uint16_t>(chunk, header.slots) + size_t{level} * header.palette_count;
}

/// Null if the mesh does not have it.
inline const layout::AttributeRecord* find_attribute(const uint8_t* chunk, rbk_semantic semantic) {
    const layout::ArrayRef attributes = mesh_header(chunk).attributes;
    for (uint32_t i = 0; i < attributes.count; ++i) {
        const auto& found = record<layout::AttributeRecord>(chunk, attributes, i);
        if (found.semantic >= semantic) return found.semantic == semantic ? &found : nullptr;
    }
    return nullptr;
}

/// An element of an array of 16-bit or 32-bit indices.
inline uint32_t index_at(const uint8_t* chunk, layout::ArrayRef array, uint32_t i) {
    return array.stride == 2 ? packed<uint16_t>(chunk, array)[i] : packed<uint32_t>(chunk, array)[i];
}

/// The chunk of the mesh's skin, which rbk_mesh_get keeps in the handle; null for a mesh without one.
inline const uint8_t* skin_chunk(const rbk_private& mesh) { return mesh.pointers[0]; }

/// The chunk that holds the buffers of mesh `index`; null if there is none, or if it is newer than this runtime.
inline const uint8_t* stored_mesh(const rbk_private& file, uint32_t index) {
    const Chunk chunk = find_chunk(file, RBK_MESH, index);
    if (chunk.version != layout::kPlacementVersion) return chunk.bytes;
    return find_chunk(file, RBK_MESH, at<layout::PlacementHeader>(chunk.bytes).original).bytes;
}

/// The chunk of a placement, which rbk_mesh_get keeps in the handle; null for a mesh with its own buffers.
inline const uint8_t* placement_chunk(const rbk_private& mesh) { return mesh.pointers[1]; }

/// Where a mesh stands, whether or not it is a placement.
inline layout::PlacementHeader mesh_place(const rbk_private& mesh) {
    if (placement_chunk(mesh)) return at<layout::PlacementHeader>(placement_chunk(mesh));
    const layout::MeshHeader& header = mesh_header(mesh.chunk);
    return {0, mesh.index, header.joint, header.skin, header.material, 0};
}

/// The morph that drives a target. It is clamped here, since to check every target of every placement is quadratic.
inline uint32_t target_morph(const rbk_private& mesh, const layout::TargetRecord& target) {
    const uint32_t morph = target.morph + mesh_place(mesh).morph_shift;
    return morph < morph_count(mesh) ? morph : target.morph;
}

inline uint32_t slot_count(const uint8_t* skin) { return skin ? at<layout::SkinHeader>(skin).joints.count : 1; }

}  // namespace rbk::detail
