#pragma once

#include "bake/motion/ranges.h"

namespace rigbake {

/// The search is refused beyond this, and finds no loop that is longer than the second.
inline constexpr double kLongestLoopSearchSeconds = 600, kLongestFoundLoopSeconds = 10;

/// The two frames within `range` whose poses, and the poses just before and after, are most alike for the amount of
/// motion between them. Where the body stands does not count, nor with `may_turn` its heading. Nothing if the range
/// is too short.
std::optional<Span> find_loop(const Scene& rig, const Clip& clip, Span range, bool may_turn);

}  // namespace rigbake
