// Bézier paths.
#pragma once

#include "formats/base/code.h"

namespace rigbake::codes {

inline constexpr Code kEmptyPath{"empty_path", "A path has no segments or no length. Draw it, or delete it."};
inline constexpr Code kPathGap{"path_gap",
                               "A segment does not start where the one before ends, or a closed path does not end at "
                               "its start. Join the points. A gap within the tolerance is closed, with a warning."};
inline constexpr Code kPathRenamed{"path_renamed",
                                   "Two paths have one name, so the later one got a suffix. Rename one of them."};
inline constexpr Code kPathPrecision{"path_precision",
                                     "The tolerance is finer than the path's numbers can hold. Raise `--tolerance`."};
inline constexpr Code kPathCusp{"path_cusp",
                                "A path stops and turns back on itself, so whatever follows it flips round. Move a "
                                "handle, unless that is meant."};
inline constexpr Code kPathKink{"path_kink",
                                "Two segments meet at an angle, so whatever follows the path snaps round. Line up "
                                "the handles, unless the corner is meant."};
inline constexpr Code kShapeSkipped{"shape_skipped",
                                    "An SVG element is hidden or has no size, and gave no path. Show it or resize it "
                                    "if it should."};

}  // namespace rigbake::codes
