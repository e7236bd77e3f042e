#pragma once

#include "bake/motion/library.h"
#include "bake/motion/settings.h"
#include "bake/play/tree_settings.h"

namespace rigbake {

/// A joint and its weight in a mask.
struct NamedNumber {
    NameRef ref;
    double number = 0;
};

struct MaskSettings {
    std::string name;
    std::vector<NamedNumber> joints;
};

/// For the whole asset.
struct PlaySettings {
    std::vector<MaskSettings> masks;
    std::vector<TreeSettings> trees;
    std::vector<std::string> library_files;
    std::vector<BakedFile> libraries;  ///< What the caller found there.
};

void describe(Fields& fields, PlaySettings& settings);

}  // namespace rigbake
