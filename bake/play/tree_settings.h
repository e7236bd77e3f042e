// A tree as a recipe spells it. docs/playback.md describes the keys.
#pragma once

#include "bake/rig/reference.h"

namespace rigbake {

struct TreeParameter {
    std::string name;
    Location where;
    double initial = 0;
    bool trigger = false;
};

/// A number, or the parameter that gives it.
struct TreeControl {
    NameRef parameter;
    double value = 1;
};

struct TreeInput {
    NameRef play;
    std::vector<double> at;
    std::optional<double> speed;
    std::optional<bool> sync;
};

struct TreeBlend {
    std::string name;
    std::vector<NameRef> by;
    std::vector<TreeInput> inputs;
    bool directional = false;
};

struct TreeState {
    std::string name;
    NameRef play;
    std::optional<uint32_t> wrap;  ///< An `rbk_wrap`.
    TreeControl speed;
};

struct TreeCondition {
    NameRef parameter;
    uint32_t comparison = 0;  ///< A `layout::Comparison`.
    double value = 0;
};

struct TreeTransition {
    std::vector<NameRef> from;  ///< Empty for any state.
    NameRef to;
    std::vector<TreeCondition> when;
    std::optional<double> after_laps;
    double fade_seconds = 0.2;
    uint32_t ease = 0;  ///< An `rbk_ease`.
    bool sync = false;
};

struct TreeLayer {
    std::string name;
    NameRef mask;
    TreeControl weight;
    std::vector<TreeState> states;
    std::vector<TreeTransition> transitions;
};

struct TreeSettings {
    std::string name;
    std::vector<TreeParameter> parameters;
    std::vector<TreeBlend> blends;
    TreeLayer base{"base"};
    std::vector<TreeLayer> layers;
};

void describe(Fields& fields, TreeInput& input);
void describe(Fields& fields, TreeBlend& blend);
void describe(Fields& fields, TreeState& state);
void describe(Fields& fields, TreeTransition& transition);
void describe(Fields& fields, TreeLayer& layer);
void describe(Fields& fields, TreeSettings& tree);

}  // namespace rigbake
