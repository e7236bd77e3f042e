#include "rbk/ik.h"

#include <vector>

#include "rbk/matrix.h"
#include "tests/runtime/exercise/exercise.h"

namespace rigbake::test {

void exercise_ik(const rbk_asset& asset) {
    const uint32_t count = rbk_count(&asset, RBK_JOINT);
    std::vector<rbk_transform> pose(rbk_rest_pose(&asset), rbk_rest_pose(&asset) + count);
    for (const uint32_t end : {count / 2, count - 3, count - 1, count}) {
        const uint32_t middle = rbk_joint_parent(&asset, end);
        const rbk_limb limb{rbk_joint_parent(&asset, middle), middle, end};
        const rbk_two_bone_job reach{sizeof(reach), limb, {0.2f, 1, 0.3f}, 0.8f, {0, 0, 1}, 0.5f, 0.1f};
        float missed = 0;
        rbk_ik_two_bone(&asset, &reach, pose.data(), count, &missed);
        const rbk_aim_job aim{sizeof(aim), end, 3, {0, 0, 1}, {0, 0.1f, 0}, {2, 1, -1}, 1, 1.5f};
        rbk_ik_aim(&asset, &aim, pose.data(), count);
        const rbk_foot foot{limb, {0, -0.1f, 0}, {0.3f, 1, 0}, {}, 1};
        const rbk_feet_job feet{sizeof(feet), 0, &foot, 1, 0.5f};
        rbk_ik_plant_feet(&asset, &feet, pose.data(), count);

        rbk_matrix model, local;
        if (rbk_joint_matrix(&asset, pose.data(), count, end, &model) != RBK_OK) continue;
        rbk_transform_matrix(&pose[end], &local);
        rbk_matrix_invert(&local, &local);
        rbk_matrix_multiply(&model, &local, &model);
        rbk_matrix_point(&model, reach.target, pose[end].translation);
        rbk_matrix_vector(&model, reach.pole, pose[end].scale);
    }
}

}  // namespace rigbake::test
