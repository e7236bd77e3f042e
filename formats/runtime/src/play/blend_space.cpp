#include "blend_space.h"

#include "../file.h"
#include "../scalar_math.h"

namespace rbk::detail {
namespace {

struct BlendInputs {
    const uint8_t* chunk;
    layout::Run run;

    double place(uint32_t input, int axis) const {
        return record<layout::InputRecord>(chunk, at<layout::TreeHeader>(chunk).inputs, run.first + input).at[axis];
    }
};

// Between the two neighbouring thresholds, which ascend.
void weigh_line(BlendInputs inputs, double x, float* weights) {
    uint32_t low = 0;
    while (low + 1 < inputs.run.count && inputs.place(low + 1, 0) <= x) ++low;
    weights[low] = 1;
    if (low + 1 == inputs.run.count) return;
    const double u = clamp((x - inputs.place(low, 0)) / (inputs.place(low + 1, 0) - inputs.place(low, 0)), 0.0, 1.0);
    weights[low] = static_cast<float>(1 - u);
    weights[low + 1] = static_cast<float>(u);
}

// Gradient bands: an input's influence falls from 1 to 0 on the way to each other input, and the least of these counts.
// The weights are continuous and defined everywhere, and any arrangement of points will do.
void weigh_plane(BlendInputs inputs, double x, double y, float* weights) {
    double total = 0;
    for (uint32_t i = 0; i < inputs.run.count; ++i) {
        const double own_x = inputs.place(i, 0), own_y = inputs.place(i, 1);
        double influence = 1;
        for (uint32_t other = 0; other < inputs.run.count && influence > 0; ++other) {
            if (other == i) continue;
            const double dx = inputs.place(other, 0) - own_x, dy = inputs.place(other, 1) - own_y;
            influence = clamp(1 - ((x - own_x) * dx + (y - own_y) * dy) / (dx * dx + dy * dy), 0.0, influence);
        }
        weights[i] = static_cast<float>(influence);
        total += weights[i];
    }
    // The nearest input has an influence of at least a half, so the total is zero only in a damaged file.
    for (uint32_t i = 0; i < inputs.run.count && total > 0; ++i) weights[i] = static_cast<float>(weights[i] / total);
}

}  // namespace

void blend_space_weights(const rbk_private& tree, const layout::NodeRecord& node, const float* parameters,
                         float (&weights)[layout::kMaxBlendInputs]) {
    const BlendInputs inputs{tree.chunk, node.inputs};
    for (uint32_t i = 0; i < node.inputs.count; ++i) weights[i] = 0;
    if (node.kind == layout::kNodeBlend1D) {
        weigh_line(inputs, parameters[node.parameters[0]], weights);
    } else {
        weigh_plane(inputs, parameters[node.parameters[0]], parameters[node.parameters[1]], weights);
    }
}

}  // namespace rbk::detail
