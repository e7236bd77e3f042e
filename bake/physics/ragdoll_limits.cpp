#include <algorithm>

#include "bake/physics/constraints.h"
#include "bake/physics/ragdoll.h"
#include "formats/base/trig.h"

namespace rigbake::physics {
namespace {

/// A joint that strays less than this from one axis, over a range of at least the second, is a hinge.
constexpr double kHingeWobble = radians(1.5), kHingeRange = radians(20);
/// Solvers lose track of the twist as the swing nears half a turn.
constexpr double kWidestSwing = radians(150), kWidestTwist = radians(170);
/// A body rattles from side to side in a narrower cone than this, and never sleeps.
constexpr double kNarrowest = radians(15);

/// The middle and the half width of the shortest arc that holds all of the angles.
std::array<double, 2> covering_arc(std::vector<double> angles) {
    std::sort(angles.begin(), angles.end());
    double low = angles.front(), high = angles.back();
    for (size_t i = 1; i < angles.size(); ++i) {
        if (angles[i - 1] + 2 * kPi - angles[i] < high - low) low = angles[i], high = angles[i - 1] + 2 * kPi;
    }
    return {(low + high) / 2, (high - low) / 2};
}

/// The twist and swing of each turn, between two frames.
std::vector<Vec3> angles_between(Quat frame_a, Quat frame_b, std::span<const Quat> turns) {
    std::vector<Vec3> angles;
    angles.reserve(turns.size());
    for (const Quat turn : turns) angles.push_back(twist_and_swing(conjugate(frame_a) * turn * frame_b));
    return angles;
}

std::array<double, 2> twist_range(std::span<const Vec3> angles) {
    std::vector<double> twists;
    twists.reserve(angles.size());
    for (const Vec3 each : angles) twists.push_back(each.x);
    return covering_arc(std::move(twists));
}

std::optional<Constraint> fit_hinge(std::span<const Quat> turns, double margin) {
    // Mirrored, so that the spread is taken about no turn at all.
    std::vector<Vec3> axes;
    for (const Quat turn : turns) axes.insert(axes.end(), {{turn.x, turn.y, turn.z}, {-turn.x, -turn.y, -turn.z}});
    const Quat frame = spread_axes(axes);
    const std::vector<Vec3> angles = angles_between(frame, frame, turns);
    const auto [middle, half] = twist_range(angles);
    const auto wobbles = [](Vec3 each) { return length({0, each.y, each.z}) > kHingeWobble; };
    if (2 * half < kHingeRange || std::any_of(angles.begin(), angles.end(), wobbles)) return std::nullopt;
    const double reach = std::min(half + margin, kWidestTwist);
    return Constraint{.type = ConstraintType::kHinge,
                      .frames = {Rigid{frame * axis_angle({1, 0, 0}, middle), {}}, Rigid{frame, {}}},
                      .angular = {Freedom{-reach, reach}, kLocked, kLocked}};
}

/// The half angles of the smallest ellipse, of those tried, about the swings.
std::array<double, 2> covering_ellipse(std::span<const Vec3> angles) {
    std::array<double, 2> best{kPi, kPi};
    // An ellipse much longer than it is wide has ends too sharp for a solver to slide round.
    for (const double ratio : {1.0, 0.8, 1.25, 0.6, 1.6, 0.45, 2.2}) {
        double y = 0;
        for (const Vec3 each : angles) y = std::max(y, length({0, each.y, each.z / ratio}));
        if (y * y * ratio < best[0] * best[1] && std::max(y, y * ratio) <= std::max(kWidestSwing, best[0]))
            best = {y, y * ratio};
    }
    return best;
}

Constraint fit_cone(std::span<const Quat> turns, Vec3 bone, double margin) {
    const Quat along_bone = rotation_between({1, 0, 0}, bone);
    Quat frame = along_bone;
    std::vector<Vec3> swings;
    const auto measure = [&] {
        swings = angles_between(frame, along_bone, turns);
        for (Vec3& swing : swings) swing.x = 0;
    };
    // Angles are only flat near the cone's axis, so finding the middle takes a few rounds.
    for (int round = 0; round < 3; ++round) {
        measure();
        frame = frame * from_rotation_vector(bounds(swings).centre());
        measure();
        const Vec3 longest = rotate(spread_axes(swings), {1, 0, 0});
        frame = frame * axis_angle({1, 0, 0}, trig::atan2(longest.z, longest.y));
    }
    const std::vector<Vec3> angles = angles_between(frame, along_bone, turns);
    const auto [middle, twist] = twist_range(angles);
    const auto [y, z] = covering_ellipse(angles);
    const auto range = [&](double half, double widest) {
        half = std::clamp(half + margin, kNarrowest, widest);
        return Freedom{-half, half};
    };
    return {.type = ConstraintType::kCone,
            .frames = {Rigid{frame, {}}, Rigid{along_bone * axis_angle({1, 0, 0}, -middle), {}}},
            .angular = {range(twist, kWidestTwist), range(y, kWidestSwing), range(z, kWidestSwing)}};
}

}  // namespace

Constraint fit_limits(std::span<const Quat> turns, Vec3 bone, double margin) {
    std::optional<Constraint> constraint = fit_hinge(turns, margin);
    if (!constraint) constraint = fit_cone(turns, bone, margin);
    constraint->linear.fill(kLocked);
    return *constraint;
}

}  // namespace rigbake::physics
