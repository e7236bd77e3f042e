// The part of CSS that decides what is drawn and where: `display`, `visibility`, transforms, sizes and `d`.
#pragma once

#include <deque>
#include <map>

#include "formats/svg/element.h"
#include "formats/svg/selector.h"

namespace rigbake::svg {

class StyleSheet {
public:
    /// Takes the text of a <style> element. A rule that might matter and is not understood gets a warning.
    void add(std::string_view text, const Location& where, Diagnostics& diagnostics);
    /// Fills `element.declared` from the rules and the `style` attribute of its `node`.
    /// Returns false once the selectors have taken more than their limit of steps.
    bool apply(pugi::xml_node node, Element& element);

    static constexpr uint64_t kMostSteps = 50'000'000;

private:
    struct Declaration {
        std::string_view name, value;
        bool important = false;
    };
    struct Rule {
        Selector selector;
        size_t block = 0;
    };

    static std::vector<Declaration> declarations_in(std::string_view block);
    void add_rules(std::string_view text, bool nested, const Location& where, Diagnostics& diagnostics);

    std::deque<std::string> texts_;
    std::vector<std::vector<Declaration>> blocks_;
    std::multimap<std::string, Rule> rules_;  // By their selectors' keys.
    uint64_t steps_ = kMostSteps;
};

}  // namespace rigbake::svg
