// Clips as the physics stages need them: a few joints at a time, on an even grid.
#pragma once

#include <functional>
#include <span>

#include "formats/base/math.h"
#include "formats/scene/scene.h"

namespace rigbake::physics {

/// Frames a second: the clip's own rate, or else the commonest spacing of its keys, multiplied up to `at_least`.
double sampling_rate(const Clip& clip, double at_least);

/// Calls `visit` with the model matrices at up to `most` + 1 even times through the clip, both ends among them.
void for_each_frame(const Scene& rig, const Clip& clip, size_t most,
                    const std::function<void(double seconds, std::span<const Affine> model)>& visit);

}  // namespace rigbake::physics
