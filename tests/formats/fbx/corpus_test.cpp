// Real exports, against the poses and vertices that ufbx gives for them.
#include <algorithm>
#include <filesystem>

#include "bake/rig/sampling.h"
#include "formats/base/codes/fbx.h"
#include "formats/fbx/read.h"
#include "formats/scene/check.h"
#include "tests/support/expect.h"
#include "tests/support/memory_files.h"
#include "tests/support/places.h"
#include "tests/support/run.h"

namespace rigbake::test {
namespace {

Vec3 truth_vector(const Value& numbers, size_t first) {
    return {numbers[first].number(), numbers[first + 1].number(), numbers[first + 2].number()};
}

Pose truth_pose(const Scene& scene, const std::string& name, double seconds) {
    for (const Clip& clip : scene.clips) {
        if (clip.name == name) return evaluate_clip(scene, clip, seconds);
    }
    EXPECT_EQ(name, "") << "the clip is missing";
    return rest_pose(scene);
}

Affine metres_from_file(const Scene& scene) {
    const double unit = scene.metres_per_unit.value_or(0);
    return scene.axes * to_affine({{}, {}, {unit, unit, unit}});
}

void expect_true_poses(const Scene& scene, const Value& truth) {
    double reach = 0, position_error = 0, axis_error = 0;
    for (const Value& clip : truth["clips"].items()) {
        for (const Clip& ours : scene.clips) {
            if (ours.name != clip["name"].text()) continue;
            EXPECT_NEAR(ours.duration, clip["duration"].number(), 1e-4);
        }
        for (size_t time = 0; time < clip["times"].items().size(); ++time) {
            const Pose pose = truth_pose(scene, clip["name"].text(), clip["times"][time].number());
            const std::vector<Affine> model = fbx_world(scene, pose.joints);
            for (size_t joint = 0; joint < truth["joints"].items().size(); ++joint) {
                const auto node = std::find_if(scene.nodes.begin(), scene.nodes.end(), [&](const Node& one) {
                    return one.name == truth["joints"][joint].text();
                });
                ASSERT_NE(node, scene.nodes.end()) << truth["joints"][joint].text();
                const Affine found = metres_from_file(scene) * model[node - scene.nodes.begin()];
                const Value& expected = clip["world"][time][joint];
                reach = std::max(reach, length(truth_vector(expected, 9)));
                position_error = std::max(position_error, distance(found.origin, truth_vector(expected, 9)));
                for (size_t i = 0; i < 3; ++i) {
                    const Vec3 axis = truth_vector(expected, 3 * i);
                    axis_error = std::max(axis_error, distance(found.axis(i), axis) / length(axis));
                }
            }
        }
    }
    // The truths have seven digits.
    EXPECT_LE(position_error, 1e-5 + 1e-6 * reach);
    EXPECT_LE(axis_error, 1e-4);
}

void expect_true_vertices(const Scene& scene, const Value& skinned) {
    const Pose pose = truth_pose(scene, skinned["clip"].text(), skinned["time"].number());
    const std::vector<Affine> model = fbx_world(scene, pose.joints);
    const Affine to_metres = metres_from_file(scene);
    std::vector<Vec3> found;
    for (const Mesh& mesh : scene.meshes) {
        for (const Vec3& point : deform_mesh(scene, mesh, model, pose.weights)) {
            found.push_back(transform_point(to_metres, point));
        }
    }
    for (const Value& vertex : skinned["vertices"].items()) {
        const Vec3 expected = truth_vector(vertex, 0);
        double gap = HUGE_VAL;
        for (const Vec3& point : found) gap = std::min(gap, distance(point, expected));
        ASSERT_LE(gap, 1e-5 + 1e-6 * length(expected));
    }
}

TEST(FbxCorpus, EveryExportMatchesItsTruth) {
    const std::string folder = corpus_path("fbx");
    if (folder.empty()) GTEST_SKIP() << "the corpus is not here";
    size_t checked = 0;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        if (entry.path().extension() != ".json") continue;
        const Value truth = json_of(read_text(entry.path()));
        const std::string& name = truth["file"].text();
        SCOPED_TRACE(name);
        const Bytes bytes = read_file(entry.path().parent_path() / name);
        MemoryFiles files;
        Diagnostics diagnostics;
        const Scene scene = read_fbx({name, bytes, files}, diagnostics).value_or(Scene{});
        ASSERT_TRUE(!diagnostics.failed() && check_scene(scene, diagnostics)) << listed(diagnostics);
        EXPECT_TRUE(diagnostics.has(codes::kSheared) || !truth["sheared"].truth()) << listed(diagnostics);
        expect_true_poses(scene, truth);
        if (truth.contains("skinned")) expect_true_vertices(scene, truth["skinned"]);
        ++checked;
    }
    EXPECT_GT(checked, 0u);
}

}  // namespace
}  // namespace rigbake::test
