#include "bake/rig/align.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "bake/rig/canonicalise.h"
#include "bake/rig/names.h"
#include "formats/base/codes/rig.h"
#include "formats/base/limits.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

std::vector<uint32_t> pair_nodes(const Scene& wanted, const Scene& offered) {
    return pair_by_name(names_of(wanted.nodes), names_of(offered.nodes), bare_joint_name);
}

// A helper that does nothing is put above the same joints, so that the two hierarchies agree.
void copy_helpers(const Scene& from, Scene& to) {
    if (std::ranges::none_of(from.nodes, &Node::is_helper)) return;
    std::vector<uint32_t> partners = pair_nodes(from, to);
    const size_t before = to.nodes.size();
    for (uint32_t node = 0; node < from.nodes.size() && to.nodes.size() < limits::kNodes; ++node) {
        const uint32_t helper = from.nodes[node].parent;
        if (helper == kNone || !from.nodes[helper].is_helper || partners[node] == kNone) continue;
        const uint32_t holder = partners[from.nodes[helper].parent];
        if (holder == kNone || to.nodes[partners[node]].parent != holder || partners[helper] < before) continue;
        if (partners[helper] == kNone) {
            partners[helper] = static_cast<uint32_t>(to.nodes.size());
            to.nodes.push_back({.name = from.nodes[helper].name, .parent = holder, .is_helper = true});
        }
        to.nodes[partners[node]].parent = partners[helper];
    }
    if (to.nodes.size() > before) sort_parents_first(to);
}

// Morphs that share a name are called NODE/NAME.
std::string own_morph_name(std::string_view name) { return folded(name.substr(name.rfind('/') + 1)); }

// A face's shapes lie on the head, the teeth and the lashes, and a clip's file may have only one of those.
void repeat_morphs(const Scene& rig, Scene& later) {
    std::map<std::string, std::vector<uint32_t>> ours;
    std::map<std::string, uint32_t> theirs;
    std::set<std::string> taken;
    for (uint32_t i = 0; i < rig.morphs.size(); ++i) ours[own_morph_name(rig.morphs[i].name)].push_back(i);
    for (uint32_t i = 0; i < later.morphs.size(); ++i) {
        theirs.emplace(own_morph_name(later.morphs[i].name), i);
        taken.insert(later.morphs[i].name);
    }
    std::multimap<uint32_t, uint32_t> copies;
    for (const auto& [name, sharing] : ours) {
        const auto source = theirs.find(name);
        if (sharing.size() < 2 || source == theirs.end()) continue;
        const Morph original = later.morphs[source->second];
        bool is_spare = std::ranges::none_of(sharing, [&](uint32_t i) { return rig.morphs[i].name == original.name; });
        for (const uint32_t morph : sharing) {
            if (taken.contains(rig.morphs[morph].name)) continue;
            uint32_t copy = source->second;
            if (!std::exchange(is_spare, false)) {
                copies.emplace(source->second, copy = static_cast<uint32_t>(later.morphs.size()));
                later.morphs.push_back(original);
            }
            later.morphs[copy].name = rig.morphs[morph].name;
        }
    }
    for (Clip& clip : later.clips) {
        for (size_t i = 0, count = clip.tracks.size(); i < count; ++i) {
            if (clip.tracks[i].property != Property::kWeight) continue;
            for (auto [copy, end] = copies.equal_range(clip.tracks[i].target); copy != end; ++copy) {
                clip.tracks.push_back(clip.tracks[i]);
                clip.tracks.back().target = copy->second;
            }
        }
    }
}

void note_loose_pairs(const Scene& rig, const Scene& later, Diagnostics& diagnostics) {
    const std::vector<uint32_t> partners = pair_nodes(later, rig);
    std::vector<std::string> pairs;
    for (size_t node = 0; node < partners.size(); ++node) {
        if (partners[node] == kNone) continue;
        const std::string &theirs = later.nodes[node].name, &ours = rig.nodes[partners[node]].name;
        if (bare_joint_name(theirs) != bare_joint_name(ours)) pairs.push_back(fmt::format("{}={}", theirs, ours));
    }
    if (pairs.empty()) return;
    diagnostics.note(codes::kLooseNames, {later.file},
                     fmt::format("joints were bound to names that are nearly theirs: {}", quoted_list(pairs, 3)));
}

}  // namespace

void align_rigs(Scene& rig, Scene& later, Diagnostics& diagnostics) {
    copy_helpers(later, rig);
    copy_helpers(rig, later);
    repeat_morphs(rig, later);
    note_loose_pairs(rig, later, diagnostics);
}

}  // namespace rigbake
