#include "formats/json/paths.h"

namespace rigbake {

bool is_paths_document(const Value&) { return false; }

std::optional<Source> read_paths(const Value&, const std::string&, Diagnostics&) { return std::nullopt; }

}  // namespace rigbake
