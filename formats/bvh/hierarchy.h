#pragma once

#include <vector>

#include "formats/bvh/scanner.h"
#include "formats/scene/scene.h"

namespace rigbake::bvh {

/// One column of the motion.
struct Channel {
    uint32_t node = 0;
    Property property = Property::kTranslation;
    size_t axis = 0;
};

struct Hierarchy {
    std::vector<Node> nodes;
    std::vector<Channel> channels;
};

/// Reads every root, and stops before the word MOTION.
std::optional<Hierarchy> read_hierarchy(Scanner& scanner);

}  // namespace rigbake::bvh
