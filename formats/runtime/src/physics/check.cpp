#include "../file.h"
#include "layout.h"

namespace rbk::detail {
namespace {

/// A PHYS chunk whose arrays are known to lie inside it.
struct PhysicsChunk {
    const rbk_private& file;
    const uint8_t* bytes;
    const layout::PhysicsHeader& header;

    template <class Record, class Test>
    bool every(layout::ArrayRef array, Test test) const {
        for (uint32_t i = 0; i < array.count; ++i) {
            if (!test(record<Record>(bytes, array, i), i)) return false;
        }
        return true;
    }
    bool is_body_or_none(uint32_t body) const { return body == RBK_NONE || body < header.bodies.count; }
};

bool holds_physics_arrays(Chunk chunk, const layout::PhysicsHeader& header) {
    return chunk.holds<layout::BodyRecord>(header.bodies) && chunk.holds<layout::ColliderRecord>(header.colliders) &&
           chunk.holds<layout::ConstraintRecord>(header.constraints) &&
           chunk.holds<layout::CharacterRecord>(header.characters) &&
           chunk.holds<layout::PhysicsMaterialRecord>(header.materials) &&
           chunk.holds<layout::CollisionLayerRecord>(header.layers) &&
           chunk.holds<layout::BodyPairRecord>(header.ignored_pairs) &&
           chunk.holds<layout::DynamicsRecord>(header.dynamics) && chunk.holds<rbk_freedom>(header.freedoms) &&
           chunk.holds<rbk_surface>(header.surfaces) && chunk.holds<layout::GeometryRecord>(header.geometries) &&
           chunk.holds_packed<float>(header.coordinates) && chunk.holds_packed<uint32_t>(header.corners) &&
           chunk.holds_packed<uint32_t>(header.joint_bodies);
}

// Geometries may not overlap, so each corner is read once however many there are.
bool check_geometries(const PhysicsChunk& chunk) {
    const uint32_t* corners = packed<uint32_t>(chunk.bytes, chunk.header.corners);
    uint64_t vertices = 0, triangles = 0;
    return chunk.every<layout::GeometryRecord>(chunk.header.geometries, [&](const auto& geometry, uint32_t) {
        if (geometry.first_vertex != vertices || geometry.first_triangle != triangles) return false;
        vertices += geometry.vertex_count;
        triangles += geometry.triangle_count;
        if (vertices * 3 > chunk.header.coordinates.count || triangles * 3 > chunk.header.corners.count) return false;
        for (uint64_t i = uint64_t{geometry.first_triangle} * 3; i < triangles * 3; ++i) {
            if (corners[i] >= geometry.vertex_count) return false;
        }
        return geometry.triangle_count > 0;
    });
}

bool check_bodies(const PhysicsChunk& chunk) {
    uint64_t colliders = 0;
    const bool sound = chunk.every<layout::BodyRecord>(chunk.header.bodies, [&](const auto& body, uint32_t index) {
        const bool follows_on = body.first_collider == colliders, trigger = body.flags & RBK_BODY_TRIGGER;
        colliders += body.collider_count;
        return follows_on && is_name(chunk.file, body.name) && body.type <= RBK_BODY_TYPE_DYNAMIC &&
               !(trigger && body.type == RBK_BODY_TYPE_DYNAMIC) && body.dynamics < chunk.header.dynamics.count &&
               (body.joint == RBK_NONE || body.joint < joint_count(chunk.file)) &&
               (body.carrier == RBK_NONE || (trigger && body.carrier < index));
    });
    const layout::ArrayRef movers = chunk.header.joint_bodies;
    return sound && colliders == chunk.header.colliders.count &&
           (movers.count == 0 || movers.count == joint_count(chunk.file)) &&
           chunk.every<uint32_t>(movers, [&](uint32_t body, uint32_t) { return chunk.is_body_or_none(body); });
}

bool check_colliders(const PhysicsChunk& chunk) {
    const layout::PhysicsHeader& header = chunk.header;
    return chunk.every<layout::ColliderRecord>(header.colliders, [&](const auto& collider, uint32_t index) {
        if (collider.body >= header.bodies.count || collider.shape > RBK_SHAPE_MESH) return false;
        const auto& body = record<layout::BodyRecord>(chunk.bytes, header.bodies, collider.body);
        const bool concave = collider.shape == RBK_SHAPE_MESH || collider.shape == RBK_SHAPE_PLANE;
        if (concave && (body.type == RBK_BODY_TYPE_DYNAMIC || body.flags & RBK_BODY_TRIGGER)) return false;
        if (collider.shape == RBK_SHAPE_PLANE && body.type != RBK_BODY_TYPE_STATIC) return false;
        return is_name(chunk.file, collider.name) && index >= body.first_collider &&
               index - body.first_collider < body.collider_count && collider.layer < header.layers.count &&
               collider.material < header.materials.count &&
               (collider.shape >= RBK_SHAPE_HULL ? collider.geometry < header.geometries.count
                                                 : collider.geometry == RBK_NONE);
    });
}

bool check_constraints(const PhysicsChunk& chunk) {
    return chunk.every<layout::ConstraintRecord>(chunk.header.constraints, [&](const auto& constraint, uint32_t) {
        for (const uint32_t freedom : constraint.freedoms) {
            if (freedom >= chunk.header.freedoms.count) return false;
        }
        return is_name(chunk.file, constraint.name) && constraint.type <= RBK_CONSTRAINT_TYPE_CONFIGURABLE &&
               chunk.is_body_or_none(constraint.body_a) && chunk.is_body_or_none(constraint.body_b) &&
               constraint.body_a != constraint.body_b;
    });
}

bool check_characters(const PhysicsChunk& chunk) {
    return chunk.every<layout::CharacterRecord>(chunk.header.characters, [&](const auto& character, uint32_t) {
        if (!is_name(chunk.file, character.name) || character.body >= chunk.header.bodies.count) return false;
        const auto& body = record<layout::BodyRecord>(chunk.bytes, chunk.header.bodies, character.body);
        return body.type == RBK_BODY_TYPE_DYNAMIC && body.collider_count == 1;
    });
}

bool check_contact_rules(const PhysicsChunk& chunk) {
    const layout::PhysicsHeader& header = chunk.header;
    const auto is_material = [&](const layout::PhysicsMaterialRecord& material, uint32_t) {
        return is_name(chunk.file, material.name) && material.friction_combine <= RBK_COMBINE_MAXIMUM &&
               material.bounce_combine <= RBK_COMBINE_MAXIMUM;
    };
    const auto is_layer = [&](const layout::CollisionLayerRecord& layer, uint32_t) {
        return is_name(chunk.file, layer.name);
    };
    const auto is_pair = [&](layout::BodyPairRecord pair, uint32_t) {
        return pair.low < pair.high && pair.high < header.bodies.count;
    };
    return header.layers.count >= 1 && header.layers.count <= layout::kMaxLayers && header.materials.count >= 1 &&
           header.materials.count <= layout::kMaxPhysicsMaterials &&
           header.surfaces.count == layout::surface_index(header.materials.count, 0) &&
           chunk.every<layout::PhysicsMaterialRecord>(header.materials, is_material) &&
           chunk.every<layout::CollisionLayerRecord>(header.layers, is_layer) &&
           chunk.every<layout::BodyPairRecord>(header.ignored_pairs, is_pair);
}

bool check_physics(const rbk_private& file, Chunk chunk) {
    const auto* header = chunk.header<layout::PhysicsHeader>();
    if (!header || chunk.index != 0 || !holds_physics_arrays(chunk, *header)) return false;
    const PhysicsChunk physics{file, chunk.bytes, *header};
    return header->world.iterations >= 1 && header->world.iterations <= layout::kMaxSolverIterations &&
           check_contact_rules(physics) && check_geometries(physics) && check_bodies(physics) &&
           check_colliders(physics) && check_constraints(physics) && check_characters(physics);
}

}  // namespace

const ChunkKind kPhysicsKinds[] = {{RBK_PHYSICS, 1, check_physics}, {}};

}  // namespace rbk::detail
