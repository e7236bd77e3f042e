// The names by which Unreal and Godot mark collision meshes. Letter case is ignored.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/scene/physics.h"

namespace rigbake::physics {

struct NameRole {
    ShapeKind shape = ShapeKind::kMesh;
    bool hidden = false;      ///< The mesh is not drawn.
    bool dynamic = false;     ///< The node is a dynamic body.
    bool needs_mesh = false;  ///< On a node without a rigid mesh, as "spine_col", the name means nothing.
    std::string plain;        ///< The name without its suffix.
    /// For a prefix, the names that the node it belongs to may have, likeliest first.
    std::vector<std::string> owners;
};

/// Nothing for an ordinary name.
std::optional<NameRole> role_of_name(const std::string& name);

}  // namespace rigbake::physics
