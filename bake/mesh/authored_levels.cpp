#include "bake/mesh/authored_levels.h"

#include <algorithm>

#include "bake/geometry/surface.h"

namespace rigbake {
namespace {

bool is_drawn_at(const Mesh& mesh, size_t level) { return mesh.first_level <= level && level <= mesh.last_level; }

struct LevelSurface {
    std::vector<Vec3> points;
    std::vector<uint32_t> indices;
};

// What is drawn at `level` and not at `other`.
LevelSurface surface_only_at(const Scene& rig, const ModelPose& pose, size_t level, size_t other) {
    LevelSurface surface;
    for (const Mesh& mesh : rig.meshes) {
        if (mesh.topology != Topology::kTriangles || !is_drawn_at(mesh, level) || is_drawn_at(mesh, other)) continue;
        for (const uint32_t index : mesh.indices) surface.indices.push_back(index + surface.points.size());
        const std::vector<Vec3> points = deform_mesh(rig, mesh, pose.model, pose.morphs);
        surface.points.insert(surface.points.end(), points.begin(), points.end());
    }
    return surface;
}

double furthest_vertex(const LevelSurface& from, const LevelSurface& to) {
    if (to.indices.empty()) {  // What vanishes is wrong by its own size.
        Box box;
        for (const Vec3 point : from.points) box.add(point);
        return length(box.size());
    }
    PosedSurface surface(to.indices, to.points);
    double furthest = 0;
    uint32_t guess = 0;
    for (const Vec3 point : from.points) furthest = std::max(furthest, surface.distance(point, furthest, guess));
    return furthest;
}

}  // namespace

std::vector<double> authored_level_errors(const Scene& rig, std::span<const Moment> moments, const Context& context) {
    size_t extra = 0;
    for (const Mesh& mesh : rig.meshes) extra = std::max<size_t>(extra, mesh.first_level);
    if (extra == 0) return {};
    // Bending every joint would also turn each level's own node away from the others.
    std::vector<ModelPose> poses = example_poses(rig, moments);
    poses.resize(poses.size() - kBentExamples);
    std::vector<double> gaps(extra * poses.size()), errors(extra);
    context.parallel_for(gaps.size(), [&](size_t task) {
        const ModelPose& pose = poses[task % poses.size()];
        const size_t level = 1 + task / poses.size();
        const LevelSurface finest = surface_only_at(rig, pose, 0, level), coarse = surface_only_at(rig, pose, level, 0);
        gaps[task] = std::max(furthest_vertex(finest, coarse), furthest_vertex(coarse, finest));
    });
    double worst = 0;
    for (size_t task = 0; task < gaps.size(); ++task) errors[task / poses.size()] = worst = std::max(worst, gaps[task]);
    return errors;
}

std::vector<ReducedSkin> add_authored_levels(const Binding& binding, std::span<const double> errors_metres,
                                             std::span<std::vector<MeshDraw>> draws) {
    std::vector<ReducedSkin> skins{{whole_slot_map(binding)}};
    for (const double error : errors_metres) skins.push_back({whole_slot_map(binding), error});
    for (size_t mesh = 0; mesh < draws.size(); ++mesh) {
        for (MeshDraw& draw : draws[mesh]) {
            const std::vector<uint32_t> whole = std::move(draw.levels[0]);
            draw.levels.assign(skins.size(), {});
            for (size_t level = 0; level < skins.size(); ++level) {
                if (is_drawn_at(*binding.meshes[mesh], level)) draw.levels[level] = whole;
            }
        }
    }
    return skins;
}

}  // namespace rigbake
