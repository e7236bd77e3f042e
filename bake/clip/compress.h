#pragma once

#include <span>

#include "bake/clip/settings.h"
#include "bake/context.h"
#include "formats/rbk/clip.h"
#include "formats/scene/scene.h"

namespace rigbake {

/// `settings` has an element for each clip.
BakedClips compress_clips(const Scene& rig, std::span<const CodecSettings> settings, const Context& context,
                          Diagnostics& diagnostics);

}  // namespace rigbake
