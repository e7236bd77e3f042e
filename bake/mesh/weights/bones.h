// The joints that a mesh may follow, the pose in which they fit it, and the bones between them.
#pragma once

#include "bake/mesh/weights/shell.h"
#include "formats/scene/scene.h"

namespace rigbake::weights {

/// The joints of the rig's skins, ascending. If those only move something smaller than the meshes to be weighed, such
/// as the eyes, or if there is no skin, then also every joint that holds no mesh and is part of a hierarchy.
std::vector<uint32_t> candidate_joints(const Scene& rig, std::span<const uint32_t> meshes);

/// Model from joint, for every node: the pose that the skins were bound in, or else the rest pose if the meshes
/// clearly stand on that.
std::vector<Affine> weighing_pose(const Scene& rig, const Affine& file_axes, std::span<const uint32_t> joints,
                                  std::span<const uint32_t> meshes);

struct Bone {
    uint32_t joint = 0;
    Vec3 from, to;
    bool is_guess = false;  ///< Its joint is a leaf, so only `from` is known.
};

/// The bones of those of `joints` that deform, leaving out rig controls and roots that lie outside the shell.
std::vector<Bone> find_bones(const Scene& rig, std::span<const uint32_t> joints, std::span<const Affine> pose,
                             const Shell& shell);

/// There must be a bone.
Vec3 nearest_on_bones(std::span<const Bone> bones, Vec3 point);

}  // namespace rigbake::weights
