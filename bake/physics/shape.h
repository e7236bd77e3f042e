// Collision shapes, and questions about them.
#pragma once

#include "bake/geometry/rigid.h"
#include "bake/geometry/surface.h"
#include "bake/geometry/triangle_mesh.h"
#include "formats/scene/physics.h"

namespace rigbake::physics {

/// Dimensions are as in rbk/physics.h. Functions take and give points in the shape's own frame unless they say not.
struct Shape {
    ShapeKind kind = ShapeKind::kBox;
    Rigid frame;  ///< Its owner from the shape.
    Vec3 half;    ///< Of a box.
    double radius = 0, half_height = 0;
    TriangleMesh mesh;  ///< Of a hull or a mesh.
    double uncovered = 0, bulge = 0;
};

constexpr bool is_primitive(ShapeKind kind) { return kind <= ShapeKind::kCylinder; }

/// The point that lies furthest in a direction. Not for planes.
Vec3 support(const Shape& shape, Vec3 direction);
/// Of the smallest box about the shape's origin that holds it. Zero for a plane.
Vec3 half_extents(const Shape& shape);
/// In the space that `frame` takes the shape's own to. A plane's is as large as any asset.
Box bounds(const Shape& shape, const Rigid& frame);
/// How far inside a primitive or a hull the point is; negative outside, where for a hull it is only a bound.
double depth_inside(const Shape& shape, Vec3 point);
/// The radius of the largest sphere about the middle of a primitive or a hull that stays inside it.
double inner_radius(const Shape& shape);
/// Points spread over a primitive or a hull, its corners and rims among them.
std::vector<Vec3> surface_points(const Shape& shape);

/// Whether `convex` reaches into `other` by more than about `depth`. Both frames must be in one space.
bool penetrates(const Shape& convex, const Shape& other, double depth);

}  // namespace rigbake::physics
