#include "bake/physics/settings.h"

namespace rigbake {

void describe(Fields&, PhysicsSettings&) {}

}  // namespace rigbake
