// CSS selectors: by tag, class, id and attribute, `:root`, `:first-child` and `:last-child`, and all four combinators.
#pragma once

#include <array>
#include <optional>
#include <pugixml.hpp>
#include <string>
#include <vector>

namespace rigbake::svg {

class Selector {
public:
    /// Nothing for any other kind. It refers to `text`.
    static std::optional<Selector> parse(std::string_view text);
    /// What an element can be looked up by: "#id", ".class" for each class, its tag, and "".
    static std::vector<std::string> keys_of(pugi::xml_node node);

    /// One of the `keys_of` every element that it matches.
    std::string key() const;
    /// Its numbers of ids, of classes and the like, and of tags.
    std::array<size_t, 3> specificity() const;
    /// Each test takes one of `steps`; without any left, nothing matches.
    bool matches(pugi::xml_node node, uint64_t& steps) const { return matches(node, parts_.size() - 1, steps); }

private:
    struct Test {
        char kind = 0;  // 't' for a tag, '#', '.', ':' or '['.
        std::string_view name, value;
        char comparison = 0;  // Of an attribute: '=', '~', '^', '$', '*', or 0 if it need only be there.

        bool holds(pugi::xml_node node) const;
    };
    struct Compound {
        char combinator = ' ';  // Between it and the one before.
        std::vector<Test> tests;
    };

    static std::optional<Test> take_test(std::string_view& rest);
    bool matches(pugi::xml_node node, size_t part, uint64_t& steps) const;

    std::vector<Compound> parts_;
};

}  // namespace rigbake::svg
