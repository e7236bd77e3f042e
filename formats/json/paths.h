#pragma once

#include "formats/base/diagnostics.h"
#include "formats/base/value.h"
#include "formats/scene/source.h"

namespace rigbake {

/// Whether a JSON document is a file of paths rather than a recipe.
bool is_paths_document(const Value& document);

/// Reports every path that is wrong. Gaps are left to the baker, which knows the tolerance.
std::optional<Source> read_paths(const Value& document, const std::string& file, Diagnostics& diagnostics);

}  // namespace rigbake
