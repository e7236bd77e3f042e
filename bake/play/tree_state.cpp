#include "bake/play/tree_state.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "bake/rig/names.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/play.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

using rbk::layout::NodeRecord;

// Lists what a state plays, inputs first. A blend or a clip that is reached twice becomes one node.
class StateNodes {
public:
    StateNodes(TreeParts& parts, BakedTree& baked) : parts_(parts), baked_(baked) {}

    // A clip that a directional blend paces is not shared with other blends, so it has its gait as its `owner`.
    uint32_t add(Playable what, const TreeInput& input, size_t depth, const Gait* owner = nullptr) {
        if (depth > rbk::layout::kMaxStateNodes || nodes.size() > rbk::layout::kMaxStateNodes) too_many = true;
        if (too_many) return 0;
        const float speed = narrow(input.speed.value_or(1));
        const auto key = std::tuple(what.is_blend, what.index, speed, input.sync, owner);
        if (const auto found = known_.find(key); found != known_.end()) return found->second;
        nodes.push_back(what.is_blend ? blend_node(what.index, depth)
                                      : NodeRecord{rbk::layout::kNodeFreeClip, what.index, speed});
        const auto node = static_cast<uint32_t>(nodes.size() - 1);
        if (!what.is_blend) clips.emplace_back(node, input.sync);
        return known_[key] = node;
    }

    // A stride is what a clip covers while the phase rises by one, so it is known only once the clips are in step.
    void add_gaits(bool by_markers) {
        for (const auto& [input, node, gait] : gaits_) {
            baked_.gaits.resize(baked_.inputs.size());
            baked_.gaits[input].spoke = gait.spoke;
            if (gait.spoke == RBK_NONE) continue;
            const TreeClip& clip = parts_.sources.clips[nodes[node].clip];
            const double seconds =
                clip.duration / static_cast<double>(by_markers ? std::max<size_t>(clip.markers.size(), 1) : 1);
            baked_.inputs[input] = {node, {narrow(gait.velocity.x * seconds), narrow(gait.velocity.z * seconds)}};
            baked_.gaits[input] = {gait.spoke,
                                   narrow(gait.speed),
                                   narrow(seconds / nodes[node].speed),
                                   {narrow(gait.added.x), narrow(gait.added.z)}};
        }
    }

    std::vector<NodeRecord> nodes;
    std::vector<std::pair<uint32_t, std::optional<bool>>> clips;  ///< Each clip's node, and its `sync` key.
    bool too_many = false;

private:
    NodeRecord blend_node(uint32_t index, size_t depth) {
        CheckedBlend& blend = parts_.blends[index];
        blend.played = true;
        std::vector<rbk::layout::InputRecord> inputs;
        const std::vector<TreeInput>& typed = parts_.tree.blends[index].inputs;
        for (size_t i = 0; i < typed.size() && blend.gaits.empty(); ++i) {
            inputs.push_back({add(blend.inputs[i], typed[i], depth + 1),
                              {narrow(typed[i].at[0]), typed[i].at.size() > 1 ? narrow(typed[i].at[1]) : 0}});
        }
        for (const Gait& gait : blend.gaits) {
            TreeInput input = typed[gait.input];
            const bool moves = gait.spoke != RBK_NONE;
            input.sync = moves;
            inputs.push_back({add(blend.inputs[gait.input], input, depth + 1, moves ? &gait : nullptr)});
        }
        NodeRecord node = blend.node;
        node.inputs = {static_cast<uint32_t>(baked_.inputs.size()), static_cast<uint32_t>(inputs.size())};
        for (size_t i = 0; i < blend.gaits.size(); ++i)
            gaits_.emplace_back(node.inputs.first + i, inputs[i].node, blend.gaits[i]);
        baked_.inputs.insert(baked_.inputs.end(), inputs.begin(), inputs.end());
        return node;
    }

    TreeParts& parts_;
    BakedTree& baked_;
    std::vector<std::tuple<size_t, uint32_t, Gait>> gaits_;  ///< Each with its input in the tree, and its node.
    std::map<std::tuple<bool, uint32_t, float, std::optional<bool>, const Gait*>, uint32_t> known_;
};

// The first marker from which the round of names is least. Clips of one gait agree on it, in any state.
uint32_t leading_marker(const std::vector<ClipEvent>& markers) {
    const size_t count = markers.size();
    size_t best = 0;
    for (size_t start = 1; start < count; ++start) {
        size_t i = 0;
        while (i < count && markers[(start + i) % count].name == markers[(best + i) % count].name) ++i;
        if (i < count && markers[(start + i) % count].name < markers[(best + i) % count].name) best = start;
    }
    return static_cast<uint32_t>(best);
}

