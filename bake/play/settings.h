#pragma once

#include "bake/motion/settings.h"
#include "bake/play/tree_settings.h"

namespace rigbake {

struct MaskSettings {
    std::string name;
    std::vector<NamedNumber> joints;
};

/// For the whole asset.
struct PlaySettings {
    std::vector<MaskSettings> masks;
    std::vector<TreeSettings> trees;
};

void describe(Fields& fields, PlaySettings& settings);

}  // namespace rigbake
