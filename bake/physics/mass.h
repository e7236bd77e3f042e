// Exact mass properties, at a density of 1.
#pragma once

#include "bake/physics/shape.h"

namespace rigbake::physics {

struct Solid {
    double volume = 0;
    Vec3 centre;
    Affine spread{{}, {}, {}, {}};  ///< The integral of r r' over the volume, with r measured from the centre.
};

/// The inside of a closed mesh, whichever way its faces point.
Solid solid_of(const TriangleMesh& mesh);
/// In the shape's own frame. An open mesh counts as its bounding box, and a plane as nothing.
Solid solid_of(const Shape& shape);
Solid placed(const Solid& solid, const Rigid& frame);
/// Where the two overlap they count twice.
Solid joined(const Solid& a, const Solid& b);
/// The principal moments of inertia and their axes, which are X, Y and Z in that order if those will do.
PrincipalAxes principal_inertia(const Solid& solid);

}  // namespace rigbake::physics
