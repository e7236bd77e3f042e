// What the glTF importer repairs or leaves out.
#pragma once

#include "formats/base/code.h"

namespace rigbake::codes {

inline constexpr Code kBadUri{"bad_uri",
                              "A URI in a glTF file is not percent-encoded, and was read as a plain file name. Rename "
                              "the file, or write `%` as `%25`."};
inline constexpr Code kMatrixShear{"matrix_shear",
                                   "A glTF node's matrix holds shear or perspective, which is lost. Apply the "
                                   "transform, or split it over two nodes."};
inline constexpr Code kUnusedData{"unused_data",
                                  "Part of a glTF file has no effect and was left out: weights without a skin, a "
                                  "primitive without vertices, a channel without a target. Check the export."};

}  // namespace rigbake::codes
