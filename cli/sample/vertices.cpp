#include "cli/sample/vertices.h"

#include <algorithm>

#include "formats/base/fields.h"
#include "rbk/mesh.h"

namespace rigbake {
namespace {

std::vector<rbk_vertex> skinned_vertices(const rbk_mesh& mesh, uint32_t level, SkinningMethod method,
                                         std::span<const rbk_matrix> model, std::span<const float> morphs) {
    rbk_mesh_info info{sizeof(info)};
    rbk_mesh_describe(&mesh, &info);
    std::vector<rbk_vertex> vertices(info.vertex_count);
    const rbk_skin_job job{.size = sizeof(job),
                           .level = level,
                           .morphs = morphs.empty() ? nullptr : morphs.data(),
                           .morph_count = static_cast<uint32_t>(morphs.size()),
                           .capacity = info.vertex_count,
                           .vertices = vertices.data()};
    const auto joints = static_cast<uint32_t>(model.size());
    if (method == SkinningMethod::kLinear) {
        std::vector<rbk_matrix> palette(info.palette_count);
        rbk_mesh_palette(&mesh, level, model.data(), joints, palette.data(), info.palette_count);
        rbk_mesh_skin(&mesh, palette.data(), info.palette_count, &job);
    } else {
        std::vector<rbk_dual_quaternion> palette(info.dual_capacity);
        rbk_mesh_dual_palette(&mesh, level, model.data(), joints, palette.data(), info.dual_capacity);
        rbk_mesh_skin_dual(&mesh, palette.data(), info.palette_count, &job);
    }
    return vertices;
}

}  // namespace

void describe(Fields& fields, VertexSampleOptions& options) {
    fields.boolean("vertices", options.vertices, "Also give every mesh's vertices, morphed and skinned");
    fields.choice("skinning", options.skinning, "How the vertices are skinned", {"linear", "dual"});
    fields.integer("level", options.level, "The level of detail of the vertices; past the last, the last");
}

Value sample_vertices(const rbk_asset& asset, const VertexSampleOptions& options, std::span<const rbk_matrix> model,
                      std::span<const float> morphs) {
    Value points = Value::array();
    for (uint32_t index = 0; index < rbk_count(&asset, RBK_MESH); ++index) {
        rbk_mesh mesh;
        if (rbk_mesh_get(&asset, index, &mesh) != RBK_OK) continue;
        const uint32_t level = std::min(options.level, rbk_level_count(&asset) - 1);
        const std::vector<rbk_vertex> vertices = skinned_vertices(mesh, level, options.skinning, model, morphs);
        rbk_draw draw{sizeof(draw)};
        for (uint32_t i = 0; rbk_mesh_draw(&mesh, level, i, &draw) == RBK_OK; ++i) {
            if (draw.index_count == 0 && rbk_level_count(&asset) > 1) continue;  // It belongs to another level.
            for (const rbk_vertex& vertex : std::span(vertices).subspan(draw.first_vertex, draw.vertex_count)) {
                points.push(Value::array_of(std::span(vertex.position, 3)));
            }
        }
    }
    return points;
}

}  // namespace rigbake
