// Skinning against the yardstick's plain loop over float vertices, and how baking a mesh scales.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <ctime>

#include "bake/mesh/stages.h"
#include "bake/rig/canonicalise.h"
#include "bake/rig/sampling.h"
#include "formats/import.h"
#include "formats/rbk/baked.h"
#include "formats/rbk/convert.h"
#include "tests/bench/yardstick.h"
#include "tests/support/memory_files.h"
#include "tests/support/places.h"

namespace rigbake::test {
namespace {

// One skinned mesh in one pose, as the runtime and as the yardstick take it.
struct SkinningCase {
    SkinningCase(const rbk_asset& asset, uint32_t index, const std::vector<rbk_matrix>& model) {
        rbk_mesh_get(&asset, index, &mesh);
        rbk_mesh_describe(&mesh, &info);
        palette.resize(info.palette_count);
        duals.resize(info.dual_capacity);
        rbk_mesh_palette(&mesh, 0, model.data(), model.size(), palette.data(), info.palette_count);
        rbk_mesh_dual_palette(&mesh, 0, model.data(), model.size(), duals.data(), info.dual_capacity);
        out.resize(info.vertex_count);
        for (uint32_t i = 0; i < info.vertex_count; ++i) plain.push_back(plain_vertex(i));
    }

    Vertex plain_vertex(uint32_t index) const {
        float values[RBK_WEIGHTS + 1][4] = {{}, {}, {}, {}, {1}};
        for (rbk_semantic semantic = 0; semantic <= RBK_WEIGHTS; ++semantic) {
            rbk_attribute attribute;
            if (rbk_mesh_attribute(&mesh, semantic, &attribute) == RBK_OK)
                rbk_attribute_read(&attribute, index, values[semantic]);
        }
        Vertex vertex;
        std::copy_n(values[RBK_POSITION], 3, vertex.p);
        std::copy_n(values[RBK_NORMAL], 3, vertex.n);
        std::copy_n(values[RBK_WEIGHTS], 4, vertex.w);
        std::copy_n(values[RBK_JOINTS], 4, vertex.j);
        return vertex;
    }

    void skin_plainly() {
        yardstick_skin(plain.data(), static_cast<int>(plain.size()),
                       reinterpret_cast<const float(*)[12]>(palette.data()), reinterpret_cast<float(*)[6]>(out.data()));
    }
    rbk_skin_job job() { return {.size = sizeof(rbk_skin_job), .capacity = info.vertex_count, .vertices = out.data()}; }
    void skin_linear() {
        const rbk_skin_job wanted = job();
        rbk_mesh_skin(&mesh, palette.data(), info.palette_count, &wanted);
    }
    void skin_dual() {
        const rbk_skin_job wanted = job();
        rbk_mesh_skin_dual(&mesh, duals.data(), info.palette_count, &wanted);
    }

