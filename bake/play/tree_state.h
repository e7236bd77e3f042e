// The nodes of one state, and how its clips are kept in step.
#pragma once

#include "bake/play/tree_blends.h"

namespace rigbake {

/// What the states of one tree are made from.
struct TreeParts {
    const TreeSettings& tree;
    const TreeSources& sources;
    std::vector<CheckedBlend> blends;
};

/// Appends the state's nodes and inputs to `baked`, and marks the blends that it plays. Its speed is left to fill in.
rbk::layout::StateRecord bake_state(const TreeState& state, TreeParts& parts, BakedTree& baked,
                                    Diagnostics& diagnostics);

}  // namespace rigbake
