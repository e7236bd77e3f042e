#include "../file.h"

namespace rbk::detail {

const ChunkKind kPlayKinds[] = {{}};

}  // namespace rbk::detail
