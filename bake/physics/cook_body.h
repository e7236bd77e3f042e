#pragma once

#include "bake/physics/draft.h"

namespace rigbake::physics {

/// A body's shapes, fitted and moved into the frame of its centre of mass and principal axes.
struct CookedBody {
    Rigid placement;  ///< Model from body.
    std::vector<Collider> colliders;
    double mass = 0, volume = 0, swept_radius = 0;
    Vec3 inertia;
};

CookedBody cook_body(const Body& body, const WorldSettings& settings, Diagnostics& diagnostics);

}  // namespace rigbake::physics
