// Swaps the left and right of a clip.
#pragma once

#include <span>

#include "formats/scene/scene.h"

namespace rigbake {

/// The name with each word for a side turned into the other: "foot_l" is "foot_r", and "eyeBlinkLeft" "eyeBlinkRight".
std::string mirrored_name(std::string_view name);

/// The level unit vector from one side of the body to the other in the pose `model`; X if no joints are twins.
Vec3 side_axis(std::span<const Affine> model, std::span<const uint32_t> twins);

/// Gives each joint its twin's motion, reflected; exactly, for every kind of key, and whatever the joints' axes. A
/// joint on one side that has no twin, such as a sword, keeps its own motion. Returns false if no joints are twins.
bool mirror_clip(const Scene& rig, Clip& clip);

}  // namespace rigbake
