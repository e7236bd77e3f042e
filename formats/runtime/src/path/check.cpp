#include "../file.h"

namespace rbk::detail {

const ChunkKind kPathKinds[] = {{}};

}  // namespace rbk::detail
