// Moves everything of one canonical scene into another.
#pragma once

#include "formats/base/diagnostics.h"
#include "formats/scene/source.h"

namespace rigbake {

/// Where a part meets the rig. The lists go by the part's nodes.
struct Graft {
    std::vector<uint32_t> partner;  ///< The rig's joint that stands for the node, or kNone if it is to be added.
    std::vector<Affine> partner_from_node;  ///< For a node that has one.
    uint32_t root_parent = kNone;           ///< What the added roots hang from.
};

/// Adds the part's own nodes, with its morphs, skins, meshes and materials. Its own tracks join the rig's clips of the
/// same names. Says what is left out or renamed. The rig is canonical again afterwards, so its joints are renumbered.
void graft_part(Scene& rig, Source part, Graft graft, Diagnostics& diagnostics);

}  // namespace rigbake
