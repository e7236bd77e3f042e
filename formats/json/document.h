#pragma once

#include <optional>
#include <string>

#include "formats/base/bytes.h"
#include "formats/base/diagnostics.h"
#include "formats/base/value.h"

namespace rigbake {

enum class RepeatedKey : uint8_t { kRefuse, kLaterWins };

/// Parses JSON as people save it: any byte order mark or line ending, and comments. Each value knows its line.
/// Bad syntax and nesting past the limit are errors.
std::optional<Value> parse_json(ByteSpan bytes, const std::string& file, Diagnostics& diagnostics,
                                RepeatedKey repeated = RepeatedKey::kRefuse);

/// Numbers read back exactly, whole ones have no fraction, and those that are not finite are null.
/// `indent` 0 gives one line.
std::string print_json(const Value& value, int indent = 0);

}  // namespace rigbake
