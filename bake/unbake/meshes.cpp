// Skins and meshes.
#include <algorithm>

#include "bake/unbake/unbake.h"
#include "formats/rbk/convert.h"
#include "formats/scene/reindex.h"
#include "rbk/mesh.h"
#include "rbk/scene.h"

namespace rigbake {
namespace {

using Decoded = std::vector<std::array<float, 4>>;

Decoded decoded_elements(const rbk_attribute& attribute) {
    Decoded elements(attribute.format == RBK_FORMAT_NONE ? 0 : attribute.count);
    for (uint32_t i = 0; i < elements.size(); ++i) rbk_attribute_read(&attribute, i, elements[i].data());
    return elements;
}

// Empty if the mesh does not have it.
Decoded decoded_attribute(const rbk_mesh& mesh, rbk_semantic semantic) {
    rbk_attribute attribute;
    return rbk_mesh_attribute(&mesh, semantic, &attribute) == RBK_OK ? decoded_elements(attribute) : Decoded{};
}

std::vector<Vec3f> first_three(const Decoded& elements) {
    std::vector<Vec3f> vectors;
    vectors.reserve(elements.size());
    for (const auto& element : elements) vectors.push_back({element[0], element[1], element[2]});
    return vectors;
}

void append_indices(const void* bytes, size_t size, size_t first, size_t count, std::vector<uint32_t>& out) {
    for (size_t i = first; i < first + count; ++i) {
        std::memcpy(&out.emplace_back(), static_cast<const uint8_t*>(bytes) + i * size, size);
    }
}

// Joins the draws of one level, and takes each vertex's joints from its draw's palette back to the skin.
void unbake_draws(const rbk_mesh& baked, const rbk_mesh_info& info, uint32_t level, Mesh& mesh) {
    const Decoded joints = decoded_attribute(baked, RBK_JOINTS), weights = decoded_attribute(baked, RBK_WEIGHTS);
    mesh.influences_per_vertex = mesh.skin == kNone ? 0 : 4;
    mesh.influences.resize(mesh.positions.size() * mesh.influences_per_vertex);
    for (uint32_t index = 0; index < info.draw_count; ++index) {
        const auto draw = described<rbk_draw>(rbk_mesh_draw, &baked, level, index);
        append_indices(info.index_bytes, info.index_size, draw.first_index, draw.index_count, mesh.indices);
        for (size_t vertex = draw.first_vertex; vertex < draw.first_vertex + draw.vertex_count; ++vertex) {
            for (size_t i = 0; i < mesh.influences_per_vertex; ++i) {
                const auto matrix = static_cast<uint32_t>(joints.empty() ? 0 : joints[vertex][i]);
                const float weight = weights.empty() ? (i == 0 ? 1.0f : 0.0f) : weights[vertex][i];
                mesh.influences[4 * vertex + i] = {matrix < draw.matrix_count ? draw.slots[matrix] : kNone, weight};
            }
        }
    }
}

Mesh unbake_mesh(const rbk_mesh& baked, const char* name, uint32_t level) {
    const auto info = described<rbk_mesh_info>(rbk_mesh_describe, &baked);
    Mesh mesh{name, info.joint, info.skin, info.material, static_cast<Topology>(info.topology)};
    mesh.positions = first_three(decoded_attribute(baked, RBK_POSITION));
    mesh.normals = first_three(decoded_attribute(baked, RBK_NORMAL));
    mesh.tangents = decoded_attribute(baked, RBK_TANGENT);
    mesh.colours = decoded_attribute(baked, RBK_COLOUR);
    for (uint32_t set = 0; set < RBK_MAX_UV_SETS; ++set) {
        const Decoded uvs = decoded_attribute(baked, RBK_UV + set);
        if (uvs.empty()) break;
        mesh.uv_sets.emplace_back();
        for (const auto& uv : uvs) mesh.uv_sets.back().push_back({uv[0], uv[1]});
    }
    unbake_draws(baked, info, level, mesh);
    for (uint32_t index = 0; index < info.target_count; ++index) {
        const auto target = described<rbk_target>(rbk_mesh_target, &baked, index);
        mesh.targets.push_back({target.morph,
                                {},
                                first_three(decoded_elements(target.positions)),
                                first_three(decoded_elements(target.normals))});
        append_indices(target.vertices, target.index_size, 0, target.count, mesh.targets.back().vertices);
    }
    if (level > 0) keep_drawn_vertices(mesh);
    return mesh;
}

}  // namespace

void unbake_meshes(const rbk_asset& asset, uint32_t level, Scene& scene) {
    for (uint32_t i = 0; i < rbk_count(&asset, RBK_SKIN); ++i) {
        const auto info = described<rbk_skin_info>(rbk_skin_describe, &asset, i);
        Skin& skin =
            scene.skins.emplace_back(Skin{rbk_name(&asset, RBK_SKIN, i), {info.joints, info.joints + info.slot_count}});
        for (uint32_t slot = 0; slot < info.slot_count; ++slot)
            skin.inverse_bind.push_back(from_runtime(info.inverse_binds[slot]));
    }
    for (uint32_t i = 0; i < rbk_count(&asset, RBK_MESH); ++i) {
        rbk_mesh mesh;
        if (rbk_mesh_get(&asset, i, &mesh) != RBK_OK) continue;
        scene.meshes.push_back(unbake_mesh(mesh, rbk_name(&asset, RBK_MESH, i), level));
        if (const char* extras = rbk_extras(&asset, RBK_MESH, i)) scene.meshes.back().extras = extras;
    }
    // Those of coarser authored levels have no triangles at the finest.
    if (rbk_level_count(&asset) > 1) std::erase_if(scene.meshes, [](const Mesh& mesh) { return mesh.indices.empty(); });
    unbake_materials(asset, scene);
}

}  // namespace rigbake
