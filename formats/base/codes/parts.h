// Parts from other files, and automatic weights.
#pragma once

#include "formats/base/code.h"

namespace rigbake::codes {

inline constexpr Code kPartMisfit{"part_misfit",
                                  "A part was made for a skeleton of other proportions or units, and is stretched to "
                                  "fit. Export both from one skeleton, or give the part a `scale` of its own."};
inline constexpr Code kLoosePart{"loose_part",
                                 "A part's mesh has no skin and hangs from no joint of the first input, so it stays "
                                 "where it is. Attach it with `sockets`, or weigh it with `auto_skin`."};
inline constexpr Code kWeightsFound{
    "weights_found", "`auto_skin` found weights for these meshes, by the method named. Look at them in `preview`."};
inline constexpr Code kCannotWeigh{"cannot_weigh",
                                   "`auto_skin` has no skeleton to work with, or a piece of a mesh is too far from it "
                                   "for more than a guess. Put the mesh on the skeleton, at the same scale."};

}  // namespace rigbake::codes
