#pragma once

#include <map>

#include "bake/clip/quantise.h"
#include "bake/context.h"

namespace rigbake {

/// Articulated models of some segments, by their numbers.
using SampleModels = std::map<size_t, SegmentModel>;

/// Gives each channel the step at which all points are about equally near `limit`, and sorts the channels of each of
/// `blocks` into groups. With `drop_still`, a channel that stays well within one step is not stored.
/// It leaves in `models` those that it planned with.
StepPlan plan_steps(const Linkage& linkage, double limit, bool drop_still, std::span<ClipBlock> blocks,
                    SampleModels& models, const Context& context);

}  // namespace rigbake
