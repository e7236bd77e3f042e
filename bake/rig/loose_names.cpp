#include "bake/rig/loose_names.h"

#include <algorithm>
#include <map>

#include "bake/rig/names.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

// Two lists that are both numbered are believed only if they agree this often: "Bone.001" alone is not "Bone.002".
constexpr size_t kFewestRenumbered = 3;

struct Spelling {
    bool keeps_namespace = false, keeps_punctuation = true, keeps_number = true;
};

// Each run of punctuation becomes one underscore, or nothing.
std::string respelt(std::string_view name, Spelling spelling) {
    std::string result;
    for (const char c : folded(name)) {
        const bool is_letter = (c & 0x80) != 0 || (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9');
        if (is_letter || (!result.empty() && result.back() != '_')) result += is_letter ? c : '_';
    }
    if (result.ends_with('_')) result.pop_back();
    const size_t mark = result.find_last_not_of("0123456789");
    if (!spelling.keeps_number && mark != std::string::npos && result[mark] == '_') result.resize(mark);
    if (!spelling.keeps_punctuation) std::erase(result, '_');
    return result;
}

// The index of each spelling, or kNone where several names have it.
std::map<std::string, uint32_t> by_spelling(std::span<const std::string> names,
                                            std::string (*bare_name)(std::string_view), Spelling spelling) {
    std::map<std::string, uint32_t> found;
    for (uint32_t i = 0; i < names.size(); ++i) {
        const auto [entry, is_new] =
            found.emplace(respelt(spelling.keeps_namespace ? names[i] : bare_name(names[i]), spelling), i);
        if (!is_new) entry->second = kNone;
    }
    found.erase("");
    return found;
}

}  // namespace

void pair_loosely(std::span<const std::string> wanted, std::span<const std::string> offered,
                  std::string (*bare_name)(std::string_view), std::vector<uint32_t>& partners) {
    std::vector<uint32_t> takers = reversed_pairs(partners, offered.size());
    const auto pair_by = [&](Spelling ours, Spelling theirs, size_t fewest) {
        if (std::ranges::count(partners, kNone) == 0 || std::ranges::count(takers, kNone) == 0) return;
        const std::map<std::string, uint32_t> offers = by_spelling(offered, bare_name, theirs);
        std::vector<std::pair<uint32_t, uint32_t>> pairs;
        for (const auto& [spelt, index] : by_spelling(wanted, bare_name, ours)) {
            const auto offer = offers.find(spelt);
            if (index == kNone || offer == offers.end() || offer->second == kNone) continue;
            if (partners[index] == kNone && takers[offer->second] == kNone) pairs.emplace_back(index, offer->second);
        }
        if (pairs.size() < fewest) return;
        for (const auto& [index, offer] : pairs) partners[index] = offer, takers[offer] = index;
    };
    // The smallest changes first. Without its punctuation, "Spine_2" would pass for "Spine2".
    for (const bool punctuation : {true, false}) {
        for (const bool whole : {false, true}) {
            const Spelling numbered{whole, punctuation, true}, plain{whole, punctuation, false};
            pair_by(numbered, numbered, 1);
            pair_by(numbered, plain, 1);
            pair_by(plain, numbered, 1);
            pair_by(plain, plain, kFewestRenumbered);
        }
    }
}

}  // namespace rigbake
