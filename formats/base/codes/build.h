// Faults of a build of many assets.
#pragma once

#include "formats/base/code.h"

namespace rigbake::codes {

inline constexpr Code kNoMatch{
    "no_match",
    "A glob in a manifest or recipe matches no source or recipe file, or an override no asset. Correct or remove it."};
inline constexpr Code kOutputClash{
    "output_clash",
    "Two assets would be written to one file, or an output would replace an input or a file of another kind. Give each "
    "an output of its own; --force replaces a file of another kind."};
inline constexpr Code kDepfileName{
    "depfile_name",
    "A path holds a character that Make or Ninja misreads in a depfile. Rename the file or its folder."};
inline constexpr Code kBudgetNotJudged{"budget_not_judged",
                                       "One shard cannot judge max_total_bytes: give the --json reports of all to "
                                       "`rigbake build --merge`. Or an image's size is not known: bake it again."};
inline constexpr Code kStaleOutput{
    "stale_output",
    "An output is missing, out of date or no longer in the manifest. Run `rigbake build`, and commit the result."};
inline constexpr Code kCacheFault{"cache_fault",
                                  "A cache entry was damaged or could not be written, so the asset is baked afresh. If "
                                  "it recurs, check the cache's disk."};

}  // namespace rigbake::codes
