#include "cli/system/terminal.h"

#include <fmt/format.h>

#include "formats/base/text.h"

namespace rigbake {

std::string terminal_safe(std::string_view text) {
    const std::string valid = valid_utf8(text);
    std::string safe;
    for (size_t at = 0; at < valid.size(); ++at) {
        const auto byte = [&](size_t ahead) -> unsigned { return static_cast<uint8_t>(valid[at + ahead]); };
        const unsigned punctuation = byte(0) == 0xE2 ? 0x2000 | (byte(1) & 0x3F) << 6 | (byte(2) & 0x3F) : 0;
        if (byte(0) < 0x20 || byte(0) == 0x7F) {
            safe += fmt::format("\\x{:02x}", byte(0));
        } else if (byte(0) == 0xC2 && byte(1) < 0xA0) {
            safe += fmt::format("\\u{:04x}", byte(1));
            at += 1;
        } else if ((punctuation >= 0x2028 && punctuation <= 0x202E) ||
                   (punctuation >= 0x2066 && punctuation <= 0x2069)) {
            safe += fmt::format("\\u{:04x}", punctuation);
            at += 2;
        } else {
            safe += valid[at];
        }
    }
    return safe;
}

std::string format_diagnostic(const Diagnostic& diagnostic) {
    const Location& where = diagnostic.where;
    std::string line = where.file.empty() ? "rigbake" : where.file;
    if (where.line > 0) line += fmt::format(":{}", where.line);
    line = fmt::format("{}: {}: ", terminal_safe(line), severity_name(diagnostic.severity));
    if (!where.place.empty()) line += terminal_safe(where.place) + ": ";
    line += terminal_safe(diagnostic.message);
    if (diagnostic.count > 1) line += fmt::format(" (and {} more like it)", diagnostic.count - 1);
    return fmt::format("{} [{}]", line, diagnostic.code.name);
}

}  // namespace rigbake
