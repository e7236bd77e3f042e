#include "bake/play/tree.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "bake/play/tree_state.h"
#include "bake/rig/names.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/play.h"

namespace rigbake {
namespace {

class TreeBaker {
public:
    TreeBaker(TreeParts parts, TreeParameters& parameters, Diagnostics& diagnostics)
        : parts_(std::move(parts)), parameters_(parameters), diagnostics_(diagnostics), baked_{parts_.tree.name} {}

    BakedTree bake() && {
        const uint64_t errors = diagnostics_.error_count();
        add_layer(parts_.tree.base);
        for (const TreeLayer& layer : parts_.tree.layers) add_layer(layer);
        if (diagnostics_.error_count() > errors) return {};
        parameters_.finish(baked_, diagnostics_);
        list_library_clips();
        if (!baked_.gaits.empty()) baked_.gaits.resize(baked_.inputs.size());
        for (size_t i = 0; i < parts_.blends.size(); ++i) {
            const TreeBlend& blend = parts_.tree.blends[i];
            if (parts_.blends[i].played) continue;
            diagnostics_.warn(codes::kUnusedInTree, blend.by.front().where,
                              fmt::format("no state plays the blend '{}'; play it or remove it", blend.name));
        }
        return std::move(baked_);
    }

private:
    template <class Items>
    static uint32_t size_of(const Items& items) {
        return static_cast<uint32_t>(items.size());
    }

    void fail(const std::string& message) {
        diagnostics_.error(codes::kBadValue, {parts_.sources.rig.file, fmt::format("tree '{}'", baked_.name)}, message);
    }

    // The file names only those that the tree plays, so that the rest may come and go.
    void list_library_clips() {
        const uint32_t own = size_of(parts_.sources.rig.clips);
        std::map<uint32_t, uint32_t> numbers;
        for (rbk::layout::NodeRecord& node : baked_.nodes) {
            if (node.kind > rbk::layout::kNodeSyncedClip || node.clip < own) continue;
            const auto [entry, is_new] = numbers.emplace(node.clip, own + size_of(numbers));
            if (is_new) baked_.library_clips.push_back(parts_.sources.clips[node.clip].name);
            node.clip = entry->second;
        }
    }

    rbk::layout::Control control(const TreeControl& typed, double high) {
        if (typed.parameter.name.empty()) return {RBK_NONE, narrow(typed.value)};
        return {parameters_.use(typed.parameter, 0, high, diagnostics_), 0};
    }

    void add_layer(const TreeLayer& layer) {
        const auto is_taken = [](const auto& items, const std::string& name) {
            return std::any_of(items.begin(), items.end(), [&](const auto& item) { return item.name == name; });
        };
        if (layer.states.empty()) fail(fmt::format("the layer '{}' has no states; add one", layer.name));
        if (is_taken(baked_.layers, layer.name)) fail("'base' is the name of the tree's own states; rename that layer");
        rbk::layout::LayerRecord record{
            0, RBK_NONE, control(layer.weight, 1), {size_of(baked_.states), size_of(layer.states)}};
        if (!layer.mask.name.empty()) {
            record.mask = resolve_name(layer.mask, parts_.sources.masks, "mask", diagnostics_).value_or(RBK_NONE);
        }
        for (const TreeState& state : layer.states) {
            if (is_taken(baked_.states, state.name))
                fail(fmt::format("two layers have a state '{}'; rename one", state.name));
            baked_.states.push_back({state.name, bake_state(state, parts_, baked_, diagnostics_)});
            baked_.states.back().record.speed = control(state.speed, 2);
        }
        record.transitions.first = size_of(baked_.transitions);
        const std::vector<std::string> names = names_of(layer.states);
        for (const TreeTransition& transition : layer.transitions)
            add_transitions(transition, names, record.states.first);
        record.transitions.count = size_of(baked_.transitions) - record.transitions.first;
        baked_.layers.push_back({layer.name, record});
    }

    // One record for each state that it leaves.
    void add_transitions(const TreeTransition& typed, const std::vector<std::string>& states, uint32_t first_state) {
        const auto state_of = [&](const NameRef& ref) {
            const std::optional<uint32_t> index = resolve_name(ref, states, "state in this layer called", diagnostics_);
            return index ? first_state + *index : RBK_NONE;
        };
        if (typed.when.empty() && !(typed.after_laps.value_or(0) > 0)) {
            diagnostics_.error(codes::kBadValue, typed.to.where,
                               "this transition would be taken at every step; give it 'when' or 'after'");
        }
        const uint32_t to = state_of(typed.to);
        for (size_t i = 0; i < std::max<size_t>(typed.from.size(), 1); ++i) {
            const uint32_t from = typed.from.empty() ? RBK_NONE : state_of(typed.from[i]);
            if (from != RBK_NONE) check_reaches(baked_.states[from], typed);
            baked_.transitions.push_back({typed.after_laps.value_or(0) + 0.0,
                                          typed.fade_seconds + 0.0,
                                          from,
                                          to,
                                          {size_of(baked_.conditions), size_of(typed.when)},
                                          typed.ease,
                                          typed.sync});
            for (const TreeCondition& condition : typed.when) {
                // A slider must reach both sides of the value.
                const double far = condition.value == 0 ? 1 : 2 * condition.value;
                const uint32_t parameter =
                    parameters_.use(condition.parameter, std::min(far, 0.0), std::max(far, 0.0), diagnostics_);
                baked_.conditions.push_back({parameter, condition.comparison, narrow(condition.value)});
            }
        }
    }

    void check_reaches(const NamedRecord<rbk::layout::StateRecord>& from, const TreeTransition& typed) {
        const double reach = from.record.wrap != RBK_WRAP_CLAMP ? HUGE_VAL : 1;
        if (typed.after_laps.value_or(0) <= reach) return;
        diagnostics_.error(
            codes::kBadValue, typed.to.where,
            fmt::format("the state '{}' does not loop, so it never passes 1; lower 'after', which counts "
                        "laps and not seconds",
                        from.name));
    }

    TreeParts parts_;
    TreeParameters& parameters_;
    Diagnostics& diagnostics_;
    BakedTree baked_;
};

}  // namespace

BakedTree bake_tree(const TreeSettings& settings, const TreeSources& sources, Diagnostics& diagnostics) {
    if (settings.parameters.size() > rbk::layout::kMaxParameters ||
        settings.layers.size() >= rbk::layout::kMaxTreeLayers) {
        diagnostics.error(codes::kOverLimit, {sources.rig.file, fmt::format("tree '{}'", settings.name)},
                          fmt::format("a tree may have at most {} parameters and {} layers; split it in two",
                                      rbk::layout::kMaxParameters, rbk::layout::kMaxTreeLayers));
        return {};
    }
    TreeParameters parameters(settings);
    std::optional<std::vector<CheckedBlend>> blends = check_blends(settings, sources, parameters, diagnostics);
    if (!blends) return {};
    return TreeBaker({settings, sources, std::move(*blends)}, parameters, diagnostics).bake();
}

}  // namespace rigbake
