// What `preview` reports.
#pragma once

#include "formats/base/code.h"

namespace rigbake::codes {

inline constexpr Code kBadReplay{"bad_replay",
                                 "The file given to `--replay` is not a recording of this asset. Record it again with "
                                 "`rigbake simulate --record`, from the same inputs and settings."};
inline constexpr Code kNoPreview{"no_preview",
                                 "This copy of rigbake was built without the WebAssembly runtime that the preview "
                                 "page runs. Install clang and lld, and build it again."};

}  // namespace rigbake::codes
