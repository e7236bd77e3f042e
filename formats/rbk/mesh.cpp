#include "formats/rbk/mesh.h"

namespace rigbake {

void write_meshes(const BakedMeshes&, FileWriter&) {}

}  // namespace rigbake
