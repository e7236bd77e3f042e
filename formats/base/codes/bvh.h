// What the BVH importer repairs.
#pragma once

#include "formats/base/code.h"

namespace rigbake::codes {

inline constexpr Code kFrameCount{"frame_count",
                                  "A BVH file has more or fewer rows of motion than it declares, or none. The rows "
                                  "that are there are used; check that the clip is whole."};
inline constexpr Code kDecimalComma{"decimal_comma",
                                    "A BVH file writes numbers with a comma, which is read as the decimal point. "
                                    "Export it with English number settings, since other tools will misread it."};

}  // namespace rigbake::codes
