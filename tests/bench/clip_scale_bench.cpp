// Whether compression's time and memory grow in step with the input: each case runs at a tenth and at full size.
#include <malloc.h>

#include <fstream>

#include "bake/clip/compress.h"
#include "cli/parallel.h"
#include "tests/bake/clip/random_rig.h"
#include "tests/bench/bench.h"

namespace rigbake::test {
namespace {

double status_megabytes(const std::string& key) {
    std::ifstream status("/proc/self/status");
    double kilobytes = 0;
    for (std::string word; status >> word;) {
        if (word == key) status >> kilobytes;
    }
    return kilobytes / 1024;
}

void compress_at_scale(benchmark::State& state) {
    Random random(1);
    Scene rig = random_rig(random, {.joints = static_cast<uint32_t>(state.range(0)), .longest_chain = 12});
    for (int64_t i = 0; i < state.range(2); ++i) {
        rig.clips.push_back(random_clip(random, rig, Motion::kSmooth, static_cast<size_t>(state.range(1))));
    }
    const Context context{
        make_parallel_for(state.range(3) == 0 ? available_cores() : static_cast<unsigned>(state.range(3)))};
    malloc_trim(0);
    std::ofstream("/proc/self/clear_refs") << "5";  // restarts the peak
    const double before = status_megabytes("VmRSS:");
    while (state.KeepRunning()) {
        Diagnostics diagnostics;
        compress_clips(rig, std::vector<CodecSettings>(rig.clips.size()), context, diagnostics);
        if (!diagnostics.all().empty()) state.SkipWithError(diagnostics.all()[0].message.c_str());
    }
    state.counters["added_MB"] = status_megabytes("VmHWM:") - before;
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
