#include "bake/mesh/settings.h"

namespace rigbake {

void describe(Fields&, MeshSettings&) {}

}  // namespace rigbake
