#pragma once

#include <functional>
#include <string_view>

#include "formats/base/diagnostics.h"

namespace rigbake {

/// Calls `task` once with each index below `count`, on any threads and in any order, and returns when all are done.
/// Calls may nest. Tasks fill numbered slots, so that results do not depend on the threads.
using ParallelFor = std::function<void(size_t count, const std::function<void(size_t)>& task)>;

/// Tells of `done` out of `total` units of work, from any thread.
using Progress = std::function<void(std::string_view activity, uint64_t done, uint64_t total)>;

/// What a bake borrows from its caller. None of it changes a baked byte.
struct Context {
    ParallelFor parallel_for = [](size_t count, const std::function<void(size_t)>& task) {
        for (size_t i = 0; i < count; ++i) task(i);
    };
    Progress progress = [](std::string_view, uint64_t, uint64_t) {};
    /// Also judge the art, as `validate` does. A plain bake reports only what it repaired, guessed or lost.
    bool lint = false;

    /// `parallel_for` with a list of diagnostics for each task, merged in order.
    void for_each(size_t count, Diagnostics& diagnostics, const std::function<void(size_t, Diagnostics&)>& task) const {
        std::vector<Diagnostics> found(count);
        parallel_for(count, [&](size_t i) { task(i, found[i]); });
        for (const Diagnostics& each : found) diagnostics.merge(each);
    }
};

}  // namespace rigbake
