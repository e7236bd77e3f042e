// The clips that a tree may name, whether they are the asset's own or a library's.
#pragma once

#include "bake/motion/library.h"
#include "formats/rbk/play.h"
#include "formats/scene/scene.h"

namespace rigbake {

struct TreeClip {
    std::string name;
    double duration = 0;
    bool loops = false;
    std::vector<ClipEvent> markers;
    Vec3 travel;                         ///< Its root motion over one lap.
    const BakedFile* library = nullptr;  ///< Null for one of the rig's.
    uint32_t index = 0;                  ///< In the rig or the library.
};

/// The rig's own, in order, and then those of each library whose names are not yet taken.
std::vector<TreeClip> tree_clips(const Scene& rig, const BakedPlay& play, std::span<const BakedFile> libraries);

}  // namespace rigbake
