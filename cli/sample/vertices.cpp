#include "cli/sample/vertices.h"

namespace rigbake {

void describe(Fields&, VertexSampleOptions&) {}

Value sample_vertices(const rbk_asset&, const VertexSampleOptions&, std::span<const rbk_matrix>,
                      std::span<const float>) {
    return {};
}

}  // namespace rigbake