// Whether the two rounds of names, each repeated for ever, are the same: so a clip of two strides fits one of one.
bool same_round(const std::vector<ClipEvent>& a, size_t first_a, const std::vector<ClipEvent>& b, size_t first_b) {
    if (a.empty() || b.empty()) return false;
    for (size_t i = 0; i < a.size() + b.size(); ++i) {
        if (a[(first_a + i) % a.size()].name != b[(first_b + i) % b.size()].name) return false;
    }
    return true;
}

// The phase at which the clip is at time zero, which lies between its last marker and its first.
double phase_at_start(const std::vector<ClipEvent>& markers, uint32_t first_marker, double duration) {
    const double gap = markers.front().seconds + duration - markers.back().seconds;
    const double phase = (gap > 0 ? -markers.front().seconds / gap : 0) - first_marker;
    return phase < 0 ? phase + static_cast<double>(markers.size()) : phase + 0.0;
}

void keep_in_step(const TreeState& state, const TreeParts& parts, StateNodes& list, rbk::layout::StateRecord& record,
                  Diagnostics& diagnostics) {
    const auto clip_of = [&](uint32_t node) -> const TreeClip& { return parts.sources.clips[list.nodes[node].clip]; };
    const auto markers_of = [&](uint32_t node) -> const auto& { return clip_of(node).markers; };
    const bool by_markers =
        record.wrap == RBK_WRAP_LOOP && std::any_of(list.clips.begin(), list.clips.end(), [&](const auto& clip) {
            return clip.second.value_or(true) && !markers_of(clip.first).empty();
        });
    uint32_t leader = kNone;
    for (const auto& [index, sync] : list.clips) {
        // Unless the recipe says, a clip without markers runs freely beside those with them, as an idle beside a walk.
        if (clip_of(index).duration <= 0 || !sync.value_or(!by_markers || !markers_of(index).empty())) continue;
        NodeRecord& node = list.nodes[index];
        node.kind = rbk::layout::kNodeSyncedClip;
        if (!by_markers) continue;
        node.first_marker = leading_marker(markers_of(index));
        if (leader == kNone) leader = index;
        if (leader == index ||
            same_round(markers_of(leader), list.nodes[leader].first_marker, markers_of(index), node.first_marker)) {
            continue;
        }
        const auto shown = [&](uint32_t each) {
            return fmt::format("'{}' has {}", clip_of(each).name,
                               markers_of(each).empty() ? "no markers" : quoted_list(names_of(markers_of(each))));
        };
        diagnostics.error(codes::kMarkersDiffer, state.play.where,
                          fmt::format("clips that are kept in step must pass the same markers in turn, but {} and {}; "
                                      "fix the markers, or set \"sync\": false on one input",
                                      shown(leader), shown(index)));
    }
    if (leader == kNone || markers_of(leader).empty()) return;
    record.markers = static_cast<uint32_t>(markers_of(leader).size());
    record.start_phase = phase_at_start(markers_of(leader), list.nodes[leader].first_marker, clip_of(leader).duration);
}

}  // namespace

rbk::layout::StateRecord bake_state(const TreeState& state, TreeParts& parts, BakedTree& baked,
                                    Diagnostics& diagnostics) {
    rbk::layout::StateRecord record{.nodes = {static_cast<uint32_t>(baked.nodes.size()), 0}};
    if (state.play.name.empty()) return record;
    const std::optional<Playable> root = resolve_playable(state.play, parts.tree, parts.sources, diagnostics);
    if (!root) return record;
    StateNodes list(parts, baked);
    list.add(*root, {}, 0);
    if (list.too_many || list.nodes.size() > rbk::layout::kMaxStateNodes ||
        list.clips.size() > rbk::layout::kMaxStateClips) {
        diagnostics.error(
            codes::kOverLimit, state.play.where,
            fmt::format("a state may play at most {} clips, and {} clips and blends together; split it in two",
                        rbk::layout::kMaxStateClips, rbk::layout::kMaxStateNodes));
        return record;
    }
    const bool all_loop = std::all_of(list.clips.begin(), list.clips.end(), [&](const auto& clip) {
        const TreeClip& found = parts.sources.clips[list.nodes[clip.first].clip];
        return found.loops || found.duration <= 0;
    });
    record.wrap = state.wrap.value_or(all_loop ? RBK_WRAP_LOOP : RBK_WRAP_CLAMP);
    keep_in_step(state, parts, list, record, diagnostics);
    list.add_gaits(record.markers > 0);
    record.nodes.count = static_cast<uint32_t>(list.nodes.size());
    baked.nodes.insert(baked.nodes.end(), list.nodes.begin(), list.nodes.end());
    return record;
}

}  // namespace rigbake
