// Failures of the run itself, rather than of an asset.
#pragma once

#include "formats/base/code.h"

namespace rigbake::codes {

inline constexpr Code kUsage{"usage", "The command line is wrong. See `rigbake COMMAND --help`."};
inline constexpr Code kNotApplied{"not_applied",
                                  "A setting was given that has no effect with this command, these inputs or the other "
                                  "settings. Leave it out, or add what the message says it needs."};
inline constexpr Code kCannotWrite{"cannot_write",
                                   "An output could not be written, and any earlier one is untouched. Check the path, "
                                   "its permissions and the free space."};
inline constexpr Code kInternal{"internal",
                                "The tool ran out of memory or met a fault of its own. Report it, with the input."};
inline constexpr Code kBadBakedFile{
    "bad_baked_file", "An .rbk file is damaged, or is from a newer release. Bake it again, or update rigbake."};

}  // namespace rigbake::codes
