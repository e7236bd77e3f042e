#include "formats/bvh/scanner.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/base/codes/bvh.h"
#include "formats/base/codes/input.h"
#include "formats/base/text.h"

namespace rigbake::bvh {
namespace {

constexpr std::string_view kNoBreakSpace = "\xC2\xA0";

bool is_line_break(char c) { return c == '\n' || c == '\r'; }
// Control characters count, since DOS programs end a file with Ctrl-Z.
bool is_blank(char c) { return static_cast<uint8_t>(c) <= ' '; }
bool is_punctuation(char c) { return c == '{' || c == '}' || c == ':'; }

std::string excerpt(std::string_view word) { return valid_utf8(word.substr(0, 40)); }

}  // namespace

bool Scanner::at_line_end() {
    while (!rest_.empty() && !is_line_break(rest_[0])) {
        if (is_blank(rest_[0])) {
            rest_.remove_prefix(1);
        } else if (rest_.starts_with(kNoBreakSpace)) {
            rest_.remove_prefix(kNoBreakSpace.size());
        } else if (rest_[0] == '#' || rest_.starts_with("//")) {
            rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
        } else {
            return false;
        }
    }
    return true;
}

std::string_view Scanner::word() {
    uint32_t breaks = 0;
    for (; at_line_end(); ++breaks) {
        if (rest_.empty()) return {};
        rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
    }
    line_ += breaks;
    size_t size = 1;
    while (!is_punctuation(rest_[0]) && size < rest_.size() && !is_blank(rest_[size]) && !is_punctuation(rest_[size]) &&
           !rest_.substr(size).starts_with(kNoBreakSpace)) {
        ++size;
    }
    const std::string_view found = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return found;
}

bool Scanner::accept(std::string_view keyword) { return equal_ignoring_case(peek(), keyword) && !word().empty(); }

bool Scanner::expect(std::string_view keyword) {
    return accept(keyword) || unexpected(word(), fmt::format("'{}'", keyword));
}

std::string_view Scanner::name() {
    size_t size = 0;
    for (; size < rest_.size() && !is_line_break(rest_[size]); ++size) {
        // A brace with more of the name straight after it, as in "Arm{1}", opens nothing.
        const std::string_view after = rest_.substr(size + 1, 6);
        if (rest_[size] == '{' && (after.empty() || is_blank(after[0]) || equal_ignoring_case(after, "offset"))) break;
    }
    const std::string_view found = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return trimmed(found);
}

std::optional<double> Scanner::to_number(std::string_view written) {
    if (const auto number = parse_number(written)) return number;
    const size_t comma = written.find(',');
    if (comma == std::string_view::npos) return std::nullopt;
    if (comma + 1 == written.size()) return parse_number(written.substr(0, comma));  // "1.5, 2.5"
    const auto number = parse_number(std::string(written).replace(comma, 1, "."));
    if (number && !warned_of_commas_) {
        warned_of_commas_ = true;
        diagnostics_->warn(codes::kDecimalComma, here(),
                           fmt::format("commas, as in '{}', are read as decimal points; export with English number "
                                       "settings",
                                       excerpt(written)));
    }
    return number;
}

bool Scanner::bad_number(std::string_view written, std::string place) const {
    const std::string lower = lower_case(excerpt(written));
    for (const std::string_view spelling : {"nan", "inf", "#ind"}) {
        if (lower.find(spelling) == std::string::npos) continue;
        return diagnostics_->error(codes::kNotFinite, here(std::move(place)),
                                   fmt::format("'{}' is not a number; set the value again", excerpt(written)));
    }
    return unexpected(written, "a number", std::move(place));
}

bool Scanner::unexpected(std::string_view found, std::string_view wanted, std::string place) const {
    if (found.empty()) {
        return diagnostics_->error(codes::kTruncated, here(std::move(place)),
                                   fmt::format("the file is truncated: it ends before {}; copy it again", wanted));
    }
    return diagnostics_->error(
        codes::kMalformed, here(std::move(place)),
        fmt::format("expected {}, not '{}'; correct the line or export it again", wanted, excerpt(found)));
}

}  // namespace rigbake::bvh
