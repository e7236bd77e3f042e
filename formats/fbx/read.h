#pragma once

#include "formats/base/file_source.h"
#include "formats/scene/scene.h"

namespace rigbake {

namespace fbx {
struct Budget;
}

/// Reads a binary or ASCII FBX 7 file, as docs/fbx.md describes. The scene keeps the file's units and axes; parents
/// come before children (but for helper joints, which come last), names may repeat, and weights are as authored.
/// Returns nothing only with an error.
std::optional<Scene> read_fbx(const Input& input, Diagnostics& diagnostics);
/// The same under other limits than the stated ones.
std::optional<Scene> read_fbx_within(fbx::Budget& budget, const Input& input, Diagnostics& diagnostics);

}  // namespace rigbake
