#include "rbk/physics.h"

#include <gtest/gtest.h>

#include <cstring>

#include "formats/runtime/src/physics/layout.h"
#include "tests/runtime/fixture.h"

namespace rigbake::test {
namespace {

rbk_physics physics_of(const Fixture& fixture) {
    rbk_physics physics{};
    EXPECT_EQ(rbk_physics_get(fixture.asset(), &physics), RBK_OK);
    return physics;
}

TEST(RuntimePhysics, FindsPartsByNameAndRefusesIndicesPastTheEnd) {
    const Fixture fixture("physics");
    const rbk_physics physics = physics_of(fixture);
    rbk_collider_info shard{sizeof(shard)};
    ASSERT_EQ(rbk_collider_describe(&physics, rbk_physics_find(&physics, RBK_PHYSICS_COLLIDER, "shard"), &shard),
              RBK_OK);
    EXPECT_EQ(shard.vertex_count, 4u);
    EXPECT_STREQ(rbk_physics_name(&physics, RBK_PHYSICS_LAYER, shard.layer), "debris");
    EXPECT_EQ(rbk_physics_find(&physics, RBK_PHYSICS_BODY, "Shard"), RBK_NONE);
    EXPECT_EQ(rbk_physics_name(&physics, RBK_PHYSICS_IGNORED_PAIR, 0), nullptr);
    EXPECT_EQ(rbk_physics_count(&physics, 99), 0u);
    EXPECT_EQ(rbk_collider_describe(&physics, rbk_physics_count(&physics, RBK_PHYSICS_COLLIDER), &shard),
              RBK_ERROR_NOT_FOUND);
    rbk_surface surface;
    EXPECT_EQ(rbk_physics_surface(&physics, 0, RBK_NONE, &surface), RBK_ERROR_NOT_FOUND);
}

TEST(RuntimePhysics, WritesNoMoreOfAStructThanItsSize) {
    const Fixture fixture("physics");
    const rbk_physics physics = physics_of(fixture);
    rbk_body_info body{offsetof(rbk_body_info, mass)};
    body.mass = -1;
    ASSERT_EQ(rbk_body_describe(&physics, 0, &body), RBK_OK);
    EXPECT_EQ(body.type, RBK_BODY_TYPE_DYNAMIC);
    EXPECT_EQ(body.mass, -1);
}

TEST(RuntimePhysics, TheRestPosePutsEveryBodyWhereItStarts) {
    const Fixture fixture("physics");
    const rbk_physics physics = physics_of(fixture);
    const uint32_t joints = rbk_count(fixture.asset(), RBK_JOINT),
                   count = rbk_physics_count(&physics, RBK_PHYSICS_BODY);
    std::vector<rbk_placement> bodies(count);
    for (uint32_t i = 0; i < count; ++i) {
        rbk_body_info body{sizeof(body)};
        rbk_body_describe(&physics, i, &body);
        bodies[i] = body.placement;
    }
    const rbk_transform* rest = rbk_rest_pose(fixture.asset());
    std::vector<rbk_transform> pose(rest, rest + joints);
    std::vector<rbk_matrix> model(joints);
    ASSERT_EQ(rbk_physics_pose_joints(&physics, bodies.data(), count, pose.data(), model.data(), joints), RBK_OK);
    for (uint32_t i = 0; i < joints * 3; ++i)
        EXPECT_NEAR(pose[i / 3].translation[i % 3], rest[i / 3].translation[i % 3], 1e-5);
    std::vector<rbk_placement> placed(count);
    ASSERT_EQ(rbk_physics_place_bodies(&physics, model.data(), joints, placed.data(), count), RBK_OK);
    for (uint32_t i = 0; i < count * 3; ++i)
        EXPECT_NEAR(placed[i / 3].position[i % 3], bodies[i / 3].position[i % 3], 1e-5);
}

TEST(RuntimePhysics, OpeningRefusesAnIndexThatIsOutOfRange) {
    namespace layout = rbk::layout;
    const Fixture fixture("physics");
    const rbk_physics physics = physics_of(fixture);
    const size_t chunk = physics.private_.chunk - physics.private_.file;
    layout::PhysicsHeader header;
    std::memcpy(&header, physics.private_.chunk, sizeof(header));
    for (const size_t offset : {header.bodies.offset + offsetof(layout::BodyRecord, joint),
                                header.bodies.offset + offsetof(layout::BodyRecord, carrier),
                                header.bodies.offset + offsetof(layout::BodyRecord, collider_count),
                                header.bodies.offset + offsetof(layout::BodyRecord, dynamics),
                                header.colliders.offset + offsetof(layout::ColliderRecord, shape),
                                header.colliders.offset + offsetof(layout::ColliderRecord, body),
                                header.colliders.offset + offsetof(layout::ColliderRecord, geometry),
                                header.constraints.offset + offsetof(layout::ConstraintRecord, body_a),
                                header.constraints.offset + offsetof(layout::ConstraintRecord, freedoms),
                                header.characters.offset + offsetof(layout::CharacterRecord, body),
                                header.geometries.offset + offsetof(layout::GeometryRecord, triangle_count),
                                header.ignored_pairs.offset + offsetof(layout::BodyPairRecord, high),
                                size_t{header.corners.offset}, size_t{header.joint_bodies.offset}}) {
        std::vector<uint8_t> bytes = fixture.bytes();
        const uint32_t wrong = 1000;
        std::memcpy(&bytes[chunk + offset], &wrong, sizeof(wrong));
        rbk_asset asset;
        EXPECT_EQ(rbk_open(bytes.data(), bytes.size(), 0, &asset), RBK_ERROR_DAMAGED) << offset;
    }
}

}  // namespace
}  // namespace rigbake::test
