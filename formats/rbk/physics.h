#pragma once

#include <array>
#include <string>
#include <vector>

#include "formats/runtime/src/physics/layout.h"

namespace rigbake {

class FileWriter;

/// A record whose name is still text.
template <class Record>
struct NamedPart {
    std::string name;
    Record record{};
};

/// The writer fills in names, and the indices of the tables in which it stores equal things once.
struct BakedPhysics {
    struct Body : NamedPart<rbk::layout::BodyRecord> {
        rbk::layout::DynamicsRecord dynamics{};
    };
    struct Collider : NamedPart<rbk::layout::ColliderRecord> {
        std::vector<float> coordinates;
        std::vector<uint32_t> corners;
    };
    struct Constraint : NamedPart<rbk::layout::ConstraintRecord> {
        std::array<rbk_freedom, rbk::layout::kFreedomsPerConstraint> freedoms{};
    };

    rbk::layout::WorldRecord world{};
    std::vector<Body> bodies;
    std::vector<Collider> colliders;
    std::vector<Constraint> constraints;
    std::vector<NamedPart<rbk::layout::CharacterRecord>> characters;
    std::vector<NamedPart<rbk::layout::PhysicsMaterialRecord>> materials;
    std::vector<NamedPart<rbk::layout::CollisionLayerRecord>> layers;  ///< Empty if the asset has no physics.
    std::vector<rbk::layout::BodyPairRecord> ignored_pairs;
    std::vector<rbk_surface> surfaces;
    std::vector<uint32_t> joint_bodies;
};

void write_physics(const BakedPhysics& baked, FileWriter& file);

}  // namespace rigbake
