// Bytes to UTF-8. This is the only code that knows iconv.
#pragma once

#include <string>
#include <string_view>

namespace rigbake {

/// Whether iconv knows the name.
bool is_encoding(std::string_view name);
/// How many bytes at the start of `bytes` are UTF-8.
size_t utf8_length(std::string_view bytes);
/// Converts all of `bytes`. Each unit of `unit_bytes` that means nothing in `encoding` becomes U+FFFD.
std::string to_utf8(std::string_view bytes, std::string_view encoding, size_t unit_bytes = 1);
/// Keeps what is UTF-8, and reads each other byte as Windows-1252.
std::string mended_utf8(std::string_view bytes);

}  // namespace rigbake
