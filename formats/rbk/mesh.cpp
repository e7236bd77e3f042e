#include "formats/rbk/mesh.h"

#include <algorithm>

#include "formats/rbk/container.h"
#include "formats/rbk/placements.h"

namespace rigbake {
namespace {

using MeshChunk = ChunkWriter<rbk::layout::MeshHeader>;

// 0xFFFF itself restarts a primitive, always so in WebGL 2.
constexpr size_t kMostShortIndexedVertices = 0xFFFF;

rbk::layout::ArrayRef append_mesh_indices(MeshChunk& chunk, const std::vector<uint32_t>& indices, size_t vertices) {
    if (vertices > kMostShortIndexedVertices) return chunk.append(indices);
    return chunk.append(std::vector<uint16_t>(indices.begin(), indices.end()), 4);
}

rbk::layout::ArrayRef append_mesh_elements(MeshChunk& chunk, const Bytes& bytes, uint32_t stride) {
    return {chunk.append(bytes, 4).offset, static_cast<uint32_t>(bytes.size() / stride), stride};
}

Bytes mesh_chunk(const BakedMesh& mesh) {
    const size_t vertex_count = mesh.vertices.size() / mesh.vertex_size;
    MeshChunk chunk;
    std::vector<rbk::layout::TargetRecord> targets;
    targets.reserve(mesh.targets.size());
    for (const BakedTarget& target : mesh.targets) {
        const uint32_t stride = 3 * rbk::layout::format_size(target.position_encoding.format);
        targets.push_back({target.morph, append_mesh_indices(chunk, target.vertices, vertex_count),
                           append_mesh_elements(chunk, target.positions, stride),
                           append_mesh_elements(chunk, target.normals, 3), target.position_encoding,
                           target.normal_encoding});
    }
    const rbk::layout::MeshHeader header{.topology = static_cast<uint16_t>(mesh.topology),
                                         .influences = static_cast<uint16_t>(mesh.influences),
                                         .joint = mesh.joint,
                                         .skin = mesh.skin,
                                         .material = mesh.material,
                                         .palette_count = mesh.palette_count,
                                         .cost = mesh.cost,
                                         .attributes = chunk.append(mesh.attributes),
                                         .draws = chunk.append(mesh.draws),
                                         .ranges = chunk.append(mesh.ranges),
                                         .slots = chunk.append(mesh.slots),
                                         .runs = chunk.append(mesh.runs),
                                         .targets = chunk.append(targets),
                                         .vertices = append_mesh_elements(chunk, mesh.vertices, mesh.vertex_size),
                                         .indices = append_mesh_indices(chunk, mesh.indices, vertex_count)};
    return chunk.finish(header);
}

void write_one_skin(const BakedSkin& skin, FileWriter& file) {
    ChunkWriter<rbk::layout::SkinHeader> chunk;
    const rbk::layout::SkinHeader header{.joints = chunk.append(skin.joints),
                                         .inverse_binds = chunk.append(skin.inverse_binds),
                                         .slots = chunk.append(skin.slots)};
    file.add({.tag = RBK_SKIN, .name = skin.name}, chunk.finish(header));
}

void write_mesh_set(const BakedMeshes& baked, FileWriter& file) {
    std::vector<rbk::layout::LevelRecord> levels;
    std::vector<uint16_t> joints;
    for (const BakedLevel& level : baked.levels) {
        levels.push_back({narrow(level.error_metres), static_cast<uint32_t>(joints.size()),
                          static_cast<uint32_t>(level.joints.size())});
        joints.insert(joints.end(), level.joints.begin(), level.joints.end());
    }
    ChunkWriter<rbk::layout::MeshSetHeader> chunk;
    const rbk::layout::MeshSetHeader header{
        .levels = chunk.append(levels), .joints = chunk.append(joints), .bounds = chunk.append(baked.bounds)};
    file.add({.tag = rbk::layout::kMeshSetTag}, chunk.finish(header));
}

}  // namespace

void write_meshes(const BakedMeshes& baked, FileWriter& file) {
    if (baked.meshes.empty()) return;
    write_mesh_set(baked, file);
    for (const BakedSkin& skin : baked.skins) write_one_skin(skin, file);
    MeshPlacer placer(baked, file);
    for (const BakedMesh& mesh : baked.meshes) placer.add(mesh_chunk(mesh));
    write_materials(baked.materials, file);
}

}  // namespace rigbake
