// What `export` and `diff` report.
#pragma once

#include "formats/base/code.h"

namespace rigbake::codes {

inline constexpr Code kNotExported{"not_exported",
                                   "Part of the asset has no form in glTF, and was left out or changed to fit. Keep "
                                   "the source or the recipe, which still holds it."};
inline constexpr Code kDiffers{"differs",
                               "`diff` found something added, lost, changed, or moved by more than the tolerance. If "
                               "the change is meant, update the file that you compare against."};

}  // namespace rigbake::codes
