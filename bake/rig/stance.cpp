#include "bake/rig/stance.h"

#include <algorithm>

#include "bake/rig/rest.h"
#include "bake/rig/sampling.h"
#include "formats/base/codes/rig.h"

namespace rigbake {
namespace {

// The box round the joints at a few times, or at rest if there is no clip.
std::vector<Box> played_bounds(const Scene& scene) {
    constexpr size_t kIntervals = 8;
    if (scene.clips.empty()) return {joint_bounds(rest_model(scene))};
    std::vector<Box> boxes;
    for (const double seconds : even_times(scene.clips[0].duration, kIntervals)) {
        boxes.push_back(joint_bounds(model_pose(scene, evaluate_clip(scene, scene.clips[0], seconds).joints)));
    }
    return boxes;
}

bool stands_along_z(std::span<const Box> boxes) {
    size_t along_z = 0, on_y_floor = 0;
    for (const Box& box : boxes) {
        const Vec3 size = box.size();
        // Outstretched arms span about the body's height, and a stride about half of it.
        along_z += size.z > 2 * std::min(size.x, size.y) && size.z > 0.8 * size.x && size.z > size.y;
        // An animal has that shape too, or somebody lying down, but those rest on the floor of a Y-up world.
        on_y_floor += size.y > 0.05 * size.z && std::abs(box.low.y) < 0.25 * size.y;
    }
    return 2 * along_z > boxes.size() && 2 * on_y_floor <= boxes.size();
}

}  // namespace

double standing_height(const Scene& scene) {
    // Raised arms add less than this.
    constexpr double kMuchTaller = 1.5;
    std::vector<Box> boxes = played_bounds(scene);
    const size_t up = stands_along_z(boxes) ? 2 : 1;
    const auto height = [&](const Box& box) { return box.size()[up]; };
    std::ranges::sort(boxes, {}, height);
    const double at_rest = height(joint_bounds(rest_model(scene))), played = height(boxes[boxes.size() / 2]);
    return played > kMuchTaller * at_rest ? played : at_rest;
}

void report_z_up(const Scene& scene, Diagnostics& diagnostics) {
    constexpr size_t kFewestJoints = 4;
    const std::vector<Box> boxes = played_bounds(scene);
    if (scene.nodes.size() < kFewestJoints || !stands_along_z(boxes)) return;
    const bool on_a_floor = std::ranges::all_of(boxes, [](const Box& box) { return box.low.z > -0.1 * box.size().z; });
    diagnostics.add(
        {on_a_floor ? Severity::kWarning : Severity::kNote,
         codes::kUpAxis,
         {scene.file},
         "the skeleton's height runs along Z, so with Y up it lies down; pass --up z if it should stand, or "
         "--up y if not"});
}

}  // namespace rigbake
