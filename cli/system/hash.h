#pragma once

#include <string>

#include "formats/base/bytes.h"

namespace rigbake {

/// The 128-bit XXH3 of `bytes`, as 32 hexadecimal digits.
std::string content_hash(ByteSpan bytes);

}  // namespace rigbake
