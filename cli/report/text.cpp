#include "cli/report/text.h"

#include <fmt/core.h>

#include <algorithm>

#include "formats/base/text.h"

namespace rigbake {
namespace {

// Terminal cells: two for East Asian scripts and emoji, and none for continuation bytes and combining accents.
size_t display_width(std::string_view text) {
    size_t width = 0;
    for (const char letter : text) {
        const auto byte = static_cast<uint8_t>(letter);
        const bool wide = (byte >= 0xE3 && byte <= 0xED) || byte == 0xF0;
        width += (byte & 0xC0) == 0x80 || byte == 0xCC ? 0 : wide ? 2 : 1;
    }
    return width;
}

std::string heading_text(const std::string& column) { return column.substr(column.starts_with('>') ? 1 : 0); }

std::vector<std::vector<std::string>> heading_and_rows(const Table& table) {
    std::vector<std::vector<std::string>> rows(1);
    for (const std::string& column : table.columns) rows[0].push_back(heading_text(column));
    rows.insert(rows.end(), table.rows.begin(), table.rows.end());
    return rows;
}

std::string format_grid(const Table& table) {
    std::vector<std::vector<std::string>> rows = heading_and_rows(table);
    std::vector<size_t> widths(table.columns.size());
    for (std::vector<std::string>& row : rows) {
        row.resize(widths.size());
        for (size_t i = 0; i < row.size(); ++i) {
            row[i] = terminal_safe(row[i]);
            widths[i] = std::max(widths[i], display_width(row[i]));
        }
    }
    std::string text;
    for (const std::vector<std::string>& row : rows) {
        for (size_t i = 0; i < row.size(); ++i) {
            const std::string padding(widths[i] - display_width(row[i]), ' ');
            text += "  " + (table.columns[i].starts_with('>') ? padding + row[i] : row[i] + padding);
        }
        text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    return text;
}

}  // namespace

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

std::string format_diagnostic(const Diagnostic& diagnostic, bool colour) {
    constexpr std::string_view kColours[] = {"\x1B[1;36m", "\x1B[1;33m", "\x1B[1;31m"};
    const Location& where = diagnostic.where;
    std::string line = where.file.empty() ? "rigbake" : terminal_safe(where.file);
    if (where.line > 0) line += fmt::format(":{}", where.line);
    line += fmt::format(": {}{}:{} ", colour ? kColours[static_cast<size_t>(diagnostic.severity)] : "",
                        severity_name(diagnostic.severity), colour ? "\x1B[0m" : "");
    if (!where.place.empty()) line += terminal_safe(where.place) + ": ";
    line += terminal_safe(diagnostic.message);
    if (diagnostic.count > 1) line += fmt::format(" (and {} more like it)", diagnostic.count - 1);
    return fmt::format("{} [{}]", line, diagnostic.code.name);
}

std::string format_tables(std::span<const Table> tables) {
    std::string text;
    bool after_grid = false;
    for (const Table& table : tables) {
        const bool is_grid = !table.columns.empty();
        if (!text.empty() && (is_grid || after_grid)) text += '\n';
        if (!table.title.empty()) text += terminal_safe(table.title) + '\n';
        if (is_grid) text += format_grid(table);
        after_grid = is_grid;
    }
    return text;
}

std::string format_csv(const Table& table) {
    std::string text;
    for (const std::vector<std::string>& row : heading_and_rows(table)) {
        for (size_t i = 0; i < row.size(); ++i) {
            std::string cell = terminal_safe(row[i]);
            // A spreadsheet would run a name that starts like a formula.
            if (cell.find_first_of("=+-@") == 0 && !parse_number(cell)) cell.insert(0, "'");
            if (cell.find_first_of(",\"") != std::string::npos) {
                for (size_t at = 0; (at = cell.find('"', at)) != std::string::npos; at += 2) cell.insert(at, "\"");
                cell = fmt::format("\"{}\"", cell);
            }
            text += (i > 0 ? "," : "") + cell;
        }
        text += '\n';
    }
    return text;
}

}  // namespace rigbake
