#pragma once

#include "layout.h"

namespace rbk::detail {

/// The share of each input of a directional blend, for a velocity along X and Z. Returns how fast the inputs that move
/// must play for the character to travel at that velocity.
float directional_weights(const rbk_private& tree, const layout::NodeRecord& node, double x, double z,
                          float (&weights)[layout::kMaxBlendInputs]);

}  // namespace rbk::detail
