#pragma once

#include <span>

#include "formats/scene/scene.h"

namespace rigbake {

/// Some of a rig's joints with all of their ancestors, and some of its meshes with all of their joints. Both ascend.
struct Extent {
    std::vector<uint32_t> joints, meshes;
    auto operator<=>(const Extent&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// What follows each joint. It refers to the rig.
class Followers {
public:
    explicit Followers(const Scene& rig);

    /// Ascending: `also`, the joints with a track in the clip or a morph that has one, and all below those.
    std::vector<uint32_t> moved_joints(const Clip& clip, std::vector<uint32_t> also = {}) const;
    /// Any joints, with the meshes that follow them, and the joints of all morphs. Nothing if that is much of the rig.
    std::optional<Extent> extent(std::span<const uint32_t> moved) const;

private:
    const Scene& rig_;
    std::vector<std::vector<uint32_t>> children_, meshes_, skins_;  // by joint
    std::vector<std::vector<uint32_t>> skinned_;                    // the meshes of each skin
};

}  // namespace rigbake
