// Faults that any input file can have.
#pragma once

#include "formats/base/code.h"

namespace rigbake::codes {

inline constexpr Code kCannotRead{"cannot_read", "A file could not be opened or read. Check its path and permissions."};
inline constexpr Code kMissingFile{"missing_file",
                                   "The asset refers to a buffer or texture that is not there. Put it beside the "
                                   "asset, or export with everything embedded."};
inline constexpr Code kOutsideRoot{"outside_root",
                                   "The asset refers to a file outside its own folder and the project root. Move the "
                                   "file, or name its folder with `--allow-read`."};
inline constexpr Code kFileCase{"file_case",
                                "A referenced file was found only under a different letter case. Rename it, since "
                                "other tools on Linux will not find it."};
inline constexpr Code kLfsPointer{"lfs_pointer", "The file is a Git LFS pointer, not the asset. Run `git lfs pull`."};
inline constexpr Code kUnsupportedFormat{"unsupported_format",
                                         "The file is in a format or version that is not read. The message names the "
                                         "way to convert it."};
inline constexpr Code kNotUtf8{"not_utf8",
                               "A name or other text is not UTF-8. Name its encoding with `--encoding`, or save the "
                               "file as UTF-8."};
inline constexpr Code kTruncated{"truncated", "The file ends before its data does. Copy or export it again."};
inline constexpr Code kMalformed{"malformed", "The file breaks the rules of its format. Export it again."};
inline constexpr Code kOverLimit{"over_limit",
                                 "A size, count or nesting depth is over a stated limit. Split or simplify the asset."};
inline constexpr Code kNotFinite{"not_finite",
                                 "A number is NaN, infinite or absurdly large. Fix the key, vertex or transform that "
                                 "the message names."};
inline constexpr Code kUnsupportedFeature{"unsupported_feature",
                                          "The file uses a feature that is not read: an error if the asset cannot do "
                                          "without it, otherwise a warning that says what was left out."};
inline constexpr Code kUnknownKey{"unknown_key", "A JSON file has a key that means nothing there. Check its spelling."};
inline constexpr Code kBadValue{"bad_value", "A setting has the wrong type, is out of range or is missing."};
inline constexpr Code kUnknownName{
    "unknown_name", "A flag or recipe names a clip, joint or other object that the asset does not have."};

}  // namespace rigbake::codes
