// Whether compression's time and memory grow in step with the input: each case runs at a tenth and at full size.
#include <ctime>

#include "bake/clip/compress.h"
#include "cli/system/parallel.h"
#include "tests/bake/clip/random_rig.h"
#include "tests/bench/bench.h"
#include "tests/bench/peak_memory.h"

namespace rigbake::test {
namespace {

void compress_at_scale(benchmark::State& state) {
    Random random(1);
    Scene rig = random_rig(random, {.joints = static_cast<uint32_t>(state.range(0)), .longest_chain = 12});
    for (int64_t i = 0; i < state.range(2); ++i) {
        rig.clips.push_back(random_clip(random, rig, Motion::kSmooth, static_cast<size_t>(state.range(1))));
    }
    const ParallelFor pool =
        make_parallel_for(state.range(3) == 0 ? available_cores() : static_cast<unsigned>(state.range(3)));
    // The CPU time in loops that threads can share says how far more cores would help, even on a busy machine.
    std::clock_t shared = 0;
    bool inside = false;
    const Context context{[&](size_t count, const std::function<void(size_t)>& task) {
        if (inside || count < 2) return pool(count, task);
        const std::clock_t start = std::clock();
        inside = true;
        pool(count, task);
        inside = false;
        shared += std::clock() - start;
    }};
    const PeakMemory memory;
    const std::clock_t start = std::clock();
    while (state.KeepRunning()) {
        Diagnostics diagnostics;
        compress_clips(rig, std::vector<CodecSettings>(rig.clips.size()), context, diagnostics);
        if (!diagnostics.all().empty()) state.SkipWithError(diagnostics.all()[0].message.c_str());
    }
    state.counters["parallel_share"] = static_cast<double>(shared) / static_cast<double>(std::clock() - start);
    state.counters["added_MB"] = memory.added_megabytes();
}
BENCHMARK(compress_at_scale)
    ->ArgNames({"joints", "frames", "clips", "threads"})
    ->Args({30, 4'500, 1, 1})
    ->Args({30, 45'000, 1, 1})
    ->Args({30, 45'000, 1, 0})
    ->Args({100, 300, 1, 1})
    ->Args({1'000, 300, 1, 1})
    ->Args({30, 40, 76, 1})
    ->Args({30, 40, 760, 1})
    ->Iterations(1)
    ->MeasureProcessCPUTime()
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace rigbake::test
