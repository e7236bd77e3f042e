// Faults in a scene, whichever format it came from.
#pragma once

#include "formats/base/code.h"

namespace rigbake::codes {

inline constexpr Code kBadHierarchy{"bad_hierarchy",
                                    "A node is its own ancestor, or has two parents. Export it again."};
inline constexpr Code kBadIndex{"bad_index",
                                "A vertex, triangle or track refers to something that does not exist. Rebind or "
                                "export the object again."};
inline constexpr Code kKeyOrder{"key_order", "The key times of a track go backwards. Sort or rebake its keys."};
inline constexpr Code kZeroRotation{"zero_rotation",
                                    "A rotation is the quaternion 0, 0, 0, 0, which has no meaning. Key it again."};

}  // namespace rigbake::codes
