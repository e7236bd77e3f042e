// The blends of a tree: their checks, and the nodes that they become in each state.
#pragma once

#include "bake/play/tree.h"

namespace rigbake {

/// Resolves the names of a tree's parameters, and learns from each use the range in which a parameter matters.
class TreeParameters {
public:
    explicit TreeParameters(const TreeSettings& tree);

    /// RBK_NONE, with an error, if there is no such parameter.
    uint32_t use(const NameRef& ref, double low, double high, Diagnostics& diagnostics);
    /// Also warns of those that were never used.
    void finish(BakedTree& baked, Diagnostics& diagnostics) const;

private:
    const std::vector<TreeParameter>& parameters_;
    std::vector<std::string> names_;
    std::vector<std::pair<double, double>> ranges_;  ///< Inverted until the first use.
};

/// What a state or an input plays.
struct Playable {
    uint32_t index = 0;
    bool is_blend = false;
};

/// An input of a directional blend.
struct Gait {
    uint32_t input = 0;
    uint32_t spoke = RBK_NONE;  ///< RBK_NONE if it stands still.
    double speed = 0;           ///< At which it plays alone.
    Vec3 velocity;              ///< In the clip's own time.
    Vec3 added;                 ///< The part of that which its root motion lacks.
};

struct CheckedBlend {
    rbk::layout::NodeRecord node{};  ///< Without its inputs.
    std::vector<Playable> inputs;
    std::vector<Gait> gaits;  ///< Empty unless it is directional.
    bool played = false;
};

/// Nothing, with an error, if the name is no clip and no blend.
std::optional<Playable> resolve_playable(const NameRef& ref, const TreeSettings& tree, const TreeSources& sources,
                                         Diagnostics& diagnostics);

/// One for each of the tree's blends; nothing if any has a fault, such as a bad threshold or a cycle.
std::optional<std::vector<CheckedBlend>> check_blends(const TreeSettings& tree, const TreeSources& sources,
                                                      TreeParameters& parameters, Diagnostics& diagnostics);

}  // namespace rigbake
