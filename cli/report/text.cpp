#include "cli/report/text.h"

#include <fmt/format.h>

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
