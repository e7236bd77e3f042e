#include "bake/compare/compare.h"

#include <fmt/format.h>

#include <algorithm>

#include "bake/rig/names.h"

namespace rigbake {

std::vector<uint32_t> partners_by_name(std::string_view object, std::span<const std::string> a,
                                       std::span<const std::string> b, Comparison& comparison) {
    std::vector<uint32_t> partners = pair_by_name(a, b);
    const auto add_unpaired = [&](std::span<const std::string> names, std::span<const uint32_t> of, Change::Kind kind) {
        for (size_t i = 0; i < names.size(); ++i) {
            if (of[i] == kNone) comparison.changes.push_back({kind, std::string(object), names[i]});
        }
    };
    add_unpaired(a, partners, Change::Kind::kLost);
    add_unpaired(b, reversed_pairs(partners, b.size()), Change::Kind::kAdded);
    return partners;
}

void compare_figure(Change change, double a, double b, Comparison& comparison) {
    constexpr double kRelative = 1e-5, kAbsolute = 1e-6;
    if (std::abs(a - b) <= kAbsolute + kRelative * std::min(std::abs(a), std::abs(b))) return;
    change.detail += fmt::format(" {:.7g} became {:.7g}", a, b);
    comparison.changes.push_back(std::move(change));
}

}  // namespace rigbake
