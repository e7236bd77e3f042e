#include "bake/physics/cook_body.h"

#include <fmt/format.h>

#include <algorithm>

#include "bake/physics/fit.h"
#include "bake/physics/mass.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/physics.h"

namespace rigbake::physics {
namespace {

/// A hull that stands off its mesh by more than this share of its size has filled a hollow that a player could see.
constexpr double kConcaveShare = 0.02;
/// Keeps the swept sphere clear of the surface, so that a body at rest does not hit what it lies on.
constexpr double kSweptShare = 0.8;
/// Times a ragdoll part's largest moment. At 2, half of the drops that were tried never came to rest in Bullet.
constexpr double kRagdollInertia = 8;
/// Beyond this a float no longer resolves a metre.
constexpr double kLargestExtent = 1e7;

void warn_concave(const Body& body, const Collider& collider, Diagnostics& diagnostics) {
    const Shape& hull = collider.shape;
    if (hull.bulge <= kConcaveShare * length(bounds(hull.mesh.vertices).size())) return;
    diagnostics.warn(codes::kConcaveCollider, body.where,
                     fmt::format("'{}' is concave, and its hull stands up to {} off it; replace it with convex "
                                 "pieces (colliders below it, or meshes named UCX_{}_01 and so on), or set its "
                                 "\"shape\" to \"hull\" in the recipe to accept this",
                                 collider.name, format_length(hull.bulge), body.name));
}

/// Makes the collider final, and gives the solid that it adds to the body. Nothing if it must be left out.
std::optional<Solid> cook_collider(Collider& collider, const Body& body, uint32_t hull_vertices,
                                   Diagnostics& diagnostics) {
    Shape& shape = collider.shape;
    if (shape.kind == ShapeKind::kPlane && (body.type() != BodyType::kStatic || body.motion.trigger)) {
        diagnostics.error(codes::kBadValue, body.where, "an endless plane cannot move or be a trigger; use a box");
        return std::nullopt;
    }
    if (!collider.to_fit) return placed(solid_of(shape), shape.frame);

    const TriangleMesh source = welded(shape.mesh);
    const bool as_mesh = shape.kind == ShapeKind::kMesh;
    if (as_mesh && body.type() != BodyType::kDynamic && !body.motion.trigger && !source.triangles.empty()) {
        shape.mesh = source;
        return placed(solid_of(shape), shape.frame);
    }
    std::optional<Fit> fit =
        fit_shape(source, as_mesh ? ShapeKind::kHull : shape.kind, collider.hull_vertices.value_or(hull_vertices));
    if (!fit) {
        diagnostics.warn(
            codes::kEmptyCollider, body.where,
            fmt::format("'{}' has no area, and was left out; give it a mesh with triangles", collider.name));
        return std::nullopt;
    }
    if (fit->thickened) {
        diagnostics.warn(codes::kFlatCollider, body.where,
                         fmt::format("'{}' is flat, and was made {} thick; give it the thickness that you want",
                                     collider.name, format_length(kLeastThickness)));
    }
    const Rigid source_frame = shape.frame;
    shape = std::move(fit->shape);
    shape.frame = source_frame * shape.frame;
    if (!as_mesh) return placed(solid_of(shape), shape.frame);
    warn_concave(body, collider, diagnostics);
    // The hull only stands in for the mesh, whose own mass is the true one. Two sheets back to back have none.
    const Solid hull = solid_of(shape), inside = is_closed(source) ? solid_of(source) : Solid{};
    return placed(inside.volume > 1e-6 * hull.volume ? inside : hull, source_frame);
}

/// Fills in the mass and the inertia, and returns the authored frame from the body's.
Rigid weigh(const Body& body, Solid solid, CookedBody& cooked) {
    const MotionOptions& motion = body.motion;
    const Shape* single = cooked.colliders.size() == 1 ? &cooked.colliders.front().shape : nullptr;
    const bool one_primitive = single && single->kind <= ShapeKind::kPlane;
    if (body.type() == BodyType::kStatic || motion.trigger) return one_primitive ? single->frame : Rigid{};

    cooked.mass = motion.mass.value_or(solid.volume > 0 ? solid.volume * motion.density : 1);
    // A body with no volume still has to turn; it does so like a ball a metre across.
    if (solid.volume == 0) solid = solid_of(Shape{.kind = ShapeKind::kSphere, .radius = 0.5});
    const PrincipalAxes axes = principal_inertia(one_primitive ? solid_of(*single) : solid);
    Rigid frame = one_primitive ? single->frame : Rigid{axes.rotation, solid.centre};
    cooked.inertia = motion.inertia.value_or(axes.values * (cooked.mass / solid.volume));
    if (motion.inertia) frame.rotation = body.inertia_axes;
    frame.position = motion.centre_of_mass.value_or(frame.position);
    if (body.ragdoll && !motion.inertia) {
        // A thin limb that spins freely about its length tears at its constraints faster than a solver can mend them.
        cooked.inertia =
            Vec3{1, 1, 1} * kRagdollInertia * std::max({cooked.inertia.x, cooked.inertia.y, cooked.inertia.z});
    }
    return frame;
}

bool is_identity(const Rigid& frame) {
    return length(frame.position) < 1e-9 && angle_between(frame.rotation, {}) < 1e-7;
}

void choose_swept_radius(const Body& body, CookedBody& cooked, Diagnostics& diagnostics) {
    for (const Collider& collider : cooked.colliders) {
        const Shape& shape = collider.shape;
        cooked.swept_radius =
            std::max(cooked.swept_radius, kSweptShare * depth_inside(shape, inverted(shape.frame).position));
    }
    if (cooked.colliders.size() == 1 && is_identity(cooked.colliders.front().shape.frame)) return;
    diagnostics.warn(
        codes::kCompoundContinuous, body.where,
        fmt::format("'{}' is not a single shape about its centre of mass, so Bullet will not sweep it; give "
                    "it one collider and no 'centre_of_mass'",
                    body.name));
}

bool within_reach(const Body& body) {
    return std::all_of(body.colliders.begin(), body.colliders.end(),
                       [&](const Collider& collider) {
                           const Shape& shape = collider.shape;
                           double reach = length(shape.half) + shape.radius + shape.half_height;
                           for (const Vec3 vertex : shape.mesh.vertices)
                               reach = length(vertex) <= reach ? reach : length(vertex);
                           return reach + length(shape.frame.position) <= kLargestExtent;
                       }) &&
           length(body.frame.position) <= kLargestExtent;
}

}  // namespace

CookedBody cook_body(const Body& body, const WorldSettings& settings, Diagnostics& diagnostics) {
    CookedBody cooked;
    if (!within_reach(body)) {
        diagnostics.error(codes::kOverLimit, body.where,
                          fmt::format("'{}' reaches further than 10,000 km; check its position and scale", body.name));
        return cooked;
    }
    Solid solid;
    for (Collider collider : body.colliders) {
        const std::optional<Solid> part = cook_collider(collider, body, settings.hull_vertices, diagnostics);
        if (!part) continue;
        solid = joined(solid, *part);
        cooked.colliders.push_back(std::move(collider));
    }
    cooked.volume = solid.volume;
    const Rigid frame = weigh(body, solid, cooked);
    cooked.placement = body.frame * frame;
    if (cooked.mass > 0 && !(cooked.mass >= 1e-12 && cooked.mass <= 1e18)) {
        diagnostics.error(codes::kOverLimit, body.where,
                          fmt::format("'{}' weighs {:.3g} kg, which cannot be simulated; check its scale, or give it a "
                                      "'mass'",
                                      body.name, cooked.mass));
    }
    for (Collider& collider : cooked.colliders) {
        Shape& shape = collider.shape;
        shape.frame = inverted(frame) * shape.frame;
        if (cooked.colliders.size() == 1 && !shape.mesh.vertices.empty()) {
            for (Vec3& vertex : shape.mesh.vertices) vertex = snapped(shape.frame * vertex);
            shape.frame = {};
        }
        if (is_identity(shape.frame)) shape.frame = {};
    }
    if (body.motion.continuous && cooked.mass > 0) choose_swept_radius(body, cooked, diagnostics);
    return cooked;
}

}  // namespace rigbake::physics
