// Levels of detail for the meshes of one binding.
#pragma once

#include "bake/mesh/reduce.h"

namespace rigbake {

struct LevelPlan {
    std::span<const double> limits_metres;  ///< One for each level after the full one.
    std::vector<ModelPose> poses;
    std::vector<bool> kept_joints;
    bool keep_uv_seams = true;
};

/// Adds the coarser levels to `draws`, which holds those of each of the binding's meshes. Returns the slot map and
/// the measured error of every level, the full one first.
std::vector<ReducedSkin> add_levels(const Binding& binding, const LevelPlan& plan,
                                    std::span<std::vector<MeshDraw>> draws, const Context& context);

}  // namespace rigbake
