#include "bake/unbake/unbake.h"

#include <fmt/format.h>

#include "bake/mesh/judge.h"
#include "bake/mesh/stages.h"
#include "formats/base/codes/export.h"
#include "formats/base/text.h"
#include "formats/rbk/convert.h"
#include "formats/scene/check.h"
#include "rbk/clip.h"
#include "rbk/path.h"

namespace rigbake {
namespace {

// Doubles the tolerance until the runtime agrees to the number of points.
std::vector<double> flattened_path(const rbk_path& path, double& tolerance_metres) {
    constexpr int kMostDoublings = 64;
    for (int i = 0; i < kMostDoublings; ++i, tolerance_metres *= 2) {
        const uint32_t count = rbk_path_polyline_count(&path, RBK_POLYLINE_BY_FLATNESS, tolerance_metres);
        std::vector<double> points(size_t{3} * count);
        if (count > 0 &&
            rbk_path_polyline(&path, RBK_POLYLINE_BY_FLATNESS, tolerance_metres, points.data(), count) == RBK_OK) {
            return points;
        }
    }
    return {};
}

}  // namespace

Scene unbake_scene(const rbk_asset& asset, const Context& context, UnbakeOptions options) {
    Scene scene{.metres_per_unit = 1};
    for (uint32_t joint = 0; joint < rbk_count(&asset, RBK_JOINT); ++joint) {
        Transform rest = from_runtime(rbk_rest_pose(&asset)[joint]);
        rest.rotation = normalised(rest.rotation);
        scene.nodes.push_back({rbk_name(&asset, RBK_JOINT, joint), rbk_joint_parent(&asset, joint), rest, joint});
    }
    for (uint32_t morph = 0; morph < rbk_count(&asset, RBK_MORPH); ++morph) {
        scene.morphs.push_back(
            {rbk_name(&asset, RBK_MORPH, morph), rbk_morph_joint(&asset, morph), rbk_rest_morphs(&asset)[morph]});
    }
    unbake_meshes(asset, options.level, scene);
    std::vector<Clip> clips(rbk_count(&asset, RBK_CLIP));
    context.parallel_for(clips.size(), [&](size_t i) {
        const auto index = static_cast<uint32_t>(i);
        if (rbk_clip clip; rbk_clip_get(&asset, index, &clip) == RBK_OK)
            clips[i] = unbake_clip(clip, scene, rbk_name(&asset, RBK_CLIP, index), options.in_place);
    });
    scene.clips = std::move(clips);
    unbake_kept(asset, scene);
    return scene;
}

void judge_baked_intersections(const rbk_asset& asset, const std::string& file, const Context& context,
                               Diagnostics& diagnostics) {
    Scene scene = unbake_scene(asset, context);
    scene.file = file;
    for (Clip& clip : scene.clips) clip.file = file;
    if (!check_scene(scene, diagnostics)) return;
    repair_weights(scene, context, diagnostics);
    if (!diagnostics.failed()) judge_intersections(scene, context, diagnostics);
}

void add_paths_as_lines(const rbk_asset& asset, double tolerance_metres, Scene& scene, Diagnostics& diagnostics) {
    for (uint32_t index = 0; index < rbk_count(&asset, RBK_PATH); ++index) {
        rbk_path path;
        if (rbk_path_get(&asset, index, &path) != RBK_OK) continue;
        const auto info = described<rbk_path_info>(rbk_path_describe, &path);
        Mesh mesh{.name = rbk_name(&asset, RBK_PATH, index),
                  .node = static_cast<uint32_t>(scene.nodes.size()),
                  .topology = Topology::kLines};
        double reached = tolerance_metres;
        const std::vector<double> points = flattened_path(path, reached);
        if (reached != tolerance_metres) {
            diagnostics.warn(codes::kNotExported, {scene.file, fmt::format("path '{}'", mesh.name)},
                             fmt::format("needs too many points, so its lines stray by up to {}; split the path",
                                         format_length(reached)));
        }
        // The origin goes on the node, whose numbers are text and so keep double precision.
        const Vec3 origin{info.origin[0], info.origin[1], info.origin[2]};
        for (uint32_t i = 0; i < points.size() / 3; ++i) {
            mesh.positions.push_back(narrow(Vec3{points[3 * i], points[3 * i + 1], points[3 * i + 2]} - origin));
            if (i > 0) mesh.indices.insert(mesh.indices.end(), {i - 1, i});
        }
        scene.nodes.push_back({mesh.name, kNone, {origin}});
        for (uint32_t marker = 0; marker < info.marker_count; ++marker) {
            const char* name = "";
            double distance = 0, at[3];
            rbk_path_marker(&path, marker, &name, &distance);
            rbk_path_position(&path, distance, RBK_WRAP_CLAMP, at);
            scene.nodes.push_back({name, mesh.node, {Vec3{at[0], at[1], at[2]} - origin}});
        }
        scene.meshes.push_back(std::move(mesh));
    }
}

}  // namespace rigbake
