#include "bake/mesh/stages.h"

namespace rigbake {

void repair_weights(Scene&, const Context&, Diagnostics&) {}

void prune_joints(Scene&, const MeshSettings&, std::span<const std::string>, Diagnostics&) {}

BakedMeshes bake_meshes(const Scene&, const MeshSettings&, const Context&, Diagnostics&) { return {}; }

void measure_meshes(const rbk_asset&, const Scene&, const MeshSettings&, BakedMeshes&, const Context&, Diagnostics&) {}

}  // namespace rigbake
