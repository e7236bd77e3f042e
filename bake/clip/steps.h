#pragma once

#include "bake/clip/quantise.h"
#include "bake/context.h"

namespace rigbake {

/// Gives each channel the step at which all points are about equally near `limit`, and sorts the channels of each of
/// `blocks` into groups. With `drop_still`, a channel that stays well within one step is not stored.
StepPlan plan_steps(const Linkage& linkage, double limit, bool drop_still, std::span<ClipBlock> blocks,
                    const Context& context);

}  // namespace rigbake
