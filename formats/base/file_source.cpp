#include "formats/base/file_source.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/base/codes/input.h"
#include "formats/base/encoding.h"
#include "formats/base/text.h"

namespace rigbake {

std::string Input::text(std::string_view stored, Diagnostics& diagnostics) const {
    const size_t valid = utf8_length(stored);
    if (valid == stored.size()) return std::string(stored);
    if (!encoding.empty()) {
        // Files spell paths and escapes as Windows does, where strict Shift-JIS has a yen sign for the backslash.
        const std::string name = lower_case(encoding);
        const bool japanese = name == "shift_jis" || name == "shift-jis" || name == "sjis";
        std::string result = to_utf8(stored, japanese ? "CP932" : name);
        if (result.find("\uFFFD") != std::string::npos) {
            diagnostics.warn(codes::kNotUtf8, {path},
                             fmt::format("some text is neither UTF-8 nor {}, and letters of it are lost; name the "
                                         "right encoding with --encoding",
                                         encoding));
        }
        return result;
    }
    constexpr size_t kShownBytes = 24;
    const size_t start = std::max(stored.find_last_of("\r\n\"", valid) + 1, valid - std::min(valid, kShownBytes));
    const std::string_view shown = stored.substr(start, 2 * kShownBytes);
    const std::string place = valid_utf8(trimmed(shown.substr(0, shown.find_first_of("\r\n\""))));
    diagnostics.note(codes::kNotUtf8, {path, fmt::format("'{}'", place)},
                     "is not UTF-8, and is read as windows-1252; if that looks wrong, name the encoding, as in "
                     "--encoding shift_jis");
    return mended_utf8(stored);
}

std::string Input::file_text(ByteSpan stored, Diagnostics& diagnostics) const {
    return has_byte_order_mark(stored) ? decode_text(stored) : text(as_text(stored), diagnostics);
}

}  // namespace rigbake
