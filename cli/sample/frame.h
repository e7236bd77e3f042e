#pragma once

#include <vector>

#include "rbk/core.h"

namespace rigbake {

/// What a clip or a tree gives at one time.
struct SampledFrame {
    std::vector<rbk_transform> pose;
    std::vector<float> morphs;
};

}  // namespace rigbake
