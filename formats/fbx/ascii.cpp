#include "formats/fbx/ascii.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "formats/base/codes/input.h"
#include "formats/base/text.h"

namespace rigbake::fbx {
namespace {

bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' '; }
bool ends_word(char c) { return is_blank(c) || c == ',' || c == ':' || c == '{' || c == '}' || c == '"' || c == ';'; }

// Skips blanks and comments, and returns the number of lines passed.
uint32_t skip_blanks(std::string_view& text) {
    uint32_t lines = 0;
    while (!text.empty()) {
        if (text[0] == ';') {
            text.remove_prefix(std::find_if(text.begin(), text.end(), [](char c) { return c == '\n' || c == '\r'; }) -
                               text.begin());
        } else if (is_blank(text[0])) {
            lines += text[0] == '\n';
            text.remove_prefix(1);
        } else {
            break;
        }
    }
    return lines;
}

std::string_view take_word(std::string_view& text) {
    size_t size = 0;
    while (size < text.size() && !ends_word(text[size])) ++size;
    const std::string_view word = text.substr(0, size);
    text.remove_prefix(size);
    return word;
}

std::optional<Datum> number_in(std::string_view word) {
    if (word.starts_with('+')) word.remove_prefix(1);
    const char* end = word.data() + word.size();
    int64_t integer = 0;
    if (const auto [stop, error] = std::from_chars(word.data(), end, integer); stop == end && error == std::errc()) {
        return Datum::of_integer(integer);
    }
    double real = 0;
    const auto [stop, error] = std::from_chars(word.data(), end, real);
    if (error == std::errc::invalid_argument) return std::nullopt;
    // Microsoft's C library prints 1.#INF and -1.#IND.
    if (stop != end) return *stop == '#' ? std::optional(Datum::of_real(NAN)) : std::nullopt;
    if (error == std::errc::result_out_of_range) {
        const size_t exponent = word.find_last_of('-');
        real = exponent != std::string_view::npos && exponent > 0 ? 0 : HUGE_VAL;
    }
    return Datum::of_real(real);
}

// From the opening comment, "; FBX 7.4.0 project file"; 0 if there is none.
int64_t commented_version(std::string_view text) {
    constexpr std::string_view kOpening = "; FBX ";
    if (!text.starts_with(kOpening) || text.size() < kOpening.size() + 3) return 0;
    const std::string_view digits = text.substr(kOpening.size(), 3);
    const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
    if (!is_digit(digits[0]) || digits[1] != '.' || !is_digit(digits[2])) return 0;
    return (digits[0] - '0') * 1000 + (digits[2] - '0') * 100;
}

class AsciiParser {
public:
    AsciiParser(std::string_view text, Tree& tree) : rest_(text), tree_(tree) {}

    void parse() {
        const uint32_t root = tree_.open("", 0, 0);
        while (peek() != 0) parse_record(1);
        tree_.close(root);
    }

private:
    // The next character that means something, or 0 at the end.
    char peek() {
        line_ += skip_blanks(rest_);
        return rest_.empty() ? '\0' : rest_[0];
    }

    bool accept(char c) {
        if (peek() != c) return false;
        rest_.remove_prefix(1);
        return true;
    }

    [[noreturn]] void expected(std::string_view what) const {
        if (rest_.empty()) {
            fail(codes::kTruncated, "", fmt::format("the file ends before {}; copy or export it again", what), line_);
        }
        fail(codes::kMalformed, "", fmt::format("expected {}; export the file again", what), line_);
    }

    void parse_record(uint32_t depth) {
        const uint32_t line = line_;
        const std::string_view name = take_word(rest_);
        if (name.empty() || !accept(':')) expected("a record's name and colon");
        const uint32_t entry = tree_.open(name, line, depth);
        if (peek() == 0) expected("a record's contents");
        // Embedded content starts with a comma.
        accept(',');
        while (parse_value() && accept(',')) {
        }
        if (accept('{')) {
            while (!accept('}')) {
                if (rest_.empty()) expected("a closing brace");
                parse_record(depth + 1);
            }
        }
        tree_.close(entry);
    }

    // Returns false, having taken nothing, if what follows is not a value.
    bool parse_value() {
        if (accept('"')) {
            const std::string_view text = take_until('"', "a closing quote");
            tree_.add(Datum::of_bytes(Datum::Kind::kText, text));
            return true;
        }
        if (accept('*')) {
            parse_array();
            return true;
        }
        std::string_view after = rest_;
        const std::string_view word = take_word(after);
        if (word.empty() || after.starts_with(':')) return false;
        rest_ = after;
        tree_.add(number_in(word).value_or(Datum::of_bytes(Datum::Kind::kText, word)));
        return true;
    }

    // The stated length is not needed, and so is never trusted.
    void parse_array() {
        take_word(rest_);
        if (!accept('{')) expected("an array's opening brace");
        if (accept('a') && !accept(':')) expected("'a:' before an array's numbers");
        tree_.add(Datum::of_bytes(Datum::Kind::kTextArray, take_until('}', "an array's closing brace")));
    }

    std::string_view take_until(char closer, std::string_view what) {
        const std::string_view taken = rest_.substr(0, rest_.find(closer));
        rest_.remove_prefix(taken.size());
        if (rest_.empty()) expected(what);
        rest_.remove_prefix(1);
        line_ += static_cast<uint32_t>(std::count(taken.begin(), taken.end(), '\n'));
        return taken;
    }

    std::string_view rest_;
    Tree& tree_;
    uint32_t line_ = 1;
};

}  // namespace

void parse_ascii(std::string_view text, Tree& tree) {
    // An older file is refused before its syntax can be faulted.
    const int64_t commented = commented_version(text);
    if (commented != 0) require_version(commented);
    AsciiParser(text, tree).parse();
    tree.version = Record(tree, 0)["FBXHeaderExtension"]["FBXVersion"].integer(0, commented);
    if (tree.version == 0) fail(codes::kMalformed, "", "the file gives no FBX version; export it again");
    require_version(tree.version);
}

std::optional<Datum> take_array_number(std::string_view& text, const Record& owner) {
    skip_blanks(text);
    if (text.empty()) return std::nullopt;
    const std::optional<Datum> number = number_in(take_word(text));
    if (!number) {
        fail(codes::kMalformed, fmt::format("array '{}'", valid_utf8(owner.name())),
             "it holds something that is not a number; export the file again", owner.line());
    }
    skip_blanks(text);
    if (text.starts_with(',')) text.remove_prefix(1);
    return number;
}

std::string unescaped(std::string_view text) {
    constexpr std::pair<std::string_view, char> kEntities[] = {{"&quot;", '"'}, {"&cr;", '\r'}, {"&lf;", '\n'}};
    std::string plain;
    while (!text.empty()) {
        const auto* entity = std::find_if(std::begin(kEntities), std::end(kEntities),
                                          [&](const auto& known) { return text.starts_with(known.first); });
        const bool found = entity != std::end(kEntities);
        plain += found ? entity->second : text[0];
        text.remove_prefix(found ? entity->first.size() : 1);
    }
    return plain;
}

}  // namespace rigbake::fbx
