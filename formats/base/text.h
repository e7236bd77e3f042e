// Text as people save it, and as they read it.
#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "formats/base/bytes.h"

namespace rigbake {

/// Of UTF-8 or UTF-16.
bool has_byte_order_mark(ByteSpan bytes);
/// The UTF-8 of a text file: drops a byte order mark, converts UTF-16, and reads stray bytes as Windows-1252.
std::string decode_text(ByteSpan bytes);
/// Valid UTF-8 without NULs: bytes that are not part of a valid sequence are read as Windows-1252.
std::string valid_utf8(std::string_view text);

std::string lower_case(std::string_view text);
/// The same for every letter case, width and Unicode normal form of `text`.
std::string folded(std::string_view text);
bool equal_ignoring_case(std::string_view a, std::string_view b);
std::string_view trimmed(std::string_view text);
/// The file's name without its folder or extension.
std::string file_stem(std::string_view path);

/// The whole of `text` as a finite decimal number; a leading '+' is allowed.
std::optional<double> parse_number(std::string_view text);
/// "0.1mm", "2 cm", "1m" or bare metres, in metres.
std::optional<double> parse_length(std::string_view text);

/// "0.097 mm", "14.3 mm", "1.43 m".
std::string format_length(double metres);
/// "812 B", "12.4 kB", "3.10 MB".
std::string format_bytes(uint64_t bytes);
/// "1 joint", "3 joints"; `many` replaces the added "s".
std::string counted(uint64_t count, std::string_view one, std::string_view many = {});
/// "'a', 'b', 'c' and 4 more".
std::string quoted_list(std::span<const std::string> names, size_t most = 5);
/// The cure for a name that is not among `known`: "did you mean 'x'?" if one is near, or else a list to choose from.
std::string suggestion(std::string_view name, std::span<const std::string> known);

/// `name`, or the first of "name_2", "name_3"... that is not in `taken`; the result is added to `taken`.
std::string claim_name(const std::string& name, std::set<std::string>& taken);
/// Whether `text` matches `pattern`, in which '*' is any run of characters and '?' is any one byte.
bool matches_wildcard(std::string_view pattern, std::string_view text);

}  // namespace rigbake
