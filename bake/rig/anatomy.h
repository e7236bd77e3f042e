// Which joint is which part of a body. Scenes are canonical.
#pragma once

#include "bake/rig/rest.h"

namespace rigbake {

/// The joints that are feet, ascending, leaving out rig controls and what hangs below another foot. Where names do not
/// tell, or roles were declared, they are the humanoid's.
std::vector<uint32_t> feet(const Scene& rig);
/// A humanoid's thigh and shin. Otherwise the two bones above the foot or, if that is more, half of the rig's height.
double leg_length(const Scene& rig, uint32_t foot);

bool is_head(const Scene& rig, uint32_t joint);

/// For each joint, the one that does its job on the other side of the body, or itself if there is none.
std::vector<uint32_t> mirror_twins(const Scene& rig);
/// Whether two joints mirror each other in the `body` round them; or, since a rig may rest in mid-stride, end like
/// chains of bones from one fork.
bool look_like_twins(const RestScene& rig, const Box& body, uint32_t a, uint32_t b);

}  // namespace rigbake
