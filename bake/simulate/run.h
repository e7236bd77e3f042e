// Runs an asset's physics and judges it. The asset is never changed.
#pragma once

#include "bake/context.h"
#include "bake/simulate/scenario.h"
#include "rbk/core.h"

namespace rigbake::simulate {

/// Further events still drive actions and meet expectations, but are only counted in the result.
inline constexpr size_t kMostListedEvents = 10'000;

/// One expectation. It has failed if its diagnostics hold an error.
struct Verdict {
    std::string name;
    Value found = Value::object();  ///< The facts that decided it.
    Diagnostics diagnostics;
};

struct Outcome {
    Diagnostics diagnostics;  ///< Of the run itself, apart from the verdicts'.
    bool ran = false;
    double seconds = 0;
    Value events = Value::array();  ///< All but those that stay.
    uint64_t event_count = 0;
    Value queries = Value::array();  ///< Each with its "name", "subject", "time" and "found".
    Value bodies = Value::array();   ///< The name and the facts of each that is not static, at the end.
    std::vector<Verdict> verdicts;
    Value recording;  ///< Null unless it was asked for.

    bool passed() const;
};

struct RunOptions {
    std::string file;  ///< Stands for the asset in diagnostics.
    bool record = false;
    Progress progress = [](std::string_view, uint64_t, uint64_t) {};
};

struct DropOptions {
    double height_metres = 0.5;
    double seconds = 20;  ///< At most: it ends once everything sleeps.
};

Outcome run_scenario(const rbk_asset& asset, Scenario scenario, const RunOptions& options);
/// Lets the asset fall to a floor below it, and expects it to settle.
Outcome run_drop(const rbk_asset& asset, const DropOptions& drop, const RunOptions& options);

}  // namespace rigbake::simulate
