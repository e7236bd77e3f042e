#include "formats/svg/sheet.h"

#include <algorithm>

#include "formats/base/text.h"

namespace rigbake::svg {
namespace {

// Takes everything up to and with the first of `ends` off `rest`, and returns what came before that.
std::string_view take_until(std::string_view& rest, std::string_view ends) {
    const std::string_view taken = rest.substr(0, rest.find_first_of(ends));
    rest.remove_prefix(std::min(taken.size() + 1, rest.size()));
    return taken;
}

std::string without_comments(std::string_view text) {
    std::string kept;
    for (size_t start = text.find("/*"); start != std::string_view::npos; start = text.find("/*")) {
        kept += text.substr(0, start);
        const size_t end = text.find("*/", start + 2);
        text.remove_prefix(end == std::string_view::npos ? text.size() : end + 2);
    }
    return kept.append(text);
}

}  // namespace

void StyleSheet::add(std::string_view text) {
    const std::string plain = without_comments(text);
    const std::string_view all = plain;
    size_t depth = 0, selectors = 0, open = 0;
    for (size_t at = 0; at < all.size(); ++at) {
        if (all[at] == '{' && depth++ == 0) open = at;
        if (all[at] == '}' && depth > 0 && --depth == 0) {
            add_rule(all.substr(selectors, open - selectors), all.substr(open + 1, at - open - 1));
        }
        if (depth == 0 && (all[at] == '}' || all[at] == ';')) selectors = at + 1;
    }
}

void StyleSheet::add_rule(std::string_view selectors, std::string_view declarations) {
    const std::string_view display = declared_value(declarations, "display");
    if (display.empty()) return;
    const Rule rule{++rules_, display == "none"};
    while (!selectors.empty()) {
        // A compound selector is kept under a name that no element has.
        const std::string_view selector = trimmed(take_until(selectors, ","));
        if (selector.size() < 2) continue;
        if (selector.starts_with('.')) by_class_[std::string(selector.substr(1))] = rule;
        if (selector.starts_with('#')) by_id_[std::string(selector.substr(1))] = rule;
    }
}

bool StyleSheet::hides(const Element& element) const {
    if (const std::string_view own = element.style("display"); !own.empty()) return own == "none";
    if (const auto found = by_id_.find(element.text("id")); found != by_id_.end()) return found->second.hides;
    Rule last{0, element.text("display") == "none"};
    for (std::string_view classes = element.text("class"); !classes.empty();) {
        const auto found = by_class_.find(take_until(classes, " \t\r\n"));
        if (found != by_class_.end() && found->second.order > last.order) last = found->second;
    }
    return last.hides;
}

}  // namespace rigbake::svg
