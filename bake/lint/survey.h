#pragma once

#include <string>
#include <vector>

#include "formats/scene/scene.h"

namespace rigbake {

/// What the checks need to know of a rig, so that they can judge by its size and pass over joints that move nothing.
struct RigSurvey {
    std::vector<Affine> model;    ///< The rest pose.
    double size_metres = 0;       ///< The longest side of the box round the meshes and their joints.
    std::vector<bool> weighted;   ///< A vertex of some skin has weight on the joint.
    std::vector<bool> shows;      ///< It or a descendant moves a mesh. In a rig without meshes every joint shows.
    std::vector<bool> has_limbs;  ///< One of its children shows.
};

RigSurvey survey_rig(const Scene& rig);

/// How much `matrix` lengthens things, taken over its three axes.
double mean_stretch(const Affine& matrix);
/// Metres for each unit of the joint's translation.
double translation_unit(const Scene& rig, const RigSurvey& survey, uint32_t joint);
/// "joint 'Arm'".
std::string joint_place(const Scene& rig, uint32_t joint);

}  // namespace rigbake
