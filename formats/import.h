#pragma once

#include <optional>

#include "formats/base/file_source.h"
#include "formats/scene/source.h"

namespace rigbake {

enum class Format : uint8_t { kUnknown, kGltf, kFbx, kBvh, kSvg, kJson, kRbk };

/// By content; the file's name plays no part. `kJson` is any JSON that is not glTF: paths, or a recipe.
Format recognise(ByteSpan bytes);

/// Reads a source file of any format, and checks the scene in it.
std::optional<Source> import_file(const Input& input, Diagnostics& diagnostics);

}  // namespace rigbake
