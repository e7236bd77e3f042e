// What a drawing's style sheets hide. Illustrator hides layers with a class.
#pragma once

#include <map>
#include <string>

#include "formats/svg/element.h"

namespace rigbake::svg {

class StyleSheet {
public:
    /// Keeps the `display` of rules that select by one class or one id. Other selectors and at-rules are skipped.
    void add(std::string_view text);
    /// The `style` attribute decides, or else the id's rule, the last rule of a class, or the `display` attribute.
    bool hides(const Element& element) const;

private:
    struct Rule {
        size_t order = 0;
        bool hides = false;
    };

    void add_rule(std::string_view selectors, std::string_view declarations);

    std::map<std::string, Rule, std::less<>> by_class_, by_id_;
    size_t rules_ = 0;
};

}  // namespace rigbake::svg
