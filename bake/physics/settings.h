#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/base/diagnostics.h"
#include "formats/base/math.h"
#include "formats/base/value.h"

namespace rigbake {

class Fields;

namespace physics {

/// One named object of a recipe. It has been checked, but stays as JSON, to be laid over what a file authored.
struct Entry {
    std::string name;
    Value value;
    Location where;
};

struct WorldSettings {
    Vec3 gravity{0, -9.81, 0};
    double step_rate = 50;
    uint32_t iterations = 50;
    double bounce_threshold = 1;
    bool queries_hit_triggers = true;
    uint32_t hull_vertices = 64;
    bool node_names = true;
    std::vector<Entry> layers, materials, bodies, characters, constraints, ignored_pairs;
};

}  // namespace physics

/// For the whole asset.
struct PhysicsSettings {
    physics::WorldSettings world;
    std::optional<physics::Entry> ragdoll;
    std::vector<physics::Entry> secondary_motion;
};

void describe(Fields& fields, PhysicsSettings& settings);

}  // namespace rigbake
