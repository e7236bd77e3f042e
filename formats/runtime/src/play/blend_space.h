#pragma once

#include "layout.h"

namespace rbk::detail {

/// The share of each input of a blend node, for these values of the tree's parameters. They add up to 1.
void blend_space_weights(const rbk_private& tree, const layout::NodeRecord& node, const float* parameters,
                         float (&weights)[layout::kMaxBlendInputs]);

}  // namespace rbk::detail
