// Rounds cooked physics to the records of the file.
#include "bake/physics/records.h"

#include <algorithm>

#include "bake/physics/surfaces.h"
#include "formats/rbk/convert.h"

namespace rigbake::physics {
namespace {

namespace layout = rbk::layout;

// Composing a frame with its inverse leaves dust in place of zeros, which would hide that it is the identity.
rbk_placement placement_record(const Rigid& frame) {
    const auto clean = [](double number) { return std::abs(number) < 1e-12 ? 0 : number; };
    const Quat q = normalised(frame.rotation.w < 0 ? -frame.rotation : frame.rotation);
    rbk_placement record;
    store_floats(record.rotation, Quat{clean(q.x), clean(q.y), clean(q.z), clean(q.w)});
    store_floats(record.position, Vec3{clean(frame.position.x), clean(frame.position.y), clean(frame.position.z)});
    return record;
}

float bounded_float(double number) { return narrow(std::clamp(number, -kUnlimited, kUnlimited)); }

uint16_t body_flags(const Body& body, const CookedBody& cooked) {
    const MotionOptions& motion = body.motion;
    const bool moves = body.type() != BodyType::kStatic;
    return (motion.trigger ? RBK_BODY_TRIGGER : 0) | (body.ragdoll ? RBK_BODY_RAGDOLL : 0) |
           (motion.sleep == Sleep::kNever ? RBK_BODY_NEVER_SLEEPS : 0) |
           (motion.sleep == Sleep::kAsleep ? RBK_BODY_STARTS_ASLEEP : 0) |
           (moves && motion.interpolation == Smoothing::kInterpolate ? RBK_BODY_INTERPOLATE : 0) |
           (moves && motion.interpolation == Smoothing::kExtrapolate ? RBK_BODY_EXTRAPOLATE : 0) |
           (cooked.swept_radius > 0 ? RBK_BODY_CONTINUOUS : 0);
}

layout::DynamicsRecord dynamics_record(const MotionOptions& motion, Quat body_from_authored) {
    layout::DynamicsRecord record{.drag = narrow(motion.drag),
                                  .angular_drag = narrow(motion.angular_drag),
                                  .gravity_factor = narrow(motion.gravity_factor),
                                  .sleep_speed = narrow(motion.sleep_speed),
                                  .sleep_angular_speed = narrow(radians(motion.sleep_angular_speed)),
                                  .travel_seconds = motion.travel ? narrow(motion.travel_seconds) : 0};
    store_floats(record.velocity, motion.velocity);
    store_floats(record.angular_velocity, motion.angular_velocity * radians(1));
    store_floats(record.travel, motion.travel.value_or(Vec3{}));
    for (size_t axis = 0; axis < 3; ++axis) {
        const Vec3 authored = rotate(conjugate(body_from_authored), unit_axis(axis));
        record.friction_scale[axis] = narrow(dot(scaled(authored, authored), motion.friction_scale));
    }
    return record;
}

BakedPhysics::Collider collider_record(const Collider& collider, uint32_t body) {
    const Shape& shape = collider.shape;
    BakedPhysics::Collider baked;
    baked.record = {.shape = static_cast<uint8_t>(shape.kind),
                    .layer = static_cast<uint8_t>(collider.layer),
                    .material = static_cast<uint16_t>(collider.material),
                    .body = body,
                    .placement = placement_record(shape.frame),
                    .radius = narrow(shape.radius),
                    .half_height = narrow(shape.half_height),
                    .uncovered = narrow(shape.uncovered),
                    .bulge = narrow(shape.bulge)};
    store_floats(baked.record.half_extents, half_extents(shape));
    for (const Vec3 v : shape.mesh.vertices)
        baked.coordinates.insert(baked.coordinates.end(), {narrow(v.x), narrow(v.y), narrow(v.z)});
    for (const Corners& corners : shape.mesh.triangles)
        baked.corners.insert(baked.corners.end(), corners.begin(), corners.end());
    return baked;
}

void add_body_record(const Body& body, const CookedBody& cooked, const RestScene& rig, BakedPhysics& baked) {
    const auto index = static_cast<uint32_t>(baked.bodies.size());
    const uint32_t joint = body.joint.empty() ? kNone : rig.find(body.joint);
    const Rigid origin = inverted(cooked.placement) * (joint == kNone ? body.frame : rigid_part(rig.model[joint]));
    BakedPhysics::Body& made = baked.bodies.emplace_back();
    made.name = body.name;
    made.record = {.type = static_cast<uint8_t>(body.type()),
                   .locks = static_cast<uint8_t>(body.motion.locks),
                   .flags = body_flags(body, cooked),
                   .joint = joint,
                   .carrier = body.carrier,
                   .first_collider = static_cast<uint32_t>(baked.colliders.size()),
                   .collider_count = static_cast<uint32_t>(cooked.colliders.size()),
                   .placement = placement_record(cooked.placement),
                   .origin = placement_record(origin),
                   .mass = narrow(cooked.mass),
                   .volume = narrow(cooked.volume),
                   .swept_radius = narrow(cooked.swept_radius)};
    store_floats(made.record.joint_scale, joint == kNone ? Vec3{1, 1, 1} : decompose(rig.model[joint]).scale);
    store_floats(made.record.inertia, cooked.inertia);
    made.dynamics = dynamics_record(body.motion, conjugate(cooked.placement.rotation) * body.frame.rotation);
    for (const Collider& collider : cooked.colliders) {
        baked.colliders.push_back(collider_record(collider, index));
        baked.colliders.back().name = collider.name;
    }
    if (joint == kNone || body.type() == BodyType::kStatic || body.follows_joint || body.carrier != kNone) return;
    baked.joint_bodies.resize(rig.model.size(), kNone);
    if (baked.joint_bodies[joint] == kNone) baked.joint_bodies[joint] = index;
}

/// The mass, or the moment about the pivot, that a drive on this axis of frame A has to move.
double driven_mass(const Constraint& constraint, const Draft& draft, std::span<const CookedBody> cooked, size_t slot) {
    const Vec3 axis = rotate(constraint.frames[0].rotation, unit_axis(slot % 3));
    double mobility = 0;
    for (size_t side = 0; side < 2; ++side) {
        const uint32_t index = constraint.bodies[side];
        if (index == kNone || draft.bodies[index].type() != BodyType::kDynamic) continue;
        const CookedBody& body = cooked[index];
        const Vec3 local = rotate(conjugate(body.placement.rotation), axis);
        const Vec3 arm = cross(axis, body.placement.position - constraint.frames[side].position);
        const double mass = slot < 3 ? body.mass : dot(scaled(local, local), body.inertia) + body.mass * dot(arm, arm);
        if (mass > 0) mobility += 1 / mass;
    }
    return mobility > 0 ? 1 / mobility : 1;
}

BakedPhysics::Constraint constraint_record(const Constraint& constraint, const Draft& draft,
                                           std::span<const CookedBody> cooked) {
    const auto frame = [&](size_t side) {
        const uint32_t body = constraint.bodies[side];
        return placement_record((body == kNone ? Rigid{} : inverted(cooked[body].placement)) * constraint.frames[side]);
    };
    BakedPhysics::Constraint baked;
    baked.name = constraint.name;
    baked.record = {.type = static_cast<uint16_t>(constraint.type),
                    .flags = static_cast<uint16_t>(constraint.collide ? RBK_CONSTRAINT_COLLIDE : 0),
                    .body_a = constraint.bodies[0],
                    .body_b = constraint.bodies[1],
                    .frame_a = frame(0),
                    .frame_b = frame(1),
                    .break_force = narrow(constraint.break_force),
                    .break_torque = narrow(constraint.break_torque)};
    for (size_t slot = 0; slot < baked.freedoms.size(); ++slot) {
        const Freedom& f = slot < 3   ? constraint.linear[slot]
                           : slot < 6 ? constraint.angular[slot - 3]
                                      : constraint.distance;
        const double mass = f.per_unit_mass ? driven_mass(constraint, draft, cooked, slot) : 1;
        baked.freedoms[slot] = {narrow(f.low),
                                narrow(f.high),
                                narrow(f.limit_stiffness),
                                narrow(f.limit_damping),
                                bounded_float(f.spring_stiffness * mass),
                                bounded_float(f.spring_damping * mass),
                                narrow(f.spring_target),
                                narrow(f.spring_velocity),
                                narrow(f.spring_force),
                                narrow(f.motor_velocity),
                                narrow(f.motor_force)};
    }
    return baked;
}

layout::CharacterRecord character_record(const Character& character) {
    const CharacterOptions& o = character.options;
    return {0,
            character.body,
            narrow(o.radius),
            narrow(o.height),
            narrow(radians(o.max_slope)),
            narrow(o.step_height),
            narrow(o.snap_distance),
            narrow(o.speed),
            narrow(o.air_control),
            narrow(o.jump_speed),
            narrow(o.jump_cut),
            narrow(o.wall_jump_speed)};
}

void add_contact_records(const Draft& draft, BakedPhysics& baked) {
    for (const Layer& layer : draft.layers) {
        uint32_t mask = UINT32_MAX;
        for (uint32_t other = 0; other < draft.layers.size(); ++other) {
            if (!layers_collide(layer, draft.layers[other])) mask &= ~(1u << other);
        }
        baked.layers.push_back({layer.name, {0, mask}});
    }
    const auto mode = [](std::optional<CombineMode> given) {
        return static_cast<uint16_t>(given.value_or(CombineMode::kAverage));
    };
    for (size_t i = 0; i < draft.materials.size(); ++i) {
        const Substance& m = draft.materials[i];
        const rbk_surface surface{narrow(m.static_friction), narrow(m.dynamic_friction), narrow(m.bounce)};
        baked.materials.push_back({m.name, {0, surface, mode(m.friction_combine), mode(m.bounce_combine), m.colour}});
        for (size_t other = 0; other <= i; ++other)
            baked.surfaces.push_back(combined_surface(m, draft.materials[other]));
    }
    for (const auto& [low, high] : draft.ignored_pairs) baked.ignored_pairs.push_back({low, high});
}

}  // namespace

BakedPhysics make_records(const Draft& draft, std::span<const CookedBody> cooked, const RestScene& rig,
                          const WorldSettings& settings) {
    BakedPhysics baked;
    baked.world = {.flags = settings.queries_hit_triggers ? uint32_t{RBK_WORLD_QUERIES_HIT_TRIGGERS} : 0u,
                   .step_rate = narrow(settings.step_rate),
                   .iterations = settings.iterations,
                   .bounce_threshold = narrow(settings.bounce_threshold)};
    store_floats(baked.world.gravity, settings.gravity);
    for (size_t i = 0; i < draft.bodies.size(); ++i) add_body_record(draft.bodies[i], cooked[i], rig, baked);
    std::set<std::string> taken;
    for (BakedPhysics::Collider& collider : baked.colliders) collider.name = claim_name(collider.name, taken);
    for (const Constraint& constraint : draft.constraints)
        baked.constraints.push_back(constraint_record(constraint, draft, cooked));
    for (const Character& character : draft.characters) {
        baked.characters.push_back({draft.bodies[character.body].name, character_record(character)});
    }
    add_contact_records(draft, baked);
    return baked;
}

}  // namespace rigbake::physics
