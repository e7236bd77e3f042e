#include "../file.h"

namespace rbk::detail {

const ChunkKind kClipKinds[] = {{}};

}  // namespace rbk::detail
