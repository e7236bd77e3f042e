#include "formats/svg/sheet.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "formats/base/codes/input.h"
#include "formats/base/text.h"
#include "formats/svg/scanner.h"

namespace rigbake::svg {
namespace {

constexpr std::string_view kPlacingProperties[] = {"display",
                                                   "visibility",
                                                   "transform",
                                                   "transform-origin",
                                                   "transform-box",
                                                   "translate",
                                                   "rotate",
                                                   "scale",
                                                   "clip-path",
                                                   "mask",
                                                   "width",
                                                   "height",
                                                   "x",
                                                   "y",
                                                   "cx",
                                                   "cy",
                                                   "r",
                                                   "rx",
                                                   "ry",
                                                   "d"};

// What CSS gives as `path("M0 0h1")`.
std::string_view inside_path(std::string_view value) {
    const size_t open = value.find_first_of("\"'"), close = value.find_last_of("\"'");
    return open < close ? value.substr(open + 1, close - open - 1) : value;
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

std::vector<StyleSheet::Declaration> StyleSheet::declarations_in(std::string_view block) {
    std::vector<Declaration> found;
    while (!block.empty()) {
        std::string_view rest = take_until(block, ";");
        const auto* name = std::ranges::find(kPlacingProperties, lower_case(trimmed(take_until(rest, ":"))));
        const std::string_view value = trimmed(take_until(rest, "!"));
        if (name == std::end(kPlacingProperties) || value.empty()) continue;
        found.push_back(
            {*name, *name == "d" ? inside_path(value) : value, equal_ignoring_case(trimmed(rest), "important")});
    }
    return found;
}

void StyleSheet::add(std::string_view text, const Location& where, Diagnostics& diagnostics) {
    add_rules(texts_.emplace_back(without_comments(text)), false, where, diagnostics);
}

void StyleSheet::add_rules(std::string_view text, bool nested, const Location& where, Diagnostics& diagnostics) {
    const auto skip = [&](Severity severity, std::string_view rule) {
        diagnostics.add({severity, codes::kUnsupportedFeature, where,
                         fmt::format("the CSS rule '{}' is not applied; use a class or an id, if it should be",
                                     valid_utf8(trimmed(rule).substr(0, 60)))});
    };
    size_t depth = 0, start = 0, open = 0;
    for (size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '{' && depth++ == 0) open = at;
        if (text[at] == ';' && depth == 0) {
            if (trimmed(text.substr(start, at - start)).starts_with("@import")) skip(Severity::kNote, "@import");
            start = at + 1;
        }
        if (text[at] != '}' || depth == 0 || --depth > 0) continue;
        std::string_view selectors = trimmed(text.substr(start, open - start));
        const std::string_view block = text.substr(open + 1, at - open - 1);
        start = at + 1;
        if (!nested && (selectors == "@media screen" || selectors == "@media all")) {
            add_rules(block, true, where, diagnostics);
        } else if (selectors.starts_with('@')) {
            if (!selectors.starts_with("@font-face")) skip(Severity::kNote, selectors);
        } else if (std::vector<Declaration> declarations = declarations_in(block); !declarations.empty()) {
            blocks_.push_back(std::move(declarations));
            while (!selectors.empty()) {
                const std::string_view written = take_until(selectors, ",");
                const std::optional<Selector> selector = Selector::parse(written);
                if (selector) rules_.emplace(selector->key(), Rule{*selector, blocks_.size() - 1});
                // Nothing is under the pointer in a baked drawing.
                if (!selector && written.find(":hover") == std::string_view::npos) skip(Severity::kWarning, written);
            }
        }
    }
}

bool StyleSheet::apply(pugi::xml_node node, Element& element) {
    using Rank = std::tuple<bool, std::array<size_t, 3>, size_t>;
    std::map<std::string_view, std::pair<Rank, std::string_view>> strongest;
    const auto offer = [&](const std::vector<Declaration>& block, std::array<size_t, 3> specificity, size_t order) {
        steps_ -= std::min<uint64_t>(steps_, block.size());
        for (const Declaration& each : block) {
            const Rank rank{each.important, specificity, order};
            if (auto& held = strongest[each.name]; rank >= held.first) held = {rank, each.value};
        }
    };
    for (const std::string& key : rules_.empty() ? std::vector<std::string>() : Selector::keys_of(node)) {
        for (auto [entry, end] = rules_.equal_range(key); entry != end && steps_ > 0; ++entry) {
            const auto& [selector, block] = entry->second;
            if (selector.matches(node, steps_)) offer(blocks_[block], selector.specificity(), block);
        }
    }
    offer(declarations_in(element.text("style")), {SIZE_MAX}, 0);
    for (const auto& [name, held] : strongest) element.declared.emplace_back(name, held.second);
    return steps_ > 0;
}

}  // namespace rigbake::svg
