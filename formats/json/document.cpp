#include "formats/json/document.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <utility>

#include "formats/base/codes/input.h"
#include "formats/base/limits.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

// Hands the parser its characters and counts the lines that it has passed, which the library does not tell.
struct LineCountingIterator {
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = const char&;

    const char* at;
    uint32_t* lines;  ///< The line of the next character, then that of the last one that was not blank.

    reference operator*() const { return *at; }
    LineCountingIterator& operator++() {
        if (*at == '\n' || (*at == '\r' && at[1] != '\n')) ++lines[0];
        if (static_cast<uint8_t>(*at) > ' ') lines[1] = lines[0];
        ++at;
        return *this;
    }
    bool operator==(const LineCountingIterator& other) const { return at == other.at; }
};

// The parser's event interface.
struct TreeBuilder {
    const std::string& file;
    Diagnostics& diagnostics;
    RepeatedKey repeated;
    uint32_t lines[2] = {1, 1};
    Value root;
    std::vector<Value*> open;
    std::string pending_key;

    Value& place(Value value) {
        value.set_line(lines[1]);
        if (open.empty()) return root = std::move(value);
        return open.back()->is_array() ? open.back()->push(std::move(value))
                                       : open.back()->append(std::move(pending_key), std::move(value));
    }

    bool enter(Value container) {
        open.push_back(&place(std::move(container)));
        return open.size() <= limits::kNesting ||
               diagnostics.error(codes::kOverLimit, {file, "", lines[1]},
                                 fmt::format("nested more than {} deep; flatten it", limits::kNesting));
    }

    bool null() { return place({}), true; }
    bool boolean(bool truth) { return place(truth), true; }
    bool number_integer(int64_t number) { return place(number), true; }
    bool number_unsigned(uint64_t number) { return place(number), true; }
    bool number_float(double number, const std::string& /*text*/) { return place(number), true; }
    bool string(std::string& text) { return place(valid_utf8(text)), true; }
    static bool binary(nlohmann::json::binary_t& /*bytes*/) { return false; }
    bool key(std::string& text) { return pending_key = valid_utf8(text), true; }
    bool start_array(size_t /*size*/) { return enter(Value::array()); }
    bool start_object(size_t /*size*/) { return enter(Value::object()); }
    bool end_array() { return open.pop_back(), true; }

    bool end_object() {
        std::map<std::string_view, const Value*> latest;
        for (const Member& member : open.back()->members()) {
            const Value* earlier = std::exchange(latest[member.key], &member.value);
            if (!earlier) continue;
            const Location where{file, "", member.value.line()};
            if (repeated == RepeatedKey::kRefuse) {
                return diagnostics.error(codes::kMalformed, where,
                                         fmt::format("the key '{}' appears twice; delete one", member.key));
            }
            diagnostics.add(
                {*earlier == member.value ? Severity::kNote : Severity::kWarning, codes::kMalformed, where,
                 fmt::format("the key '{}' appears twice, and the later one holds; delete one", member.key)});
        }
        if (latest.size() < open.back()->members().size()) {
            Value distinct = Value::object();
            distinct.set_line(open.back()->line());
            for (const Member& member : open.back()->members()) {
                if (latest[member.key] == &member.value) distinct.append(member.key, member.value);
            }
            *open.back() = std::move(distinct);
        }
        return end_array();
    }

    bool parse_error(size_t /*position*/, const std::string& /*token*/, const nlohmann::json::exception& error) {
        std::string_view reason = error.what();
        const size_t dash = reason.find(" - ");
        reason.remove_prefix(dash == std::string_view::npos ? reason.find(' ') + 1 : dash + 3);
        const bool cut_off = reason.find("unexpected end of input") != std::string_view::npos;
        const bool bad_escape = reason.starts_with("invalid string: forbidden character after backslash") ||
                                reason.starts_with(R"(invalid string: '\u')");
        return diagnostics.error(cut_off ? codes::kTruncated : codes::kMalformed, {file, "", lines[1]},
                                 cut_off ? "the JSON is truncated or empty; close its brackets, or copy the file again"
                                         : fmt::format("not valid JSON ({}); {}", valid_utf8(reason.substr(0, 120)),
                                                       bad_escape ? "write / in paths, or double each backslash"
                                                                  : "check the commas, quotes and brackets here"));
    }
};

nlohmann::ordered_json to_library(const Value& value) {
    nlohmann::ordered_json result;
    if (value.is_bool()) return value.truth();
    if (value.is_text()) return value.text();
    if (value.is_number()) {
        const double number = value.number();
        if (std::abs(number) < 0x1p53 && number == std::floor(number)) return static_cast<int64_t>(number);
        return number;
    }
    if (value.is_array()) result = nlohmann::ordered_json::array();
    if (value.is_object()) result = nlohmann::ordered_json::object();
    for (const Value& item : value.items()) result.push_back(to_library(item));
    for (const Member& member : value.members()) {
        // Appended directly: the library's own insertion searches every earlier key.
        result.get_ref<nlohmann::ordered_json::object_t&>().emplace_back(member.key, to_library(member.value));
    }
    return result;
}

}  // namespace

std::optional<Value> parse_json(ByteSpan bytes, const std::string& file, Diagnostics& diagnostics,
                                RepeatedKey repeated) {
    const std::string text = decode_text(bytes);
    TreeBuilder builder{file, diagnostics, repeated};
    const LineCountingIterator first{text.data(), builder.lines}, last{text.data() + text.size(), builder.lines};
    if (!nlohmann::json::sax_parse(first, last, &builder, nlohmann::json::input_format_t::json, true, true)) {
        return std::nullopt;
    }
    return std::move(builder.root);
}

std::string print_json(const Value& value, int indent) {
    return to_library(value).dump(indent > 0 ? indent : -1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace rigbake
