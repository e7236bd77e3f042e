#include <algorithm>
#include <cmath>
#include <vector>

#include "rbk/clip.h"
#include "tests/runtime/exercise/exercise.h"

namespace rigbake::test {

void exercise_clips(const rbk_asset& asset) {
    constexpr uint32_t kMostClips = 8, kMostJoints = 40;
    const uint32_t joints = rbk_count(&asset, RBK_JOINT), morphs = rbk_count(&asset, RBK_MORPH);
    std::vector<rbk_transform> pose(joints);
    std::vector<rbk_matrix> model(joints);
    std::vector<float> weights(morphs);
    for (uint32_t index = 0; index < std::min(rbk_count(&asset, RBK_CLIP), kMostClips); ++index) {
        rbk_clip clip;
        rbk_clip_info info{sizeof(info)};
        if (rbk_clip_get(&asset, index, &clip) != RBK_OK) continue;
        rbk_clip_describe(&clip, &info);
        if (info.worst_joint != RBK_NONE) touch(rbk_name(&asset, RBK_JOINT, info.worst_joint));
        const double duration = rbk_clip_duration(&clip), middle = rbk_clip_frame_time(&clip, info.frame_count / 2);
        for (const double seconds : {std::nan(""), 0.3 * duration, middle, 0.8 * duration, HUGE_VAL}) {
            rbk_clip_sample(&clip, seconds, pose.data(), joints);
            rbk_clip_sample_morphs(&clip, seconds, weights.data(), morphs);
        }
        for (uint32_t joint = 0; joint < std::min(joints, kMostJoints); ++joint)
            rbk_clip_sample_joint(&clip, middle, joint, &pose[joint]);
    }
    rbk_local_to_model(&asset, pose.data(), model.data(), joints);
}

}  // namespace rigbake::test
