#include "rbk/physics.h"

#include <vector>

#include "tests/runtime/exercise/exercise.h"

namespace rigbake::test {
namespace {

constexpr uint32_t kMostPhysicsParts = 64;

template <class Info>
void exercise_physics_parts(const rbk_physics& physics, rbk_status (*get)(const rbk_physics*, uint32_t, Info*)) {
    Info info{sizeof(Info)};
    for (uint32_t i = 0; i < kMostPhysicsParts && get(&physics, i, &info) == RBK_OK; ++i) touch(&info.size, 4);
}

void exercise_physics_geometry(const rbk_physics& physics) {
    rbk_collider_info collider{sizeof(collider)};
    for (uint32_t i = 0; i < kMostPhysicsParts && rbk_collider_describe(&physics, i, &collider) == RBK_OK; ++i) {
        for (size_t corner = 0; corner < size_t{collider.triangle_count} * 3; ++corner) {
            touch(collider.vertices + size_t{collider.triangles[corner]} * 3, 3 * sizeof(float));
        }
        rbk_surface surface;
        if (rbk_physics_surface(&physics, collider.material, i, &surface) == RBK_OK) touch(&surface, sizeof(surface));
    }
}

}  // namespace

void exercise_physics(const rbk_asset& asset) {
    rbk_physics physics;
    if (rbk_physics_get(&asset, &physics) != RBK_OK) return;
    rbk_world_info world{sizeof(world)};
    rbk_world_describe(&physics, &world);
    for (uint32_t i = 0; i < kMostPhysicsParts; ++i) {
        for (rbk_physics_part part = 0; part <= RBK_PHYSICS_IGNORED_PAIR + 1; ++part) {
            const char* name = rbk_physics_name(&physics, part, i);
            if (name) touch(name);
            if (name && i == 0) rbk_physics_find(&physics, part, "absent");
        }
        uint32_t pair[2] = {rbk_physics_layer_mask(&physics, i)};
        rbk_physics_ignored_pair(&physics, i, pair);
        touch(pair, sizeof(pair));
    }
    exercise_physics_parts(physics, rbk_body_describe);
    exercise_physics_parts(physics, rbk_physics_material_describe);
    exercise_physics_parts(physics, rbk_constraint_describe);
    exercise_physics_parts(physics, rbk_character_describe);
    exercise_physics_geometry(physics);

    const uint32_t joints = rbk_count(&asset, RBK_JOINT), count = rbk_physics_count(&physics, RBK_PHYSICS_BODY);
    std::vector<rbk_transform> pose(rbk_rest_pose(&asset), rbk_rest_pose(&asset) + joints);
    std::vector<rbk_matrix> model(joints);
    std::vector<rbk_placement> bodies(count, {{0, 0, 0, 1}, {}});
    rbk_physics_pose_joints(&physics, bodies.data(), count, pose.data(), model.data(), joints);
    rbk_physics_place_bodies(&physics, model.data(), joints, bodies.data(), count);
    touch(bodies.data(), count * sizeof(rbk_placement));
}

}  // namespace rigbake::test
