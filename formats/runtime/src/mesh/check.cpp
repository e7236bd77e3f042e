#include "../file.h"

namespace rbk::detail {

const ChunkKind kMeshKinds[] = {{}};

}  // namespace rbk::detail
