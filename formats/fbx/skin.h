#pragma once

#include "formats/fbx/rig.h"

namespace rigbake::fbx {

struct PointWeights {
    Skin skin;                                   ///< Its matrices take points of the mesh's node.
    std::vector<std::vector<Influence>> points;  ///< For each control point; empty if the geometry is not skinned.
};

/// `world` is the rest pose, and `mesh_world` the mesh's place in it; they bind a cluster that has no matrix.
PointWeights read_skin(const Document& document, const Rig& rig, const Object& geometry, size_t point_count,
                       std::span<const Affine> world, const Affine& mesh_world, const std::string& place);

}  // namespace rigbake::fbx
