#include "bake/physics/ragdoll.h"

#include <fmt/format.h>

#include <algorithm>

#include "bake/physics/mass.h"
#include "bake/physics/recipe.h"
#include "bake/rig/sampling.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/physics.h"

namespace rigbake::physics {
namespace {

constexpr size_t kMostParts = 256;
/// A part weighs at least this share of any that it is joined to; a solver cannot hold much greater differences.
constexpr double kLeastMassShare = 0.8;
/// Of flesh, less what the capsules count twice where they overlap.
constexpr double kRagdollDensity = 800;
/// The range of a joint when there is no clip to learn it from.
constexpr double kRangeWithoutClips = radians(30);
/// Poses are taken from the clips at their frame rate, and more sparsely past this many in all.
constexpr size_t kMostPoses = 20'000;

/// For each part, how it has moved from its rest in each pose, in model space. The first pose is the rest.
using PartMoves = std::vector<std::vector<Rigid>>;

PartMoves watch_parts(const RestScene& rig, std::span<const RagdollPart> parts, std::span<const uint32_t> clips) {
    PartMoves moves(parts.size(), {Rigid{}});
    std::vector<Rigid> from_rest;
    for (const RagdollPart& part : parts) from_rest.push_back(inverted(rigid_part(rig.model[part.joint])));
    double seconds = 0;
    for (const uint32_t clip : clips) seconds += rig.scene.clips[clip].duration;
    for (const uint32_t index : clips) {
        const Clip& clip = rig.scene.clips[index];
        const auto most = static_cast<size_t>(seconds > 0 ? 1 + kMostPoses * clip.duration / seconds : 1);
        for_each_moment(rig.scene, frame_moments(rig.scene, index, most), [&](const Moment&, const ModelPose& pose) {
            for (size_t i = 0; i < parts.size(); ++i)
                moves[i].push_back(rigid_part(pose.model[parts[i].joint]) * from_rest[i]);
        });
    }
    return moves;
}

std::vector<double> part_masses(std::span<const RagdollPart> parts, std::optional<double> total) {
    std::vector<double> masses;
    double volume = 0, sum = 0;
    for (const RagdollPart& part : parts) volume += masses.emplace_back(solid_of(part.capsule).volume);
    // Once towards the root and once away from it settles a tree.
    for (size_t i = parts.size(); i-- > 1;)
        masses[parts[i].parent] = std::max(masses[parts[i].parent], masses[i] * kLeastMassShare);
    for (size_t i = 1; i < parts.size(); ++i)
        masses[i] = std::max(masses[i], masses[parts[i].parent] * kLeastMassShare);
    for (const double mass : masses) sum += mass;
    for (double& mass : masses) mass *= total.value_or(volume * kRagdollDensity) / sum;
    return masses;
}

/// Whether two parts touch at rest, or sink well into each other in more than a twentieth of the poses.
bool parts_overlap(const Shape& a, const Shape& b, std::span<const Rigid> a_moves, std::span<const Rigid> b_moves) {
    const auto gap = [&](size_t pose) {
        const Rigid first = a_moves[pose] * a.frame, second = b_moves[pose] * b.frame;
        const Vec3 a_end{0, a.half_height, 0}, b_end{0, b.half_height, 0};
        return distance_between_segments(first * -a_end, first * a_end, second * -b_end, second * b_end) - a.radius -
               b.radius;
    };
    const double thinner = std::min(a.radius, b.radius);
    if (gap(0) < thinner / 10) return true;
    size_t tried = 0, sunk = 0;
    for (size_t pose = 1; pose < a_moves.size(); pose += 1 + a_moves.size() / 500, ++tried)
        sunk += gap(pose) < -thinner / 2;
    return sunk * 20 > tried;
}

bool props_clash(const RagdollPart& a, const RagdollPart& b, std::span<const Rigid> a_moves,
                 std::span<const Rigid> b_moves) {
    const auto clashes = [&](const Collider& prop, const Shape& other) {
        return shapes_clash(other, prop.shape, b_moves, a_moves);
    };
    return std::ranges::any_of(a.props, [&](const Collider& prop) {
        return clashes(prop, b.capsule) ||
               std::ranges::any_of(b.props, [&](const Collider& other) { return clashes(prop, other.shape); });
    });
}

/// A prop that has a body of its own, from its file or from the recipe, is left to that.
void drop_props_with_bodies(const WorldSettings& world, const RestScene& rig, const Draft& draft,
                            std::vector<uint32_t>& props) {
    std::vector<std::string> entries;
    if (!props.empty()) entries = names_of(world.bodies);
    std::erase_if(entries, is_wildcard);
    const std::vector<bool> named = named_by_any(entries, rig.scene.nodes);
    std::erase_if(
        props, [&](uint32_t joint) { return named[joint] || draft.body_names.contains(rig.scene.nodes[joint].name); });
}

Constraint join_part(const RestScene& rig, std::span<const RagdollPart> parts, const PartMoves& moves, size_t index,
                     double margin) {
    const RagdollPart& part = parts[index];
    std::vector<Quat> turns;
    for (size_t pose = 0; pose < moves[index].size(); ++pose) {
        turns.push_back(conjugate(moves[part.parent][pose].rotation) * moves[index][pose].rotation);
    }
    const Vec3 pivot = rig.model[part.pivot_joint].origin;
    Constraint constraint = fit_limits(turns, normalised(part.capsule.frame.position - pivot),
                                       turns.size() > 1 ? margin : kRangeWithoutClips);
    for (Rigid& frame : constraint.frames) frame.position = pivot;
    return constraint;
}

std::vector<RagdollPart> plan_parts(const Entry& entry, const RagdollOptions& options, const RestScene& rig,
                                    const std::vector<bool>& hidden, std::vector<uint32_t>& props,
                                    Diagnostics& diagnostics) {
    const auto joints_of = [&](const std::vector<std::string>& patterns) {
        std::vector<uint32_t> joints;
        for (const std::string& pattern : patterns) {
            const auto found = resolve_names({pattern, entry.where}, rig.scene.nodes, "joint", diagnostics);
            joints.insert(joints.end(), found.begin(), found.end());
        }
        return joints;
    };
    SkinPoints points = sample_skin(rig, hidden, props);
    for (const uint32_t skipped : joints_of(options.skip)) {
        for (uint32_t joint = skipped; joint < points.size() && rig.descends(joint, skipped); ++joint)
            points[joint].clear();
        std::erase_if(props, [&](uint32_t joint) { return rig.descends(joint, skipped); });
    }
    const std::vector<uint32_t> chosen = joints_of(options.joints);
    std::vector<RagdollPart> parts;
    if (chosen.size() <= kMostParts) parts = choose_parts(rig, std::move(points), chosen, options.smallest_part);
    if (std::max(chosen.size(), parts.size()) > kMostParts) {
        diagnostics.error(
            codes::kOverLimit, {rig.scene.file, "ragdoll"},
            fmt::format("the ragdoll would have over {} bodies; raise 'smallest_part', or list fewer 'joints'",
                        kMostParts));
        return {};
    }
    if (parts.empty()) {
        diagnostics.error(codes::kNoRagdoll, {rig.scene.file, "ragdoll"},
                          "there is no skin, and no bone with a length; give the file with the rig as the first input");
    }
    return parts;
}

}  // namespace

void add_ragdoll(const Entry& entry, const WorldSettings& world, const RestScene& rig, const std::vector<bool>& hidden,
                 Draft& draft, Diagnostics& diagnostics) {
    const RagdollOptions options = overlaid(RagdollOptions{}, entry);
    std::vector<uint32_t> props;
    std::vector<RagdollPart> parts = plan_parts(entry, options, rig, hidden, props, diagnostics);
    drop_props_with_bodies(world, rig, draft, props);
    add_props(rig, props, world.hull_vertices, parts, diagnostics);
    const PartMoves moves = watch_parts(rig, parts, matching_clips(rig.scene, options.clips, entry.where, diagnostics));
    const std::vector<double> masses = part_masses(parts, options.mass);
    const auto first = static_cast<uint32_t>(draft.bodies.size());
    for (uint32_t i = 0; i < parts.size(); ++i) {
        const RagdollPart& part = parts[i];
        const std::string& name = rig.scene.nodes[part.joint].name;
        Body body{name, {rig.scene.file, fmt::format("joint '{}'", name)}, name, rigid_part(rig.model[part.joint])};
        body.motion = {.type = BodyType::kDynamic, .mass = masses[i], .drag = 0.05, .angular_drag = 2};
        // Limbs that press on their limits and the ground never stop trembling, and one of them keeps all awake.
        body.motion.sleep_speed *= 2;
        body.motion.sleep_angular_speed *= 2;
        body.ragdoll = true;
        body.colliders.push_back({name, part.capsule});
        body.colliders.insert(body.colliders.end(), part.props.begin(), part.props.end());
        for (Collider& collider : body.colliders) collider.shape.frame = inverted(body.frame) * collider.shape.frame;
        // Nothing tells a prop's weight, and the hull of a cape is mostly air.
        if (!part.props.empty()) body.motion.centre_of_mass = body.colliders.front().shape.frame.position;
        assign_surface(body.colliders, options.layer, options.material, draft, entry.where, diagnostics);
        draft.add(std::move(body));
        if (part.parent == kNone) continue;

        Constraint constraint = join_part(rig, parts, moves, i, radians(options.margin));
        constraint.name = name;
        constraint.where = draft.bodies.back().where;
        constraint.bodies = {first + part.parent, first + i};
        draft.add(std::move(constraint));
        for (uint32_t other = 0; other < i; ++other) {
            if (other != part.parent && (parts_overlap(part.capsule, parts[other].capsule, moves[i], moves[other]) ||
                                         props_clash(part, parts[other], moves[i], moves[other]) ||
                                         props_clash(parts[other], part, moves[other], moves[i]))) {
                draft.ignore(first + other, first + i);
            }
        }
    }
}

}  // namespace rigbake::physics
