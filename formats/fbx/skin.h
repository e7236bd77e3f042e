#pragma once

#include "formats/fbx/geometry.h"
#include "formats/fbx/rig.h"

namespace rigbake::fbx {

struct PointWeights {
    /// Its matrices take points of the mesh's node. A joint that is kNone stands for that node.
    Skin skin;
    std::vector<std::vector<Influence>> points;  ///< For each control point; empty if the geometry is not skinned.
};

/// `world` is the rest pose, and `mesh_world` the mesh's place in it; they bind a cluster that has no matrix.
PointWeights read_skin(const Document& document, const Rig& rig, const Object& object, const Geometry& geometry,
                       std::span<const Affine> world, const Affine& mesh_world, const std::string& place);

}  // namespace rigbake::fbx
