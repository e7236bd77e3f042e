// Which layers meet, and how two materials behave when they do.
#pragma once

#include "bake/physics/draft.h"
#include "rbk/physics.h"

namespace rigbake::physics {

/// Both must accept the other.
bool layers_collide(const Layer& a, const Layer& b);
/// Where the combine modes differ, two materials from glTF follow its order and any others Unity's.
rbk_surface combined_surface(const Substance& a, const Substance& b);

}  // namespace rigbake::physics
