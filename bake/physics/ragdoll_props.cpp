// Colliders for what a skinned character holds or wears rigidly.
#include <fmt/format.h>

#include <algorithm>

#include "bake/physics/fit.h"
#include "bake/physics/ragdoll.h"
#include "formats/base/codes/run.h"

namespace rigbake::physics {
namespace {

/// Eyes, teeth and buckles are part of the shape that the capsule stands for.
bool is_lost_in(const Shape& capsule, std::span<const Vec3> points) {
    const Rigid into = inverted(capsule.frame);
    return longest_side(bounds(points)) < 1.5 * capsule.radius && std::ranges::all_of(points, [&](Vec3 point) {
               return depth_inside(capsule, into * point) > -capsule.radius / 2;
           });
}

}  // namespace

void add_props(const RestScene& rig, std::span<const uint32_t> props, uint32_t hull_vertices,
               std::span<RagdollPart> parts, Diagnostics& diagnostics) {
    std::vector<std::string> uncarried;
    for (const uint32_t joint : props) {
        RagdollPart* holder = nullptr;
        for (RagdollPart& part : parts) {
            if (rig.descends(joint, part.joint) && (!holder || part.joint > holder->joint)) holder = &part;
        }
        if (!holder) {
            uncarried.push_back(rig.scene.nodes[joint].name);
            continue;
        }
        const TriangleMesh mesh = welded(rest_triangles(rig, joint, false, rig.model[joint]));
        if (mesh.triangles.empty() || is_lost_in(holder->capsule, mesh.vertices)) continue;
        if (std::optional<Fit> fit = fit_shape(mesh, ShapeKind::kAuto, hull_vertices))
            holder->props.push_back({rig.scene.nodes[joint].name, std::move(fit->shape)});
    }
    if (uncarried.empty() || parts.empty()) return;
    diagnostics.note(codes::kNotApplied, {rig.scene.file, "ragdoll"},
                     fmt::format("no body carries {}, so there is no collider for that; hang it from a joint that has "
                                 "a body, or list it under 'skip'",
                                 quoted_list(uncarried)));
}

bool shapes_clash(Shape a, Shape b, std::span<const Rigid> a_moves, std::span<const Rigid> b_moves) {
    const Rigid a_rest = a.frame, b_rest = b.frame;
    const Box a_box = bounds(a, {}), b_box = bounds(b, {});
    const double reach = (length(a_box.size()) + length(b_box.size())) / 2;
    const auto meet = [&](size_t pose, double depth) {
        a.frame = a_moves[pose] * a_rest;
        b.frame = b_moves[pose] * b_rest;
        return distance(a.frame * a_box.centre(), b.frame * b_box.centre()) <= reach && penetrates(a, b, depth);
    };
    if (meet(0, 0)) return true;
    const double depth = inner_radius(a) / 2;
    size_t tried = 0, sunk = 0;
    for (size_t pose = 1; pose < a_moves.size(); pose += 1 + a_moves.size() / 100, ++tried) sunk += meet(pose, depth);
    return sunk * 20 > tried;
}

}  // namespace rigbake::physics
