#pragma once

#include "bake/clip/quantise.h"

namespace rigbake {

/// Orders a block's stored channels so that each eight need about the same bits in every row, and fills the last
/// places with kEmptyLane. `spectra` holds each channel's coefficients in a sample of the segments.
std::vector<uint32_t> group_channels(const ClipBlock& block, const StepPlan& plan,
                                     std::span<const std::vector<Spectrum>> spectra);

}  // namespace rigbake
