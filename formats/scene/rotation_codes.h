#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

namespace rigbake {

/// A rotation as the quaternion filter of EXT_meshopt_compression stores it: three components, and then their scale
/// with the index of the fourth in its two lowest bits.
using RotationCode = std::array<int16_t, 4>;

/// By clip and then by joint, a code for each key of the rotation tracks that hold just what their codes decode to.
using RotationCodes = std::vector<std::map<uint32_t, std::vector<RotationCode>>>;

}  // namespace rigbake
