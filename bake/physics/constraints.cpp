#include "bake/physics/constraints.h"

#include <algorithm>

#include "formats/base/codes/physics.h"
#include "formats/base/trig.h"

namespace rigbake::physics {
namespace {

bool all_locked(const std::array<Freedom, 3>& axes) {
    return std::all_of(axes.begin(), axes.end(), [](const Freedom& axis) { return axis == kLocked; });
}

/// Renames the axes in a cycle, so that `axis` becomes X.
void turn_onto_x(Constraint& constraint, size_t axis) {
    constexpr Quat kOneStep{0.5, 0.5, 0.5, 0.5};
    for (size_t step = 0; step < axis; ++step) {
        for (Rigid& frame : constraint.frames) frame.rotation = frame.rotation * kOneStep;
    }
    std::rotate(constraint.linear.begin(), constraint.linear.begin() + axis, constraint.linear.end());
    std::rotate(constraint.angular.begin(), constraint.angular.begin() + axis, constraint.angular.end());
}

void narrow_range(Freedom& freedom, const SourceLimit& limit, double low, double high) {
    freedom.low = std::max(freedom.low, low);
    freedom.high = std::max(freedom.low, std::min(freedom.high, high));
    if (!limit.stiffness) return;
    freedom.limit_stiffness = *limit.stiffness;
    freedom.limit_damping = limit.damping;
}

void add_drive(Constraint& constraint, const SourceDrive& drive, double unit) {
    Freedom& freedom = (drive.angular ? constraint.angular : constraint.linear)[drive.axis];
    if (drive.angular) unit = 1;
    // Two springs on one axis add up to one, which pulls towards their weighted mean.
    const auto blend = [](double& weight, double& value, double more, double other) {
        weight += more;
        if (weight > 0) value += (other - value) * (more / weight);
    };
    blend(freedom.spring_stiffness, freedom.spring_target, drive.stiffness, drive.target * unit);
    blend(freedom.spring_damping, freedom.spring_velocity, drive.damping, drive.velocity * unit);
    freedom.spring_force = drive.max_force.value_or(kUnlimited);
    freedom.per_unit_mass = drive.acceleration;
}

/// A cone about the axis that `limit` leaves out. It takes over the ball and socket of `axes`, and any hard twist
/// limit.
Constraint take_cone(Constraint& axes, const SourceLimit& limit) {
    const size_t twist = 3 - limit.axes[0] - limit.axes[1];
    Constraint cone = axes;
    cone.type = ConstraintType::kCone;
    cone.angular.fill({-*limit.high, *limit.high});
    cone.angular[twist] = {-kPi, kPi};
    axes.linear.fill({});
    Freedom& turn = axes.angular[twist];
    if (turn.low >= -kPi && turn.high <= kPi && turn.limit_stiffness == kUnlimited) {
        const double half = (turn.high - turn.low) / 2;
        cone.angular[twist] = {-half, half};
        cone.frames[0].rotation = cone.frames[0].rotation * axis_angle(unit_axis(twist), turn.low + half);
        turn.low = -kUnlimited, turn.high = kUnlimited;
    }
    turn_onto_x(cone, twist);
    return cone;
}

double beyond(const Freedom& freedom, double angle) {
    if (freedom.high - freedom.low >= 2 * kPi) return 0;
    const double from_middle = std::remainder(angle - (freedom.low + freedom.high) / 2, 2 * kPi);
    return std::max(0.0, std::abs(from_middle) - (freedom.high - freedom.low) / 2);
}

}  // namespace

std::vector<Constraint> constraints_from_rules(const Constraint& placed, const SourceConstraintRules& rules,
                                               double metres_per_unit, Diagnostics& diagnostics) {
    Constraint axes = placed, rope = placed;
    rope.type = ConstraintType::kSpring;
    std::vector<const SourceLimit*> rounded;
    for (const SourceLimit& limit : rules.limits) {
        const double unit = limit.angular ? 1 : metres_per_unit;
        const double low = limit.low ? *limit.low * unit : -kUnlimited,
                     high = limit.high ? *limit.high * unit : kUnlimited;
        if (limit.axes.size() == 1 || high <= 0) {
            for (const uint32_t axis : limit.axes) {
                const bool single = limit.axes.size() == 1;
                narrow_range((limit.angular ? axes.angular : axes.linear)[axis], limit, single ? low : 0,
                             single ? high : 0);
            }
        } else if (limit.axes.size() == 3 && !limit.angular) {
            narrow_range(rope.distance, limit, std::max(low, 0.0), high);
        } else if (low > 0 || high < (limit.angular ? kPi : kUnlimited)) {
            rounded.push_back(&limit);
        }
    }
    std::vector<Constraint> result;
    for (const SourceLimit* limit : rounded) {
        if (limit->angular && limit->axes.size() == 2 && !(limit->low > 0.0) && !limit->stiffness &&
            all_locked(axes.linear)) {
            result.push_back(take_cone(axes, *limit));
            continue;
        }
        const double reach = limit->high ? *limit->high * (limit->angular ? 1 : metres_per_unit) : kUnlimited;
        for (const uint32_t axis : limit->axes) {
            narrow_range((limit->angular ? axes.angular : axes.linear)[axis], *limit, -reach, reach);
        }
        diagnostics.warn(codes::kLimitApproximated, placed.where,
                         "a round limit over several axes became a square one, without any minimum; author a limit for "
                         "each axis");
    }
    for (const SourceDrive& drive : rules.drives) add_drive(axes, drive, metres_per_unit);
    if (rope.distance != Freedom{}) result.push_back(rope);
    if (result.empty() || axes.linear != placed.linear || axes.angular != placed.angular) result.push_back(axes);
    for (Constraint& constraint : result) simplify(constraint);
    return result;
}

void simplify(Constraint& constraint) {
    if (constraint.type != ConstraintType::kConfigurable) return;
    const std::array<Freedom, 3>& angular = constraint.angular;
    const auto turning = std::count_if(angular.begin(), angular.end(), [](const Freedom& f) { return f != kLocked; });
    const auto reach = [&](size_t axis) { return std::max(-angular[axis].low, angular[axis].high); };
    if (all_locked(constraint.linear) && turning <= 1) {
        constraint.type = turning == 0 ? ConstraintType::kFixed : ConstraintType::kHinge;
        turn_onto_x(constraint, angular[1] != kLocked ? 1 : angular[2] != kLocked ? 2 : 0);
    } else if (reach(1) > radians(80) && std::min(reach(0), reach(2)) < reach(1)) {
        turn_onto_x(constraint, reach(2) <= reach(0) ? 1 : 2);
    }
}

Vec3 twist_and_swing(Quat rotation) {
    if (rotation.w < 0) rotation = -rotation;
    const Quat twist = normalised(Quat{rotation.x, 0, 0, rotation.w});
    const Vec3 swing = rotation_vector(rotation * conjugate(twist));
    return {2 * trig::atan2(twist.x, twist.w), swing.y, swing.z};
}

double angle_beyond_limits(const Constraint& constraint, Quat rotation) {
    const Vec3 angles = twist_and_swing(rotation);
    const std::array<Freedom, 3>& limits = constraint.angular;
    const double twist = beyond(limits[0], angles.x);
    if (constraint.type != ConstraintType::kCone) {
        return std::max({twist, beyond(limits[1], angles.y), beyond(limits[2], angles.z)});
    }
    constexpr double kTiny = 1e-9;
    const double share = length({0, angles.y / (limits[1].high + kTiny), angles.z / (limits[2].high + kTiny)});
    return std::max(twist, share > 1 ? length({0, angles.y, angles.z}) * (1 - 1 / share) : 0);
}

}  // namespace rigbake::physics
