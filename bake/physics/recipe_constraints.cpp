#include <fmt/format.h>

#include <algorithm>

#include "bake/physics/constraints.h"
#include "bake/physics/recipe.h"
#include "formats/base/codes/input.h"
#include "formats/base/euler.h"

namespace rigbake::physics {
namespace {

/// One entry of the recipe, as it is applied to one constraint.
struct ConstraintEdit {
    const Entry& entry;
    const ConstraintOptions options;
    Diagnostics& diagnostics;

    void fail(std::string message) const { diagnostics.error(codes::kBadValue, entry.where, std::move(message)); }
};

/// A key that would do nothing is a mistake.
void refuse_unused_keys(ConstraintType type, bool is_new, const ConstraintEdit& edit) {
    static const std::vector<std::string> kKeysByType[] = {{},
                                                           {"axis", "limits", "motor", "spring"},
                                                           {"limits", "spring"},
                                                           {"axis", "limits", "swing"},
                                                           {"rotation", "linear", "angular"}};
    static const std::vector<std::string> kPlacing{"type", "body", "to", "anchor", "to_anchor", "axis", "rotation"};
    std::vector<std::string> keys = kKeysByType[static_cast<size_t>(type)];
    keys.insert(keys.end(), {"type", "body", "to", "anchor", "to_anchor", "break_force", "break_torque", "collide"});
    if (!is_new)
        std::erase_if(keys, [](const std::string& key) { return std::count(kPlacing.begin(), kPlacing.end(), key); });
    for (const Member& member : edit.entry.value.members()) {
        if (member.key.starts_with('$') || std::count(keys.begin(), keys.end(), member.key)) continue;
        edit.fail(fmt::format("'{}' does not apply to {}; use {}", member.key,
                              is_new ? "this type of constraint" : "this constraint, which exists already",
                              quoted_list(keys, keys.size())));
    }
}

/// `unit` takes the recipe's numbers to metres or radians.
void edit_freedom(Freedom& freedom, const FreedomOptions& options, double unit, const ConstraintEdit& edit) {
    if (options.limits) {
        freedom.low = (*options.limits)[0] * unit;
        freedom.high = (*options.limits)[1] * unit;
        if (freedom.low > freedom.high) edit.fail("the limits are the wrong way round; put the lower first");
    }
    if (options.motor) {
        freedom.motor_velocity = options.motor->velocity * unit;
        freedom.motor_force = options.motor->force;
    }
    if (options.spring) {
        freedom.spring_stiffness = options.spring->stiffness;
        freedom.spring_damping = options.spring->damping;
        freedom.spring_target = options.spring->target * unit;
        freedom.spring_velocity = 0;
        freedom.spring_force = options.spring->force.value_or(kUnlimited);
        freedom.per_unit_mass = false;
    }
}

void edit_distance(Freedom& distance, const ConstraintEdit& edit) {
    edit_freedom(distance, {edit.options.main.limits}, 1, edit);
    if (distance.low < 0) edit.fail("a spring's limits are distances; make them at least 0");
    const std::optional<SpringOptions>& spring = edit.options.main.spring;
    if (!spring) return;
    if (spring->target != 0 || spring->force)
        edit.fail("a spring constraint has no 'target' or 'force'; give it 'limits'");
    distance.limit_stiffness = spring->stiffness;
    distance.limit_damping = spring->damping;
}

void edit_cone(Constraint& cone, const ConstraintEdit& edit) {
    if (edit.options.main.limits) {
        Freedom twist;
        edit_freedom(twist, edit.options.main, radians(1), edit);
        const double half = std::min(kPi, (twist.high - twist.low) / 2);
        cone.angular[0] = {-half, half};
        cone.frames[1].rotation =
            cone.frames[1].rotation * axis_angle({1, 0, 0}, std::fmod(-twist.low - half, 2 * kPi));
    }
    for (size_t i = 0; edit.options.swing && i < 2; ++i) {
        const double half = (*edit.options.swing)[i];
        if (half < 0 || half > 180) edit.fail("a cone's half angles are out of range; keep them from 0 to 180");
        cone.angular[i + 1] = {-radians(half), radians(half)};
    }
}

void edit_constraint(Constraint& constraint, const ConstraintEdit& edit) {
    const ConstraintOptions& options = edit.options;
    constraint.break_force = options.break_force.value_or(constraint.break_force);
    constraint.break_torque = options.break_torque.value_or(constraint.break_torque);
    constraint.collide = options.collide.value_or(constraint.collide);
    if (constraint.type == ConstraintType::kHinge) edit_freedom(constraint.angular[0], options.main, radians(1), edit);
    if (constraint.type == ConstraintType::kSpring) edit_distance(constraint.distance, edit);
    if (constraint.type == ConstraintType::kCone) edit_cone(constraint, edit);
    if (constraint.type != ConstraintType::kConfigurable) return;
    for (size_t axis = 0; axis < 3; ++axis) {
        if (const auto& given = options.linear.axes[axis]) edit_freedom(constraint.linear[axis] = {}, *given, 1, edit);
        if (const auto& given = options.angular.axes[axis])
            edit_freedom(constraint.angular[axis] = {}, *given, radians(1), edit);
    }
    simplify(constraint);
}

uint32_t constrained_body(const std::string& name, const Draft& draft, const ConstraintEdit& edit) {
    if (name.empty()) return kNone;
    return resolve_name({name, edit.entry.where}, draft.bodies, "body", edit.diagnostics).value_or(kNone);
}

std::optional<Constraint> new_constraint(const Draft& draft, const ConstraintEdit& edit) {
    const ConstraintOptions& options = edit.options;
    if (!options.type || options.body.empty()) {
        const std::string hint = draft.constraints.empty()
                                     ? ""
                                     : fmt::format(", or name one that exists ({})",
                                                   suggestion(edit.entry.name, names_of(draft.constraints)));
        return edit.fail("a new constraint needs a 'type' and a 'body'; add them" + hint), std::nullopt;
    }
    Constraint made{edit.entry.name,
                    edit.entry.where,
                    *options.type,
                    {constrained_body(options.to, draft, edit), constrained_body(options.body, draft, edit)}};
    if (made.bodies[1] == kNone) return std::nullopt;
    if (options.axis == Vec3{}) edit.fail("the axis has no direction; give one such as [0, 1, 0]");

    const bool spring = made.type == ConstraintType::kSpring;
    const bool has_axis = made.type == ConstraintType::kHinge || made.type == ConstraintType::kCone;
    const Quat turn = has_axis ? rotation_between({1, 0, 0}, normalised(options.axis.value_or(Vec3{0, 1, 0})))
                               : from_euler(options.rotation.value_or(Vec3{}));
    const Vec3 anchor = options.anchor.value_or(draft.bodies[made.bodies[1]].frame.position);
    const Vec3 other = spring && made.bodies[0] != kNone ? draft.bodies[made.bodies[0]].frame.position : anchor;
    made.frames = {Rigid{turn, options.to_anchor.value_or(other)}, Rigid{turn, anchor}};
    if (spring) {
        made.distance.low = made.distance.high = distance(anchor, made.frames[0].position);
        return made;
    }
    made.linear.fill(kLocked);
    made.angular.fill(kLocked);
    if (made.type == ConstraintType::kHinge) made.angular[0] = {};
    if (made.type == ConstraintType::kCone) made.angular.fill({-kPi, kPi});
    return made;
}

}  // namespace

void add_recipe_constraints(const WorldSettings& settings, Draft& draft, Diagnostics& diagnostics) {
    for (const Entry& entry : settings.constraints) {
        const ConstraintEdit edit{entry, overlaid(ConstraintOptions{}, entry), diagnostics};
        const bool is_new = !draft.constraint_names.contains(entry.name) && !is_wildcard(entry.name) &&
                            (edit.options.type || find_names(entry.name, draft.constraints).empty());
        std::vector<uint32_t> targets;
        if (!is_new) {
            targets = resolve_names({entry.name, entry.where}, draft.constraints, "constraint", diagnostics);
        } else if (std::optional<Constraint> made = new_constraint(draft, edit)) {
            targets = {draft.add(std::move(*made))};
        }
        for (const uint32_t index : targets) {
            refuse_unused_keys(draft.constraints[index].type, is_new, edit);
            edit_constraint(draft.constraints[index], edit);
        }
    }
}

}  // namespace rigbake::physics
