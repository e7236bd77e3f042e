#pragma once

#include "formats/base/diagnostics.h"
#include "formats/base/value.h"
#include "formats/scene/rotation_codes.h"
#include "formats/scene/source.h"

namespace rigbake {

struct GlbOptions {
    /// Use KHR_mesh_quantization and EXT_meshopt_compression. Normals and tangents turn by up to a degree; everything
    /// else is stored exactly, and in few bytes only if it has been rounded.
    bool compact = false;
    RotationCodes rotations;         ///< Empty, or an element for each clip.
    std::vector<Value> clip_extras;  ///< Likewise: objects, or null.
};

/// A self-contained GLB of a canonical scene whose weights have been repaired, and of `physics`, which names the
/// scene's nodes. Nodes keep their indices; those that glTF's rules call for are added after them. What glTF cannot
/// hold gets a warning. Nothing is returned, after an error, if the file would pass 4 GiB.
std::optional<Bytes> write_glb(const Scene& scene, const SourcePhysics& physics, std::string_view generator,
                               Diagnostics& diagnostics, const GlbOptions& options = {});

}  // namespace rigbake
