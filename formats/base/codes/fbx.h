// What only an FBX file can have.
#pragma once

#include "formats/base/code.h"

namespace rigbake::codes {

inline constexpr Code kSheared{"sheared",
                               "A joint's transform is skewed, which a translation, rotation and scale cannot hold. "
                               "Joint positions are kept, and the message says how far the skin may move. Scale the "
                               "parent uniformly, or turn off segment scale compensation."};

}  // namespace rigbake::codes
