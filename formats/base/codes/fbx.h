// What only an FBX file can have.
#pragma once

#include "formats/base/code.h"

namespace rigbake::codes {

inline constexpr Code kSheared{"sheared",
                               "A joint does not inherit an uneven scale, which skews it against its parent. A helper "
                               "joint holds that, unless the scale comes to zero; then a warning says how far the skin "
                               "may move."};
inline constexpr Code kTakeRange{"take_range",
                                 "A take's stored range misses some of its keys, which are left out, or all of them, "
                                 "and was replaced by theirs. Set the range before exporting."};

}  // namespace rigbake::codes
