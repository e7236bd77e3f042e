// Humanoids of any build, for tests of roles and of retargeting.
#pragma once

#include <functional>

#include "formats/scene/scene.h"

namespace rigbake::test {

struct DancerBuild {
    std::string file = "dancer.glb";
    double size = 1, thigh = 0.45, shin = 0.45, ankle = 0.1, hip_width = 0.1;
    double arm_drop = 0;  ///< Radians below a T pose.
    int spine = 3;
    bool odd_axes = false, twist_bones = false, loose_feet = false;
};

/// It faces +Z, with its soles at zero. Its joints are "root", "hips", "spine1", "forearm_l", "index2_r" and so on.
Scene make_dancer(const DancerBuild& build = {});
/// Skins a point of the sole under each ankle and each toe, and binds every joint in the pose that it has.
void give_soles(Scene& dancer);

uint32_t joint_named(const Scene& scene, std::string_view name);

/// Sets local transforms by the joints' names, for a share of the clip from 0 to 1.
using Choreography = std::function<void(double share, const std::function<Transform&(std::string_view)>& joint)>;
/// Adds a clip of one second.
void add_dance(Scene& scene, const Choreography& dance, int frame_rate = 30);

}  // namespace rigbake::test
