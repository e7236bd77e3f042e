// Moves a clip from one skeleton to another that shares its joints.
#pragma once

#include "formats/base/diagnostics.h"
#include "formats/scene/scene.h"

namespace rigbake {

/// Pairs the rig's joints and morphs with those of a later input. `kNone` marks one without a partner.
struct RigMatch {
    std::vector<uint32_t> node_of_joint, joint_of_node, morph_of_later;
    /// How much longer the rig's joint axes are in the world. One file may hold centimetres under a scaled root and
    /// the other metres; the rig's inverse binds expect the rig's way.
    double scale = 1;
};

/// Whether a bound joint's parent is not the partner of its partner's parent.
bool is_reparented(const Scene& rig, const Scene& later, const RigMatch& binding, uint32_t joint);
/// Whether nothing above a bound joint is bound, in either scene.
bool is_top_in_both(const Scene& rig, const Scene& later, const RigMatch& binding, uint32_t joint);

/// Names the nodes in `left_out`, the morphs without a partner, and the later input's meshes.
void note_left_out(const Scene& rig, const Scene& later, const RigMatch& names, std::vector<std::string> left_out,
                   Diagnostics& diagnostics);

/// `clip` of `later`, for the rig. A bound joint without a track gets the later file's rest transform.
Clip rebind_clip(const Scene& rig, const Scene& later, const RigMatch& binding, const Clip& clip);

}  // namespace rigbake