    rbk_mesh mesh{};
    rbk_mesh_info info{sizeof(info)};
    std::vector<rbk_matrix> palette;
    std::vector<rbk_dual_quaternion> duals;
    std::vector<Vertex> plain;
    std::vector<rbk_vertex> out;
};

Scene skinning_bench_rig(const std::string& path) {
    Diagnostics diagnostics;
    MemoryFiles files;
    const Bytes bytes = read_file(path);
    Source source = import_file({path, bytes, files}, diagnostics).value();
    canonicalise(source, {}, diagnostics);
    repair_weights(source.scene, {}, diagnostics);
    // Rigid meshes would flatter the ratio, since the yardstick blends four matrices for them too.
    std::erase_if(source.scene.meshes, [](const Mesh& mesh) { return mesh.skin == kNone; });
    return std::move(source.scene);
}

double skinning_bench_nanoseconds() {
    timespec now{};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return static_cast<double>(now.tv_sec) * 1e9 + static_cast<double>(now.tv_nsec);
}

// The methods take turns, and the quickest round of each counts, so that a busy machine does not skew the ratios.
void skinning(benchmark::State& state, const std::string& path) {
    if (path.empty()) return state.SkipWithError("no corpus");
    const Scene rig = skinning_bench_rig(path);
    Diagnostics diagnostics;
    BakedAsset baked{.skeleton = {rig.nodes, rig.morphs}, .meshes = bake_meshes(rig, {}, {}, diagnostics)};
    baked.meshes.materials = {rig.materials, rig.images};
    const Bytes bytes = write_asset(baked).value();
    rbk_asset asset;
    if (rbk_open(bytes.data(), bytes.size(), 0, &asset) != RBK_OK) return state.SkipWithError("refused");
    std::vector<rbk_matrix> model;
    for (const Affine& m : model_pose(rig, evaluate_clip(rig, rig.clips.at(0), 0.3).joints))
        model.push_back(to_runtime(m));
    std::vector<SkinningCase> cases;
    double vertices = 0;
    for (uint32_t i = 0; i < rbk_count(&asset, RBK_MESH); ++i)
        vertices += cases.emplace_back(asset, i, model).info.vertex_count;

    constexpr std::array kMethods{&SkinningCase::skin_plainly, &SkinningCase::skin_linear, &SkinningCase::skin_dual};
    std::array<double, 3> best{HUGE_VAL, HUGE_VAL, HUGE_VAL};
    while (state.KeepRunning()) {
        for (size_t round = 0; round < 3 * kMethods.size(); ++round) {
            const double start = skinning_bench_nanoseconds();
            for (SkinningCase& each : cases) (each.*kMethods[round / 3])();
            best[round / 3] = std::min(best[round / 3], skinning_bench_nanoseconds() - start);
        }
    }
    state.counters["yardstick_ns"] = best[0] / vertices;
    state.counters["linear_ratio"] = best[1] / best[0];
    state.counters["dual_ratio"] = best[2] / best[0];
}
BENCHMARK_CAPTURE(skinning, character, source_path("samples/character.glb"));
BENCHMARK_CAPTURE(skinning, knight, corpus_path("corpus/gltf/Knight.glb"));
BENCHMARK_CAPTURE(skinning, horse, corpus_path("corpus/gltf/horse.glb"));
BENCHMARK_CAPTURE(skinning, kaiju, corpus_path("corpus/gltf/kaiju.glb"));
BENCHMARK_CAPTURE(skinning, dragon, corpus_path("corpus/gltf/dragon.glb"));
BENCHMARK_CAPTURE(skinning, spider, corpus_path("corpus/gltf/spider.glb"));

// A sheet 3 m tall and 1,000 vertices wide on a chain of 60 joints, with 8 influences a vertex and one clip.
Scene large_sheet_rig(uint32_t rows) {
    constexpr uint32_t kJoints = 60, kColumns = 1000, kInfluences = 8;
    constexpr double kBone = 0.05;
    Scene rig{.skins = {{}}, .meshes = {{.skin = 0, .influences_per_vertex = kInfluences}}, .clips = {{.duration = 1}}};
    for (uint32_t joint = 0; joint < kJoints; ++joint) {
        rig.nodes.push_back({std::to_string(joint), joint - 1, {.translation = {0, kBone, 0}}});
        rig.skins[0].joints.push_back(joint);
        rig.skins[0].inverse_bind.push_back({.origin = {0, -kBone * (joint + 1), 0}});
        rig.clips[0].tracks.push_back(
            {joint, Property::kRotation, Interpolation::kLinear, {0, 1}, {0, 0, 0, 1, 0.05, 0, 0, 1}});
    }
    Mesh& mesh = rig.meshes[0];
    for (uint32_t vertex = 0; vertex < rows * kColumns; ++vertex) {
        const uint32_t row = vertex / kColumns, column = vertex % kColumns;
        const double along = (kJoints - kInfluences) * static_cast<double>(row) / rows;
        mesh.positions.push_back(narrow({column * 0.001, (along + 4) * kBone, 0}));
        mesh.normals.push_back({0, 0, 1});
        for (uint32_t i = 0; i < kInfluences; ++i) {
            const uint32_t joint = static_cast<uint32_t>(along) + i;
            mesh.influences.push_back({joint, narrow((4.5 - std::abs(joint - along - 3)) / 20)});
        }
        if (row == 0 || column == 0) continue;
        const uint32_t below = vertex - kColumns;
        mesh.indices.insert(mesh.indices.end(), {below - 1, below, vertex, below - 1, vertex, vertex - 1});
    }
    return rig;
}

// On one thread. Ten times the vertices should take ten times as long.
void mesh_scale(benchmark::State& state) {
    const auto seconds_to_bake = [](uint32_t rows) {
        Scene rig = large_sheet_rig(rows);
        Diagnostics diagnostics;
        const std::clock_t start = std::clock();
        repair_weights(rig, {}, diagnostics);
        benchmark::DoNotOptimize(bake_meshes(rig, {}, {}, diagnostics));
        return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    };
    while (state.KeepRunning()) {
        const double tenth = seconds_to_bake(100), million = seconds_to_bake(1000);
        state.counters["million_s"] = million;
        state.counters["ratio_to_tenth"] = million / tenth;
    }
}
BENCHMARK(mesh_scale)->Iterations(1);

}  // namespace
}  // namespace rigbake::test
