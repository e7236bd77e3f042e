// Rounds one segment's coefficients, parents first, each channel making up for the error above it.
#pragma once

#include "bake/clip/linkage.h"

namespace rigbake {

/// The multiplier at which steps have the size that they were planned for.
inline constexpr int kPlainMultiplier = 208;

/// How a clip's channels are quantised.
struct StepPlan {
    std::vector<uint8_t> steps;    ///< For each channel, as in the file.
    std::vector<bool> stored;      ///< A channel that is not stored is zero.
    std::vector<float> eagerness;  ///< For `articulate`, with the masses.
    std::vector<float> masses;
    std::vector<uint32_t>
        groups;  ///< Each stored channel's group, numbered through the clip. Empty until they are chosen.
    size_t group_count = 0;
};

/// Quantises at the plain multiplier, and adds each point's squared error, summed over the frames, to `squares`.
void measure_quantising(const Linkage& linkage, const StepPlan& plan, const SegmentModel& model,
                        std::span<double> squares);

/// Quantises with the largest multiplier, up to `highest`, at which the model keeps every point within `limit`, or
/// else with the smallest that the coefficients have room for.
QuantisedSegment quantise_segment(const Linkage& linkage, const StepPlan& plan, const SegmentModel& model, double limit,
                                  int highest);

}  // namespace rigbake
