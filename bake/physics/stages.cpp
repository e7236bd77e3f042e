#include "bake/physics/stages.h"

namespace rigbake {

PhysicsPlan gather_physics(std::span<const Source>, Scene&, const PhysicsSettings&, Diagnostics&) { return {}; }

void add_secondary_motion(Scene&, const PhysicsSettings&, const Context&, Diagnostics&) {}

BakedPhysics cook_physics(const PhysicsPlan&, const Scene&, const PhysicsSettings&, const Context&, Diagnostics&) {
    return {};
}

}  // namespace rigbake
