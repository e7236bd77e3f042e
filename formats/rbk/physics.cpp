#include "formats/rbk/physics.h"

namespace rigbake {

void write_physics(const BakedPhysics&, FileWriter&) {}

}  // namespace rigbake
