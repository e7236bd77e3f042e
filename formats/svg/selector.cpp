#include "formats/svg/selector.h"

#include <algorithm>

#include "formats/base/text.h"
#include "formats/svg/scanner.h"

namespace rigbake::svg {
namespace {

constexpr std::string_view kCssBlanks = " \t\r\n\f";
// Matching recurses once for each.
constexpr size_t kMostCompounds = 32;

std::string_view local_name(pugi::xml_node node) {
    const std::string_view name = node.name();
    return name.substr(name.find(':') + 1);
}

bool has_word(std::string_view words, std::string_view word) {
    while (!words.empty()) {
        if (take_until(words, kCssBlanks) == word) return true;
    }
    return false;
}

pugi::xml_node element_above(pugi::xml_node node) {
    return node.parent().type() == pugi::node_element ? node.parent() : pugi::xml_node();
}

pugi::xml_node element_beside(pugi::xml_node node, bool before) {
    do {
        node = before ? node.previous_sibling() : node.next_sibling();
    } while (node && node.type() != pugi::node_element);
    return node;
}

}  // namespace

std::optional<Selector::Test> Selector::take_test(std::string_view& rest) {
    Test test{std::string_view("#.:[").find(rest[0]) == std::string_view::npos ? 't' : rest[0]};
    if (test.kind != 't') rest.remove_prefix(1);
    if (test.kind != '[') {
        test.name = rest.substr(0, rest.find_first_of("#.:[>+~ \t\r\n\f"));
        rest.remove_prefix(test.name.size());
        const bool known = test.kind != ':' || has_word("root first-child last-child", test.name);
        return known && !test.name.empty() && test.name.find_first_of("\\()") == std::string_view::npos
                   ? std::optional(test)
                   : std::nullopt;
    }
    std::string_view inside = take_until(rest, "]");
    if (inside.find('=') != std::string_view::npos) test.comparison = '=';
    test.name = trimmed(take_until(inside, "="));
    if (test.name.empty() || test.name.ends_with('|')) return std::nullopt;
    if (std::string_view("~^$*").find(test.name.back()) != std::string_view::npos) {
        test.comparison = test.name.back();
        test.name.remove_suffix(1);
    }
    test.value = trimmed(inside);
    if (test.value.size() >= 2 && (test.value[0] == '"' || test.value[0] == '\'')) {
        test.value = test.value.substr(1, test.value.size() - 2);
    }
    return test;
}

std::optional<Selector> Selector::parse(std::string_view text) {
    Selector selector;
    char combinator = ' ';
    for (text = trimmed(text); !text.empty();) {
        const bool is_blank = kCssBlanks.find(text[0]) != std::string_view::npos;
        if (is_blank || text[0] == '>' || text[0] == '+' || text[0] == '~') {
            combinator = !is_blank ? text[0] : combinator == 0 ? ' ' : combinator;
            text.remove_prefix(1);
            continue;
        }
        if (combinator != 0) selector.parts_.push_back({combinator});
        combinator = 0;
        const std::optional<Test> test = take_test(text);
        if (!test) return std::nullopt;
        if (test->kind != 't' || test->name != "*") selector.parts_.back().tests.push_back(*test);
    }
    return combinator == 0 && selector.parts_.size() <= kMostCompounds ? std::optional(selector) : std::nullopt;
}

std::vector<std::string> Selector::keys_of(pugi::xml_node node) {
    std::vector<std::string> keys{"", std::string(local_name(node)), std::string("#") + node.attribute("id").value()};
    for (std::string_view classes = node.attribute("class").value(); !classes.empty();) {
        keys.push_back(std::string(".").append(take_until(classes, kCssBlanks)));
    }
    return keys;
}

std::string Selector::key() const {
    for (const char kind : {'#', '.', 't'}) {
        const auto test = std::ranges::find(parts_.back().tests, kind, &Test::kind);
        if (test != parts_.back().tests.end()) return std::string(kind != 't', kind).append(test->name);
    }
    return {};
}

std::array<size_t, 3> Selector::specificity() const {
    std::array<size_t, 3> counts{};
    for (const Compound& part : parts_) {
        for (const Test& test : part.tests) ++counts[test.kind == '#' ? 0 : test.kind == 't' ? 2 : 1];
    }
    return counts;
}

bool Selector::Test::holds(pugi::xml_node node) const {
    if (kind == 't') return local_name(node) == name;
    if (kind == '#') return node.attribute("id").value() == name;
    if (kind == '.') return has_word(node.attribute("class").value(), name);
    if (kind == ':') return !(name == "root" ? element_above(node) : element_beside(node, name == "first-child"));
    const pugi::xml_attribute attribute = node.attribute(std::string(name).c_str());
    const std::string_view found = attribute.value();
    switch (comparison) {
        case '=': return attribute && found == value;
        case '~': return has_word(found, value);
        case '^': return attribute && found.starts_with(value);
        case '$': return attribute && found.ends_with(value);
        default: return attribute && found.find(value) != std::string_view::npos;
    }
}

bool Selector::matches(pugi::xml_node node, size_t part, uint64_t& steps) const {
    const auto& [combinator, tests] = parts_[part];
    steps -= std::min<uint64_t>(steps, 1 + tests.size());
    if (steps == 0 || !std::ranges::all_of(tests, [&](const Test& test) { return test.holds(node); })) return false;
    if (part == 0) return true;
    const bool upwards = combinator == ' ' || combinator == '>', only_next = combinator == '>' || combinator == '+';
    while (steps > 0 && (node = upwards ? element_above(node) : element_beside(node, true))) {
        if (matches(node, part - 1, steps)) return true;
        if (only_next) break;
    }
    return false;
}

}  // namespace rigbake::svg
