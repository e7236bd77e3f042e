// Bends legs and shifts hips, as little and as smoothly as it can, so that feet do what the source's do.
//
// The unknowns are the bones' angles and not the feet's places. So no foot is ever out of reach, a straight leg moves
// the hips where IK would snap the knee, and smoothness is asked of the very thing that is seen to pop.
#pragma once

#include <array>
#include <functional>

#include "bake/motion/retarget/frames.h"

namespace rigbake::retarget {

/// A leg that has the source's directions, and what is wrong with its foot. Lengths are in legs.
struct LegMoment {
    Vec3 thigh, shin, hinge;
    double sole = 0, wanted_sole = 0;  ///< Heights above the floor.
    double grounded = 0;               ///< How much the second matters, 0 to 1.
    Vec3 slip;                         ///< How far it has moved since the moment before, beyond the source's foot.
    double planted = 0;                ///< How much that matters.
};

struct BodyMoment {
    std::array<LegMoment, 2> legs;
    double trunk = HUGE_VAL;  ///< The height of its lowest point.
};

/// Radians: each bone turns about the hinge, and then both spread about the axis across that and the leg.
struct LegBend {
    double thigh = 0, shin = 0, spread = 0;
};

/// The shift of the hips, then the left and the right leg's bend.
struct Correction {
    static constexpr size_t kSize = 9;
    std::array<double, kSize> values{};

    Vec3 hips() const { return {values[0], values[1], values[2]}; }
    LegBend leg(size_t side) const { return {values[3 + 3 * side], values[4 + 3 * side], values[5 + 3 * side]}; }
};

/// The turns in model space of the thigh and the shin. `leg` is from the hip to the ankle.
std::array<Quat, 2> bend_turns(const LegBend& bend, Vec3 hinge, Vec3 leg);

/// How far a correction moves the ankle, if the bones keep their lengths.
Vec3 ankle_shift(const LegMoment& leg, const Correction& correction, size_t side);

/// A correction for each of some evenly spaced moments. Those of a loop, whose last moment repeats its first, loop too.
/// `look_again` is shown a first answer, and may then amend the moments' soles and slips.
std::vector<Correction> fit_legs(std::span<const BodyMoment> moments, double moments_per_second, bool loops,
                                 const std::function<void(std::span<const Correction>)>& look_again);

}  // namespace rigbake::retarget
