// When and where a clip's feet are on the ground.
#pragma once

#include "bake/motion/retarget/body.h"

namespace rigbake::retarget {

/// One foot at one moment. The weights run smoothly from 0 to 1.
struct FootState {
    double clearance = 0;  ///< Of the sole above the floor, in legs.
    double grounded = 0;   ///< How much that height matters.
    /// How still the ankle and the toes have been since the moment before. On a treadmill they move with the belt.
    std::array<double, 2> planted{};
    std::array<double, 2> pivot{};  ///< When only one of the two can be held, their claims to it.
    bool flat = false;              ///< Heel and toes are both down.
};

struct Footing {
    std::vector<std::array<FootState, 2>> feet;  ///< For each pose, the left and the right.
    std::array<Underside, 2> soles;              ///< The body's own, or else its joints at their standing heights.
    double floor = 0;                            ///< Metres. The soles' heights are from zero, not from this.
    double toes_level = -HUGE_VAL;               ///< Metres: where the toes' joints stand, if there is no mesh to tell.
};

/// How far a foot's toes can be taken to lie on the floor, 0 to 1.
double toes_on_floor(const Body& body, const Footing& footing, std::span<const Affine> pose, size_t side);

/// `poses` are evenly spaced, and there is at least one.
Footing find_footing(const Body& body, const Poses& poses, double poses_per_second);

/// The soles of a body that is to be stood on the floor at zero.
std::array<Underside, 2> soles_at_rest(const Body& body, const Footing& own);

}  // namespace rigbake::retarget
