// How a clip's feet meet the ground.
#pragma once

#include <span>

#include "bake/rig/rest.h"

namespace rigbake {

/// A foot, with points on its sole: one below each of its joints, in that joint's space.
struct Sole {
    uint32_t foot = kNone;
    Vec3 up;  ///< In the foot's space.
    std::vector<std::pair<uint32_t, Vec3>> points;
};

struct Soles {
    std::vector<Sole> feet;
    double leg_metres = 0;
    double rest_floor = 0;  ///< The height at which the rig itself stands.
};

Soles find_soles(const Scene& rig, std::span<const uint32_t> feet);

struct FootFrame {
    double height = 0;  ///< Of the sole's lowest point.
    Vec3 slide;         ///< That point's level velocity, until the next frame.
};

struct Footing {
    std::vector<double> times;                 ///< Even, with one more than each foot has frames.
    std::vector<std::vector<FootFrame>> feet;  ///< In the order of the soles.
    double floor = 0;                          ///< The height that the soles come down to.
    double on_floor_share = 0;                 ///< Of the frames, those with a sole down.
    double travel_speed = 0;                   ///< The body's usual one; 0 for a clip in place.
    Vec3 belt;                                 ///< How the ground moves under a clip in place, as on a treadmill.
    double slide_speed = 0;                    ///< The usual speed of the supporting foot over that ground.
    bool lunges = false;                       ///< The body goes a short way, and comes back.
    bool steps = false;  ///< The feet take turns to carry the body somewhere, as in a walk or a run.
};

/// There must be a foot. It looks at the even `times` if they are given, and else at every frame.
Footing find_footing(const Scene& rig, const Clip& clip, const Soles& soles, std::vector<double> times = {});

/// Whether a sole is down, and not just passing low over the ground.
bool is_planted(const Footing& footing, const Soles& soles, const FootFrame& frame);

/// The velocity over the ground that the feet of a walk or run in place imply. Nothing for any other clip.
std::optional<Vec3> ground_velocity(const Scene& rig, const Clip& clip);

}  // namespace rigbake
