#pragma once

#include "formats/base/diagnostics.h"
#include "formats/scene/source.h"

namespace rigbake {

/// A self-contained GLB of a canonical scene whose weights have been repaired, and of `physics`, which names the
/// scene's nodes. Nodes keep their indices; those that glTF's rules call for are added after them. What glTF cannot
/// hold gets a warning. Nothing is returned, after an error, if the file would pass 4 GiB.
std::optional<Bytes> write_glb(const Scene& scene, const SourcePhysics& physics, std::string_view generator,
                               Diagnostics& diagnostics);

}  // namespace rigbake
