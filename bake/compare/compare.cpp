#include "bake/compare/compare.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace rigbake {

std::vector<uint32_t> partners_by_name(std::string_view object, std::span<const std::string> a,
                                       std::span<const std::string> b, Comparison& comparison) {
    std::multimap<std::string_view, uint32_t> unpaired;
    for (uint32_t i = 0; i < b.size(); ++i) unpaired.emplace(b[i], i);
    std::vector<uint32_t> partners;
    std::vector<bool> taken(b.size());
    for (const std::string& name : a) {
        const auto found = unpaired.lower_bound(name);
        if (found == unpaired.end() || found->first != name) {
            partners.push_back(kNone);
            comparison.changes.push_back({Change::Kind::kLost, std::string(object), name});
        } else {
            partners.push_back(found->second);
            taken[found->second] = true;
            unpaired.erase(found);
        }
    }
    for (size_t i = 0; i < b.size(); ++i) {
        if (!taken[i]) comparison.changes.push_back({Change::Kind::kAdded, std::string(object), b[i]});
    }
    return partners;
}

std::vector<uint32_t> reversed_pairs(std::span<const uint32_t> partners, size_t count) {
    std::vector<uint32_t> reversed(count, kNone);
    for (uint32_t i = 0; i < partners.size(); ++i) {
        if (partners[i] != kNone) reversed[partners[i]] = i;
    }
    return reversed;
}

void compare_figure(Change change, double a, double b, Comparison& comparison) {
    constexpr double kRelative = 1e-5, kAbsolute = 1e-6;
    if (std::abs(a - b) <= kAbsolute + kRelative * std::min(std::abs(a), std::abs(b))) return;
    change.detail += fmt::format(" {:.7g} became {:.7g}", a, b);
    comparison.changes.push_back(std::move(change));
}

}  // namespace rigbake
