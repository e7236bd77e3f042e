// How the cost of automatic weights grows from 10,000 to 100,000 vertices on 60 joints. The mesh is one tube as stout
// as a torso, whose factors fill in more than those of a figure with thin limbs do.
#include "bake/mesh/weights/auto_skin.h"
#include "tests/bake/parts/sleeve.h"
#include "tests/bench/bench.h"
#include "tests/bench/peak_memory.h"

namespace rigbake::test {
namespace {

void auto_skin_at_scale(benchmark::State& state) {
    const auto weighing = [&state](uint32_t rings, uint32_t sides) {
        return [&state, rings, sides] {
            Scene rig = chain_rig(60, 0.03);
            add_sleeve(rig, "Body", {-0.1, 1.9, 0.13, rings, sides});
            Diagnostics diagnostics;
            auto_skin(rig, {}, std::vector{NameRef{"Body"}}, {}, diagnostics);
            if (rig.meshes[0].skin == kNone) state.SkipWithError("no weights were found");
        };
    };
    const PeakMemory memory;
    const LeastTimes times = time_by_turns(state, weighing(500, 200), weighing(158, 63));
    state.counters["seconds_at_100k"] = times.work;
    state.counters["growth"] = times.work / times.yardstick;
    state.counters["added_MB"] = memory.added_megabytes();
}
BENCHMARK(auto_skin_at_scale)->Iterations(3)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace rigbake::test
