// Whether a later input was made for the rig's skeleton, judged by the joints whose names pair.
#pragma once

#include "bake/rig/humanoid.h"

namespace rigbake::retarget {

/// How a joint's own tracks change, in any clip of its scene.
struct Stirs {
    bool slides = false, turns = false, grows = false;
};
std::vector<Stirs> find_stirs(const Scene& scene);

/// The nearest ancestor that has a partner, or kNone.
uint32_t paired_above(const Scene& rig, std::span<const uint32_t> node_of_joint, uint32_t joint);
/// The paired joints that end a bone of the body, which the root's way to the hips is not.
std::vector<uint32_t> paired_bones(const RestScene& rig, std::span<const uint32_t> node_of_joint);

/// No pose changes where a joint lies in its parent's space, so that is what is compared.
struct Likeness {
    bool compared = false;  ///< There were bones to judge by.
    bool same_lengths = true, same_axes = true;
};
/// For each joint, the box round its translations: at rest, and at every key.
std::vector<Box> seen_offsets(const Scene& scene);
Likeness compare_bones(const RestScene& rig, std::span<const Box> our_offsets, const RestScene& later,
                       std::span<const uint32_t> node_of_joint);

/// Whether names pair all the joints of the limbs, and the thighs are rolled alike.
/// Bones that differ only in their roll have the same offsets.
bool same_humanoid(const RestScene& rig, const Humanoid& ours, const RestScene& later, const Humanoid& theirs,
                   std::span<const uint32_t> node_of_joint);

}  // namespace rigbake::retarget
