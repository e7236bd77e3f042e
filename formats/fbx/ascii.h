// The ASCII form of FBX.
#pragma once

#include <optional>

#include "formats/fbx/tree.h"

namespace rigbake::fbx {

void parse_ascii(std::string_view text, Tree& tree);

/// Takes the next number from the front of an array's text, or nothing at its end. `owner` is for messages.
std::optional<Datum> take_array_number(std::string_view& text, const Record& owner);

/// Replaces the entities that stand for quotes and line breaks.
std::string unescaped(std::string_view text);

}  // namespace rigbake::fbx
