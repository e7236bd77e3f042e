// What exporters do to clips: made-up names, prefixes, and takes with nothing in them.
#pragma once

#include <span>

#include "formats/base/diagnostics.h"
#include "formats/scene/scene.h"

namespace rigbake {

/// "Armature|Idle" becomes "Idle", a made-up name becomes the file's, and the one clip of "hero@Jump.fbx" is "Jump".
/// Clips that would come to share a name keep their prefixes.
void tidy_clip_names(Scene& scene);

/// The last clips of `rig` have just been made from those of `later`: hands on which are empty, and their tidy names.
/// A file with nothing but empty takes was given for its pose, so those count as clips.
void mark_merged_takes(Scene& rig, const Scene& later);

/// Removes the empty takes, but for those that a setting names: one that skips clips (`skipped`), or any other
/// (`asked_for`). A clip that thereby loses its suffix keeps that name as its former one.
void drop_empty_takes(Scene& rig, std::span<const std::string> asked_for, std::span<const std::string> skipped,
                      Diagnostics& diagnostics);

}  // namespace rigbake
