#include "cli/inspect/mesh.h"

#include <algorithm>
#include <cmath>

#include "cli/inspect/material.h"
#include "formats/base/text.h"
#include "rbk/clip.h"
#include "rbk/mesh.h"

namespace rigbake {
namespace {

// The summary after a bake lists this many meshes, and then only their total.
constexpr size_t kMeshesInSummary = 12;

Value name_or_null(const rbk_asset& asset, rbk_kind kind, uint32_t index) {
    const char* name = rbk_name(&asset, kind, index);
    return name ? Value(name) : Value();
}

Value mesh_attributes_json(const rbk_mesh& mesh) {
    constexpr const char* kSemantics[] = {"position", "normal", "tangent", "joints", "weights", "colour"};
    constexpr const char* kFormats[] = {"none", "float32", "unorm8", "snorm8", "uint8", "unorm16", "snorm16"};
    Value attributes = Value::object();
    for (uint32_t semantic = 0; semantic < uint32_t{RBK_UV} + RBK_MAX_UV_SETS; ++semantic) {
        rbk_attribute found;
        if (rbk_mesh_attribute(&mesh, semantic, &found) != RBK_OK) continue;
        attributes.set(semantic < RBK_UV ? kSemantics[semantic] : "uv" + std::to_string(semantic - RBK_UV),
                       kFormats[found.format]);
    }
    return attributes;
}

struct MeshLevelCounts {
    uint64_t vertices = 0, indices = 0;
};

MeshLevelCounts count_mesh_level(const rbk_mesh& mesh, uint32_t level) {
    MeshLevelCounts counts;
    rbk_draw draw{sizeof(draw)};
    for (uint32_t i = 0; rbk_mesh_draw(&mesh, level, i, &draw) == RBK_OK; ++i) {
        counts = {counts.vertices + draw.vertex_count, counts.indices + draw.index_count};
    }
    return counts;
}

uint64_t mesh_buffer_bytes(const rbk_mesh& mesh, const rbk_mesh_info& info) {
    uint64_t bytes = info.vertex_byte_count + uint64_t{info.index_count} * info.index_size;
    rbk_target target{sizeof(target)};
    for (uint32_t i = 0; rbk_mesh_target(&mesh, i, &target) == RBK_OK; ++i) {
        bytes += uint64_t{target.count} * (target.index_size + target.positions.stride + target.normals.stride);
    }
    return bytes;
}

Value mesh_error_json(rbk_mesh_error error) { return Value::object({{"rms", error.rms}, {"worst", error.worst}}); }

Value mesh_json(const rbk_asset& asset, uint32_t index, const rbk_mesh& mesh, const rbk_mesh_info& info) {
    constexpr const char* kTopologies[] = {"triangles", "lines", "points"};
    Value morphs = Value::array();
    rbk_target target{sizeof(target)};
    for (uint32_t i = 0; rbk_mesh_target(&mesh, i, &target) == RBK_OK; ++i) {
        morphs.push(name_or_null(asset, RBK_MORPH, target.morph));
    }
    return Value::object({{"name", name_or_null(asset, RBK_MESH, index)},
                          {"joint", name_or_null(asset, RBK_JOINT, info.joint)},
                          {"skinned", info.skin != RBK_NONE},
                          {"material", name_or_null(asset, RBK_MATERIAL, info.material)},
                          {"topology", kTopologies[info.topology]},
                          {"vertices", info.vertex_count},
                          {"primitives", count_mesh_level(mesh, 0).indices / (3 - info.topology)},
                          {"draws", info.draw_count},
                          {"influences", info.influences},
                          {"attributes", mesh_attributes_json(mesh)},
                          {"morphs", morphs},
                          {"original", info.original},
                          {"bytes", info.original == index ? mesh_buffer_bytes(mesh, info) : 0},
                          {"source_bytes", info.source_byte_count},
                          {"quantisation_error", info.quantisation_error},
                          {"limited_vertices", info.limited_count},
                          {"limit_error", mesh_error_json(info.limit_error)},
                          {"heaviest_error", mesh_error_json(info.heaviest_error)}});
}

Value mesh_levels_json(const rbk_asset& asset) {
    Value levels = Value::array();
    rbk_level level{sizeof(level)};
    for (uint32_t i = 0; rbk_level_describe(&asset, i, &level) == RBK_OK; ++i) {
        uint64_t vertices = 0, triangles = 0;
        for (uint32_t index = 0; index < rbk_count(&asset, RBK_MESH); ++index) {
            rbk_mesh mesh;
            rbk_mesh_info info{sizeof(info)};
            if (rbk_mesh_get(&asset, index, &mesh) != RBK_OK || rbk_mesh_describe(&mesh, &info) != RBK_OK) continue;
            const MeshLevelCounts counts = count_mesh_level(mesh, i);
            vertices += counts.vertices;
            if (info.topology == RBK_TOPOLOGY_TRIANGLES) triangles += counts.indices / 3;
        }
        levels.push(Value::object(
            {{"error", level.error}, {"vertices", vertices}, {"triangles", triangles}, {"joints", level.joint_count}}));
    }
    return levels;
}

Value mesh_bounds_json(const rbk_asset& asset) {
    Value bounds = Value::array();
    rbk_box box;
    // The rest pose is RBK_NONE, which wraps round to the first clip.
    for (uint32_t clip = RBK_NONE; rbk_clip_bounds(&asset, clip, &box) == RBK_OK; ++clip) {
        bounds.push(Value::object({{"clip", name_or_null(asset, RBK_CLIP, clip)},
                                   {"low", Value::array_of(box.low)},
                                   {"high", Value::array_of(box.high)}}));
    }
    return bounds;
}

std::string count_cell(double number) { return std::to_string(static_cast<uint64_t>(number)); }

// Artists name the node, and leave the mesh as "Cube.003".
std::string mesh_cell(const Value& mesh) {
    const std::string &name = mesh["name"].text(), &node = mesh["joint"].text();
    return name == node ? name : node + " (" + name + ")";
}

struct MeshTableRow {
    std::string name;
    double vertices = 0, primitives = 0, draws = 0, bytes = 0, source_bytes = 0, error = 0;

