#pragma once

#include <span>
#include <string_view>

namespace rigbake {

/// The stable identity of a kind of diagnostic. Each is defined once, in a header under `codes/`.
struct Code {
    std::string_view name;     ///< snake_case; scripts rely on it, so it never changes.
    std::string_view meaning;  ///< One or two sentences for the manual: what it means, and the cure.

    bool operator==(const Code& other) const { return name == other.name; }
};

/// Every code that the tool can raise.
std::span<const Code> all_codes();

}  // namespace rigbake
