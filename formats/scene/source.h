#pragma once

#include <vector>

#include "formats/scene/path.h"
#include "formats/scene/physics.h"
#include "formats/scene/scene.h"

namespace rigbake {

/// All that one input file holds.
struct Source {
    Scene scene;
    /// These two stay as imported: in the file's units and axes, naming nodes by `Node::source_index`.
    std::vector<SourcePath> paths;
    SourcePhysics physics;
    /// What `canonicalise` applied to the scene: a point p of the file is at `axes * p * metres_per_unit`.
    double metres_per_unit = 1;
    Affine axes;
    bool unit_guessed = false;  ///< The file has no unit, and is too large to be in metres.
};

}  // namespace rigbake
