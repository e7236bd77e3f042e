// The limits that every importer shares. docs/recipes.md states them; a format's own limits stand beside its reader.
#pragma once

#include <cstdint>

namespace rigbake::limits {

inline constexpr uint64_t kFileBytes = uint64_t{2} << 30;
inline constexpr uint64_t kNodes = 65'535;  ///< Joint indices have 16 bits in the file.
inline constexpr uint64_t kMorphs = 65'535;
inline constexpr uint64_t kClips = 65'535;
inline constexpr uint64_t kVertices = 50'000'000;  ///< In one file, counting each instance.
inline constexpr uint64_t kKeys = 100'000'000;     ///< In one file, over all tracks.
inline constexpr uint64_t kNesting = 256;          ///< Of JSON, XML and FBX records.
inline constexpr double kClipSeconds = 86'400;
inline constexpr double kMagnitude = 1e15;  ///< Of any coordinate, scale or weight, in file units.

}  // namespace rigbake::limits
