// Base64, as in RFC 4648.
#pragma once

#include <optional>
#include <string>

#include "formats/base/bytes.h"

namespace rigbake {

std::string to_base64(ByteSpan bytes);
/// Takes the standard and the URL-safe alphabet, blanks, and padded pieces one after another. Nothing for other text.
std::optional<Bytes> from_base64(std::string_view text);

}  // namespace rigbake
