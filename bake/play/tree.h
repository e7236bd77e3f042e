#pragma once

#include "bake/play/tree_clips.h"
#include "bake/play/tree_settings.h"

namespace rigbake {

/// What trees refer to.
struct TreeSources {
    const Scene& rig;
    const std::vector<BakedMask>& masks;
    std::vector<TreeClip> clips;
};

/// Checks a tree and resolves its names. After an error the result must not be written.
BakedTree bake_tree(const TreeSettings& settings, const TreeSources& sources, Diagnostics& diagnostics);

}  // namespace rigbake
