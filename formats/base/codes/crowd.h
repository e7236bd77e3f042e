// The crowd texture.
#pragma once

#include "formats/base/code.h"

namespace rigbake::codes {

inline constexpr Code kCrowdEmpty{"crowd_empty",
                                  "A crowd texture needs both meshes and clips, so none was made. Add what is missing, "
                                  "or leave `--crowd` out."};
inline constexpr Code kCrowdMorphs{"crowd_morphs",
                                   "A crowd texture holds joints alone, so a crowd plays the clip without its morphs. "
                                   "Move that part with a joint, or draw near characters with a palette."};

}  // namespace rigbake::codes
