// Fits collision shapes to meshes.
#pragma once

#include "bake/physics/shape.h"

namespace rigbake::physics {

/// What a flat mesh is thickened to.
inline constexpr double kLeastThickness = 0.002;

struct Fit {
    Shape shape;  ///< Its frame is in the mesh's space, and its errors are filled in.
    bool thickened = false;
};

/// The smallest primitive of this kind that was found to hold the mesh, or a hull of at most `hull_vertices`.
/// `kAuto` takes a primitive if one is nearly as small as the hull. Nothing if the mesh is a point or a line.
std::optional<Fit> fit_shape(const TriangleMesh& source, ShapeKind kind, uint32_t hull_vertices);

/// Fills in how far `source` sticks out of the shape, and how far the shape stands off it.
void measure_fit(Shape& shape, const TriangleMesh& source);

}  // namespace rigbake::physics
