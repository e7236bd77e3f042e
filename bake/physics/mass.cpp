#include "bake/physics/mass.h"

#include <algorithm>

namespace rigbake::physics {
namespace {

void add_outer_product(Affine& sum, Vec3 v, double weight) {
    for (size_t axis = 0; axis < 3; ++axis) sum.axis(axis) += v * (v[axis] * weight);
}

Solid centred_solid(double volume, Vec3 spread) {
    return {volume, {}, {{spread.x, 0, 0}, {0, spread.y, 0}, {0, 0, spread.z}, {}}};
}

Solid box_solid(Vec3 half) {
    const double volume = 8 * half.x * half.y * half.z;
    return centred_solid(volume, scaled(half, half) * (volume / 3));
}

/// A cylinder, with half a ball on each end if it is `capped`.
Solid round_solid(double r, double h, bool capped) {
    const double tube = 2 * kPi * r * r * h, ball = capped ? 4 * kPi * r * r * r / 3 : 0;
    const double across = tube * r * r / 4 + ball * r * r / 5;
    // The centre of half a ball is 3r/8 from its flat face.
    const double along = tube * h * h / 3 + ball * (r * r / 5 + h * h + 3 * h * r / 4);
    return centred_solid(tube + ball, {across, along, across});
}

}  // namespace

// Sums signed tetrahedra from a point near the mesh, which keeps the sums small.
Solid solid_of(const TriangleMesh& mesh) {
    const Vec3 apex = bounds(mesh.vertices).centre();
    Solid solid;
    Vec3 moment;
    for (const Corners& corners : mesh.triangles) {
        const Vec3 a = mesh.vertices[corners[0]] - apex, b = mesh.vertices[corners[1]] - apex,
                   c = mesh.vertices[corners[2]] - apex;
        const double volume = dot(a, cross(b, c)) / 6;
        solid.volume += volume;
        moment += (a + b + c) * (volume / 4);
        for (const Vec3 v : {a, b, c, a + b + c}) add_outer_product(solid.spread, v, volume / 20);
    }
    if (solid.volume == 0) return {0, apex};
    solid.centre = apex + moment / solid.volume;
    add_outer_product(solid.spread, moment / solid.volume, -solid.volume);
    if (solid.volume > 0) return solid;
    return {-solid.volume, solid.centre, {-solid.spread.x, -solid.spread.y, -solid.spread.z, {}}};
}

Solid solid_of(const Shape& shape) {
    if (shape.kind == ShapeKind::kBox) return box_solid(shape.half);
    if (shape.kind == ShapeKind::kPlane) return {};
    if (is_primitive(shape.kind))
        return round_solid(shape.radius, shape.half_height, shape.kind != ShapeKind::kCylinder);
    if (shape.kind == ShapeKind::kHull || is_closed(shape.mesh)) return solid_of(shape.mesh);
    const Box box = bounds(shape.mesh.vertices);
    return placed(box_solid(box.size() / 2), {{}, box.centre()});
}

Solid placed(const Solid& solid, const Rigid& frame) {
    const Affine turn = matrix_of({frame.rotation, {}}), back = matrix_of({conjugate(frame.rotation), {}});
    return {solid.volume, frame * solid.centre, turn * solid.spread * back};
}

Solid joined(const Solid& a, const Solid& b) {
    if (a.volume == 0 || b.volume == 0) return a.volume == 0 ? b : a;
    Solid sum{a.volume + b.volume};
    sum.centre = lerp(a.centre, b.centre, b.volume / sum.volume);
    for (const Solid* part : {&a, &b}) {
        for (size_t axis = 0; axis < 3; ++axis) sum.spread.axis(axis) += part->spread.axis(axis);
        add_outer_product(sum.spread, part->centre - sum.centre, part->volume);
    }
    return sum;
}

PrincipalAxes principal_inertia(const Solid& solid) {
    const Affine& s = solid.spread;
    const double trace = s.x.x + s.y.y + s.z.z;
    // Products of inertia this small are lost when the moments are stored as floats.
    const bool aligned = std::max({std::abs(s.x.y), std::abs(s.x.z), std::abs(s.y.z)}) <= 1e-7 * trace;
    const PrincipalAxes axes = aligned ? PrincipalAxes{{}, {s.x.x, s.y.y, s.z.z}} : principal_axes(s);
    const Vec3 v = axes.values;
    return {axes.rotation, {v.y + v.z, v.x + v.z, v.x + v.y}};
}

}  // namespace rigbake::physics
