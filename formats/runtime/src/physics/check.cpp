#include "../file.h"

namespace rbk::detail {

const ChunkKind kPhysicsKinds[] = {{}};

}  // namespace rbk::detail
