// Decides which node of the source drives each joint of the target.
#pragma once

#include "bake/motion/retarget/poser.h"

namespace rigbake::retarget {

/// By roles. Joints that have none, such as a jaw or a tail, are paired by `node_of_joint`. The axes are left empty.
Linkage link_humanoids(const Body& target, const Body& source, std::span<const uint32_t> node_of_joint);

/// By `node_of_joint` alone: each joint turns from its reference pose as its node does.
Linkage link_creatures(const RestScene& target, const RestScene& source, std::span<const uint32_t> node_of_joint,
                       bool same_bone_axes);

}  // namespace rigbake::retarget
