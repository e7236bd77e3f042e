// Faults in a scene, whichever format it came from.
#pragma once

#include "formats/base/code.h"

namespace rigbake::codes {

inline constexpr Code kBadHierarchy{"bad_hierarchy",
                                    "A node is its own ancestor, or has two parents. Export it again."};
inline constexpr Code kBadIndex{"bad_index",
                                "A vertex, triangle or track refers to something that does not exist. Rebind or "
                                "export the object again."};
inline constexpr Code kNotDrawn{"not_drawn",
                                "A mesh is hidden or outside the default scene, or a polygon is a hole, so it was left "
                                "out. `--keep-hidden` keeps such meshes."};
inline constexpr Code kAuthoredLevels{"authored_levels",
                                      "Meshes were taken as levels of detail by their names, or the source's coarser "
                                      "levels were left out."};
inline constexpr Code kNormalsMade{"normals_made",
                                   "A mesh or a morph has no normals, so they were made. Export them to choose the "
                                   "shading yourself."};
inline constexpr Code kKeyOrder{"key_order", "The key times of a track go backwards. Sort or rebake its keys."};
inline constexpr Code kZeroRotation{"zero_rotation",
                                    "A rotation is the quaternion 0, 0, 0, 0, which has no meaning. Key it again."};

}  // namespace rigbake::codes
