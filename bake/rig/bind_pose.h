#pragma once

#include "formats/scene/scene.h"

namespace rigbake {

/// The local transforms of the pose in which the skins were bound, which is often not the one that the file was saved
/// in. Bind matrices have a unit, axes and an origin of their own; these are replaced by the rest pose's. Every joint
/// keeps its rest scale, and one that no skin has keeps its whole rest transform.
std::vector<Transform> bind_pose(const Scene& scene);

/// The unit vector along the coordinate axis that is nearest to `direction`.
Vec3 nearest_axis(Vec3 direction);

}  // namespace rigbake
