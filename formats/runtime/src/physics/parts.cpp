// Reads the parts of the PHYS chunk out into the public structs.
#include "../scalar_math.h"
#include "access.h"

using namespace rbk;
using namespace rbk::detail;
using layout::PhysicsHeader;

namespace {

layout::ArrayRef physics_parts(const rbk_physics* physics, rbk_physics_part part) {
    const PhysicsHeader& header = physics_header(physics);
    switch (part) {
        case RBK_PHYSICS_BODY: return header.bodies;
        case RBK_PHYSICS_COLLIDER: return header.colliders;
        case RBK_PHYSICS_CONSTRAINT: return header.constraints;
        case RBK_PHYSICS_CHARACTER: return header.characters;
        case RBK_PHYSICS_MATERIAL: return header.materials;
        case RBK_PHYSICS_LAYER: return header.layers;
        case RBK_PHYSICS_IGNORED_PAIR: return header.ignored_pairs;
        default: return {};
    }
}

}  // namespace

rbk_status rbk_physics_get(const rbk_asset* asset, rbk_physics* physics) {
    return make_handle(asset->private_, RBK_PHYSICS, 0, physics->private_);
}

uint32_t rbk_physics_count(const rbk_physics* physics, rbk_physics_part part) {
    return physics_parts(physics, part).count;
}

const char* rbk_physics_name(const rbk_physics* physics, rbk_physics_part part, uint32_t index) {
    const layout::ArrayRef parts = physics_parts(physics, part);
    if (index >= parts.count || part == RBK_PHYSICS_IGNORED_PAIR) return nullptr;
    return name_text(physics->private_, record<uint32_t>(physics->private_.chunk, parts, index));
}

uint32_t rbk_physics_find(const rbk_physics* physics, rbk_physics_part part, const char* name) {
    for (uint32_t index = 0; const char* candidate = rbk_physics_name(physics, part, index); ++index) {
        if (same_text(candidate, name)) return index;
    }
    return RBK_NONE;
}

rbk_status rbk_world_describe(const rbk_physics* physics, rbk_world_info* info) {
    const layout::WorldRecord& found = physics_header(physics).world;
    rbk_world_info facts{0, found.flags, {}, found.step_rate, found.iterations, found.bounce_threshold};
    store(facts.gravity, load3(found.gravity));
    return copy_sized(facts, info);
}

rbk_status rbk_body_describe(const rbk_physics* physics, uint32_t index, rbk_body_info* info) {
    const auto* found = physics_record<layout::BodyRecord>(physics, &PhysicsHeader::bodies, index);
    if (!found) return RBK_ERROR_NOT_FOUND;
    const auto& dynamics = *physics_record<layout::DynamicsRecord>(physics, &PhysicsHeader::dynamics, found->dynamics);
    const auto* first =
        physics_record<layout::ColliderRecord>(physics, &PhysicsHeader::colliders, found->first_collider);
    rbk_body_info facts{.type = found->type,
                        .flags = found->flags,
                        .locks = found->locks,
                        .joint = found->joint,
                        .carrier = found->carrier,
                        .layer = found->collider_count > 0 ? first->layer : 0u,
                        .first_collider = found->first_collider,
                        .collider_count = found->collider_count,
                        .placement = found->placement,
                        .origin = found->origin,
                        .mass = found->mass,
                        .volume = found->volume,
                        .drag = dynamics.drag,
                        .angular_drag = dynamics.angular_drag,
                        .gravity_factor = dynamics.gravity_factor,
                        .sleep_speed = dynamics.sleep_speed,
                        .sleep_angular_speed = dynamics.sleep_angular_speed,
                        .swept_radius = found->swept_radius,
                        .travel_seconds = dynamics.travel_seconds};
    store(facts.inertia, load3(found->inertia));
    store(facts.velocity, load3(dynamics.velocity));
    store(facts.angular_velocity, load3(dynamics.angular_velocity));
    store(facts.friction_scale, load3(dynamics.friction_scale));
    store(facts.travel, load3(dynamics.travel));
    return copy_sized(facts, info);
}

