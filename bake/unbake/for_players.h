// What an exported scene needs so that other players show it as the runtime does.
#pragma once

#include <span>

#include "formats/base/diagnostics.h"
#include "formats/base/value.h"
#include "formats/rbk/play.h"
#include "formats/scene/scene.h"
#include "rbk/core.h"

namespace rigbake {

/// The root motion, events, markers and flags of each clip of a baked file.
std::vector<BakedMotion> unbake_motions(const rbk_asset& asset);

/// Adds a joint above the roots among the first `joint_count` nodes, and moves it by each clip's root motion. It is the
/// last node, so the scene is no longer canonical.
void add_motion_joint(Scene& scene, size_t joint_count, const std::string& name, std::span<const BakedMotion> motions);

/// Many players leave a joint where the last clip put it. So whatever one clip moves, each other clip gets a track that
/// holds it at rest. With `drop_idle`, tracks that hold at rest what no clip moves are dropped.
void keep_rest_tracks(Scene& scene, bool drop_idle, Diagnostics& diagnostics);

/// A clip's events, its markers and whether it loops, as JSON; null if it has none of them.
Value motion_extras(const BakedMotion& motion);

}  // namespace rigbake
