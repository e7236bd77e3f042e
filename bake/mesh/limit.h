// Brings every vertex within the limit on influences, and says what that cost.
#pragma once

#include "bake/mesh/separation.h"
#include "bake/mesh/settings.h"

namespace rigbake {

/// Sets `kept` in every site.
void limit_influences(Binding& binding, const Separations& separations, const MeshSettings& settings,
                      const Context& context);

/// For the vertices of one mesh that were over the limit.
struct LimitCost {
    uint32_t count = 0;
    size_t most_influences = 0;
    double most_weight_lost = 0;  ///< What any one vertex has beyond its heaviest few.
    size_t worst_vertex = 0;
    rbk_mesh_error chosen{}, heaviest{};
};

/// One for each of the binding's meshes.
std::vector<LimitCost> measure_limit(const Scene& rig, const Binding& binding, const Separations& separations,
                                     std::span<const Moment> moments, const MeshSettings& settings,
                                     const Context& context);

void report_limit(const Scene& rig, const Mesh& mesh, const LimitCost& cost, const MeshSettings& settings,
                  Diagnostics& diagnostics);

}  // namespace rigbake
