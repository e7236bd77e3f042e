#pragma once

#include <vector>

#include "formats/scene/scene.h"

namespace rigbake {

class FileWriter;

struct BakedSkeleton {
    std::vector<Node> joints;  ///< Parents first.
    std::vector<Morph> morphs;
};

void write_skeleton(const BakedSkeleton& skeleton, FileWriter& file);

}  // namespace rigbake
