// What the feet of a baked clip imply.
#pragma once

#include "formats/scene/scene.h"
#include "rbk/clip.h"

namespace rigbake {

/// The joints of a baked file, and nothing else.
Scene joints_of(const rbk_asset& asset);

/// As `ground_velocity` gives for a source. `joints` are those of the clip's file. Nothing if it has root motion that
/// takes it somewhere.
std::optional<Vec3> baked_ground_velocity(const Scene& joints, const rbk_clip& clip);

/// In metres a second. A clip that is slower stands still, or is in place.
inline constexpr double kSlowestTravel = 0.05;

}  // namespace rigbake