rbk_status rbk_collider_describe(const rbk_physics* physics, uint32_t index, rbk_collider_info* info) {
    const auto* found = physics_record<layout::ColliderRecord>(physics, &PhysicsHeader::colliders, index);
    if (!found) return RBK_ERROR_NOT_FOUND;
    rbk_collider_info facts{.shape = found->shape,
                            .body = found->body,
                            .layer = found->layer,
                            .material = found->material,
                            .placement = found->placement,
                            .radius = found->radius,
                            .half_height = found->half_height,
                            .uncovered = found->uncovered,
                            .bulge = found->bulge};
    store(facts.half_extents, load3(found->half_extents));
    if (const auto* mesh =
            physics_record<layout::GeometryRecord>(physics, &PhysicsHeader::geometries, found->geometry)) {
        const uint8_t* chunk = physics->private_.chunk;
        facts.vertex_count = mesh->vertex_count;
        facts.triangle_count = mesh->triangle_count;
        facts.vertices = packed<float>(chunk, physics_header(physics).coordinates) + size_t{mesh->first_vertex} * 3;
        facts.triangles = packed<uint32_t>(chunk, physics_header(physics).corners) + size_t{mesh->first_triangle} * 3;
    }
    return copy_sized(facts, info);
}

uint32_t rbk_physics_layer_mask(const rbk_physics* physics, uint32_t layer) {
    const auto* found = physics_record<layout::CollisionLayerRecord>(physics, &PhysicsHeader::layers, layer);
    return found ? found->mask : layer < layout::kMaxLayers ? 0xFFFFFFFFu : 0;
}

rbk_status rbk_physics_ignored_pair(const rbk_physics* physics, uint32_t index, uint32_t bodies[2]) {
    const auto* found = physics_record<layout::BodyPairRecord>(physics, &PhysicsHeader::ignored_pairs, index);
    if (!found) return RBK_ERROR_NOT_FOUND;
    bodies[0] = found->low;
    bodies[1] = found->high;
    return RBK_OK;
}

rbk_status rbk_physics_material_describe(const rbk_physics* physics, uint32_t index, rbk_physics_material_info* info) {
    const auto* found = physics_record<layout::PhysicsMaterialRecord>(physics, &PhysicsHeader::materials, index);
    if (!found) return RBK_ERROR_NOT_FOUND;
    return copy_sized({0, found->surface, found->friction_combine, found->bounce_combine, found->colour}, info);
}

rbk_status rbk_physics_surface(const rbk_physics* physics, uint32_t material_a, uint32_t material_b,
                               rbk_surface* surface) {
    if (greater(material_a, material_b) >= physics_header(physics).materials.count) return RBK_ERROR_NOT_FOUND;
    *surface =
        *physics_record<rbk_surface>(physics, &PhysicsHeader::surfaces, layout::surface_index(material_a, material_b));
    return RBK_OK;
}

rbk_status rbk_constraint_describe(const rbk_physics* physics, uint32_t index, rbk_constraint_info* info) {
    const auto* found = physics_record<layout::ConstraintRecord>(physics, &PhysicsHeader::constraints, index);
    if (!found) return RBK_ERROR_NOT_FOUND;
    const auto freedom = [&](uint32_t slot) {
        return *physics_record<rbk_freedom>(physics, &PhysicsHeader::freedoms, found->freedoms[slot]);
    };
    return copy_sized({.type = found->type,
                       .flags = found->flags,
                       .body_a = found->body_a,
                       .body_b = found->body_b,
                       .frame_a = found->frame_a,
                       .frame_b = found->frame_b,
                       .break_force = found->break_force,
                       .break_torque = found->break_torque,
                       .linear = {freedom(0), freedom(1), freedom(2)},
                       .angular = {freedom(3), freedom(4), freedom(5)},
                       .distance = freedom(6)},
                      info);
}

rbk_status rbk_character_describe(const rbk_physics* physics, uint32_t index, rbk_character_info* info) {
    const auto* found = physics_record<layout::CharacterRecord>(physics, &PhysicsHeader::characters, index);
    if (!found) return RBK_ERROR_NOT_FOUND;
    return copy_sized(
        {0, found->body, found->radius, found->height, found->max_slope, found->step_height, found->snap_distance,
         found->speed, found->air_control, found->jump_speed, found->jump_cut, found->wall_jump_speed},
        info);
}