    std::vector<std::string> cells() const {
        return {name,
                count_cell(vertices),
                count_cell(primitives),
                count_cell(draws),
                format_bytes(static_cast<uint64_t>(bytes)),
                source_bytes > 0 ? count_cell(std::round(100 * bytes / source_bytes)) + "%" : "",
                format_length(error)};
    }
};

Table meshes_table(const std::vector<Value>& meshes, Detail detail) {
    Table table{"Meshes", {"mesh", ">vertices", ">primitives", ">draws", ">bytes", ">of source", ">error at most"}};
    MeshTableRow total{"all " + std::to_string(meshes.size())};
    for (const Value& mesh : meshes) {
        const MeshTableRow row{mesh_cell(mesh),
                               mesh["vertices"].number(),
                               mesh["primitives"].number(),
                               mesh["draws"].number(),
                               mesh["bytes"].number(),
                               mesh["source_bytes"].number(),
                               mesh["quantisation_error"].number()};
        if (detail == Detail::kFull || meshes.size() <= kMeshesInSummary) table.rows.push_back(row.cells());
        total = {total.name,
                 total.vertices + row.vertices,
                 total.primitives + row.primitives,
                 total.draws + row.draws,
                 total.bytes + row.bytes,
                 total.source_bytes + row.source_bytes,
                 std::max(total.error, row.error)};
    }
    if (meshes.size() > 1) table.rows.push_back(total.cells());
    return table;
}

Table limited_weights_table(const std::vector<Value>& meshes) {
    Table table{"Vertices that had too many influences",
                {"mesh", ">vertices", ">RMS error", ">worst", ">RMS with the heaviest", ">worst"}};
    for (const Value& mesh : meshes) {
        if (mesh["limited_vertices"].number() == 0) continue;
        table.rows.push_back({mesh_cell(mesh), count_cell(mesh["limited_vertices"].number())});
        for (const char* error : {"limit_error", "heaviest_error"}) {
            for (const char* figure : {"rms", "worst"})
                table.rows.back().push_back(format_length(mesh[error][figure].number()));
        }
    }
    return table;
}

Table levels_table(const std::vector<Value>& levels) {
    Table table{"Levels of detail", {">level", ">triangles", ">vertices", ">joints", ">error"}};
    for (size_t i = 0; i < levels.size() && levels.size() > 1; ++i) {
        table.rows.push_back({std::to_string(i), count_cell(levels[i]["triangles"].number()),
                              count_cell(levels[i]["vertices"].number()), count_cell(levels[i]["joints"].number()),
                              format_length(levels[i]["error"].number())});
    }
    return table;
}

}  // namespace

void inspect_meshes(const rbk_asset& asset, Detail detail, Report& report) {
    Value meshes = Value::array();
    for (uint32_t index = 0; index < rbk_count(&asset, RBK_MESH); ++index) {
        rbk_mesh mesh;
        rbk_mesh_info info{sizeof(info)};
        if (rbk_mesh_get(&asset, index, &mesh) != RBK_OK || rbk_mesh_describe(&mesh, &info) != RBK_OK) continue;
        meshes.push(mesh_json(asset, index, mesh, info));
    }
    const Value levels = mesh_levels_json(asset);
    for (const Table& table :
         {meshes_table(meshes.items(), detail), limited_weights_table(meshes.items()), levels_table(levels.items())}) {
        if (!table.rows.empty()) report.tables.push_back(table);
    }
    report.json.set("meshes", std::move(meshes));
    report.json.set("levels", levels);
    report.json.set("bounds", mesh_bounds_json(asset));
    inspect_materials(asset, detail, report);
}

}  // namespace rigbake
