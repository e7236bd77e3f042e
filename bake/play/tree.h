#pragma once

#include "bake/play/tree_settings.h"
#include "formats/rbk/play.h"
#include "formats/scene/scene.h"

namespace rigbake {

/// Checks a tree and resolves its names. `play` has the clips' motions and the masks already. After an error the
/// result must not be written.
BakedTree bake_tree(const TreeSettings& settings, const Scene& rig, const BakedPlay& play, Diagnostics& diagnostics);

}  // namespace rigbake
