// What an exported scene needs so that other players show it as the runtime does.
#pragma once

#include <span>

#include "bake/motion/root_track.h"
#include "formats/base/value.h"
#include "rbk/core.h"

namespace rigbake {

/// The events, markers, loop flag and root motion of each clip of a baked file.
std::vector<BakedMotion> unbake_motions(const rbk_asset& asset);

/// Adds a joint above the roots among the first `joint_count` nodes, which each clip moves by its root motion. It is
/// the last node, so the scene is no longer canonical.
void add_motion_joint(Scene& scene, size_t joint_count, const std::string& name, std::span<const BakedMotion> motions);

/// Players leave a joint where the last clip put it. So wherever any clip moves something, each other clip gets a track
/// that holds it at rest; and a track that only holds at rest what no clip moves is dropped, if `drop_idle`.
void keep_rest_tracks(Scene& scene, bool drop_idle, Diagnostics& diagnostics);

/// A clip's events, its markers and whether it loops, as JSON; null if it has none of them.
Value motion_extras(const BakedMotion& motion);

}  // namespace rigbake
