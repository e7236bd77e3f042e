// Rounds a scene as far as the tolerances allow, on to numbers that a compressed glTF stores exactly and in few bytes.
#pragma once

#include <span>

#include "bake/clip/settings.h"
#include "bake/context.h"
#include "bake/mesh/settings.h"
#include "formats/scene/rotation_codes.h"
#include "formats/scene/scene.h"

namespace rigbake {

/// Rounds every key, and measures the result against the clip as it was. `settings` has an element for each clip.
/// The rig must be canonical, and still have the meshes that bound the error.
RotationCodes compact_clips(Scene& rig, std::span<const CodecSettings> settings, const Context& context,
                            Diagnostics& diagnostics);

/// Limits the influences, which must have been repaired, and rounds every attribute but normals and tangents. Then it
/// welds equal vertices, and puts them in the order that compresses best.
void compact_meshes(Scene& rig, const MeshSettings& settings, const Context& context, Diagnostics& diagnostics);

}  // namespace rigbake
