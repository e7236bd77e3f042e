#include "formats/rbk/physics.h"

#include "formats/rbk/container.h"

namespace rigbake {
namespace {

/// Stores equal records once, in the order of their first use.
template <class Record>
class SharedPhysicsRecords {
public:
    uint32_t add(const Record& record) {
        const std::string bytes(reinterpret_cast<const char*>(&record), sizeof(record));
        const auto [found, is_new] = indices_.emplace(bytes, static_cast<uint32_t>(records_.size()));
        if (is_new) records_.push_back(record);
        return found->second;
    }
    const std::vector<Record>& records() const { return records_; }

private:
    std::vector<Record> records_;
    std::map<std::string, uint32_t> indices_;
};

struct ColliderGeometries {
    std::vector<rbk::layout::GeometryRecord> records;
    std::vector<float> coordinates;
    std::vector<uint32_t> corners;
    std::map<std::pair<std::vector<float>, std::vector<uint32_t>>, uint32_t> indices;

    uint32_t add(const BakedPhysics::Collider& collider) {
        if (collider.corners.empty()) return RBK_NONE;
        const auto [found, is_new] =
            indices.emplace(std::pair(collider.coordinates, collider.corners), static_cast<uint32_t>(records.size()));
        if (!is_new) return found->second;
        const auto threes = [](const auto& numbers) { return static_cast<uint32_t>(numbers.size() / 3); };
        records.push_back(
            {threes(coordinates), threes(collider.coordinates), threes(corners), threes(collider.corners)});
        coordinates.insert(coordinates.end(), collider.coordinates.begin(), collider.coordinates.end());
        corners.insert(corners.end(), collider.corners.begin(), collider.corners.end());
        return found->second;
    }
};

template <class Part>
auto named_physics_records(const std::vector<Part>& parts, FileWriter& file) {
    std::vector<decltype(Part::record)> records;
    records.reserve(parts.size());
    for (const Part& part : parts) records.emplace_back(part.record).name = file.name(part.name);
    return records;
}

}  // namespace

void write_physics(const BakedPhysics& baked, FileWriter& file) {
    namespace layout = rbk::layout;
    if (baked.layers.empty()) return;
    auto bodies = named_physics_records(baked.bodies, file);
    SharedPhysicsRecords<layout::DynamicsRecord> dynamics;
    for (size_t i = 0; i < bodies.size(); ++i) bodies[i].dynamics = dynamics.add(baked.bodies[i].dynamics);

    auto colliders = named_physics_records(baked.colliders, file);
    ColliderGeometries geometries;
    for (size_t i = 0; i < colliders.size(); ++i) colliders[i].geometry = geometries.add(baked.colliders[i]);

    auto constraints = named_physics_records(baked.constraints, file);
    SharedPhysicsRecords<rbk_freedom> freedoms;
    for (size_t i = 0; i < constraints.size(); ++i) {
        for (size_t slot = 0; slot < layout::kFreedomsPerConstraint; ++slot) {
            constraints[i].freedoms[slot] = freedoms.add(baked.constraints[i].freedoms[slot]);
        }
    }

    ChunkWriter<layout::PhysicsHeader> chunk;
    const layout::PhysicsHeader header{.world = baked.world,
                                       .bodies = chunk.append(bodies),
                                       .colliders = chunk.append(colliders),
                                       .constraints = chunk.append(constraints),
                                       .characters = chunk.append(named_physics_records(baked.characters, file)),
                                       .materials = chunk.append(named_physics_records(baked.materials, file)),
                                       .layers = chunk.append(named_physics_records(baked.layers, file)),
                                       .ignored_pairs = chunk.append(baked.ignored_pairs),
                                       .dynamics = chunk.append(dynamics.records()),
                                       .freedoms = chunk.append(freedoms.records()),
                                       .surfaces = chunk.append(baked.surfaces),
                                       .geometries = chunk.append(geometries.records),
                                       .coordinates = chunk.append(geometries.coordinates),
                                       .corners = chunk.append(geometries.corners),
                                       .joint_bodies = chunk.append(baked.joint_bodies)};
    file.add({.tag = RBK_PHYSICS}, chunk.finish(header));
}

}  // namespace rigbake
