#pragma once

#include <optional>
#include <string>

#include "formats/gltf/read/document.h"

namespace rigbake::gltf {

/// Checks the type, size and range of every property that the importer reads, indices included, and reports all that
/// are wrong. tinygltf checks none of this, and misreads or crashes on parts of some valid files, so the result is the
/// JSON that is safe to give it: the checked core, with whole numbers written as such, and without buffers, images,
/// extensions or extras. Every list keeps its length and order.
std::optional<std::string> check_schema(const Document& document, const std::string& file, Diagnostics& diagnostics);

}  // namespace rigbake::gltf
