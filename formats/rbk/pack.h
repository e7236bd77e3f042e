// Packs a baked file for download. The runtime's `rbk_unpack` is the reverse.
#pragma once

#include "formats/base/bytes.h"

namespace rigbake {

/// `plain` must be a file that `rbk_open` accepts, within `RBK_MAX_UNPACKED_BYTES`. Vertices, indices and morph targets
/// are coded; every other byte, of known chunks or not, is stored as it is.
Bytes pack_file(ByteSpan plain);

}  // namespace rigbake
