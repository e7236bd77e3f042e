#include "bake/mesh/levels.h"

#include <algorithm>

#include "bake/mesh/simplify.h"

namespace rigbake {
namespace {

// How much of a level's error the reduced skeleton may use. The rest is left so that triangles can go too.
constexpr double kSkeletonShare = 0.75;

struct ListedDraw {
    BoundMesh bound;
    MeshDraw& draw;
};

std::vector<bool> border_places(const Binding& binding, std::span<const ListedDraw> draws) {
    std::vector<bool> is_border(binding.place_count);
    std::vector<size_t> last_draw(binding.place_count, kNone);
    for (size_t i = 0; i < draws.size(); ++i) {
        for (const uint32_t vertex : draws[i].draw.vertices) {
            const uint32_t place = draws[i].bound.site(vertex).place;
            if (last_draw[place] != kNone && last_draw[place] != i) is_border[place] = true;
            last_draw[place] = i;
        }
    }
    return is_border;
}

}  // namespace

std::vector<ReducedSkin> add_levels(const Binding& binding, const LevelPlan& plan,
                                    std::span<std::vector<MeshDraw>> draws, const Context& context) {
    const size_t extra = plan.limits_metres.size();
    std::vector<ReducedSkin> skins(1 + extra, {whole_slot_map(binding)});
    if (extra == 0) return skins;
    PosedPalettes palettes;
    for (const ModelPose& pose : plan.poses) palettes.push_back(binding.palette(pose.model));
    context.parallel_for(extra, [&](size_t i) {
        skins[1 + i] = reduce_skin(binding, palettes, plan.kept_joints, plan.limits_metres[i] * kSkeletonShare);
    });

    std::vector<ListedDraw> listed;
    for (size_t mesh = 0; mesh < draws.size(); ++mesh) {
        for (MeshDraw& draw : draws[mesh])
            listed.push_back({{binding, *binding.meshes[mesh], binding.site_of[mesh]}, draw});
    }
    const std::vector<bool> is_border = border_places(binding, listed);
    std::vector<Simplified> results(listed.size() * extra);
    context.parallel_for(results.size(), [&](size_t task) {
        const auto& [bound, draw] = listed[task / extra];
        const size_t i = task % extra;
        results[task] = bound.mesh.topology != Topology::kTriangles
                            ? Simplified{draw.levels[0], skins[1 + i].error_metres}
                            : simplify_draw({bound, draw, is_border, plan.poses, palettes, skins[1 + i],
                                             plan.limits_metres[i], plan.keep_uv_seams});
    });
    for (size_t task = 0; task < results.size(); ++task) {
        double& error = skins[1 + task % extra].error_metres;
        error = std::max(error, results[task].error_metres);
        listed[task / extra].draw.levels.push_back(std::move(results[task].indices));
    }
    return skins;
}

}  // namespace rigbake
