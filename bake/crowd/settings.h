#pragma once

#include <cstdint>

namespace rigbake {

class Fields;

enum class CrowdFloats : uint8_t { kNone, kHalf, kFull };

struct CrowdSettings {
    CrowdFloats floats = CrowdFloats::kNone;
    double rate = 30;  ///< The fewest frames a second.
};

void describe(Fields& fields, CrowdSettings& settings);

}  // namespace rigbake
