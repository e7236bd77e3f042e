// What retargeting costs, against compressing the clips that it makes.
#include <stdexcept>

#include "bake/clip/compress.h"
#include "bake/motion/merge.h"
#include "bake/rig/humanoid.h"
#include "formats/scene/edit.h"
#include "tests/bench/bench.h"
#include "tests/support/places.h"

namespace rigbake::test {
namespace {

const Scene& source_of_clips(const BenchFile& file) {
    const Scene& scene = bake_for_bench(file, Value::object({{"meshes", false}, {"error_at", "joints"}})).rig;
    if (scene.clips.empty()) throw std::runtime_error("the file has no clips");
    return scene;
}

// A humanoid's clips go to the sample character, and any other's to its own skeleton.
Scene target_for(const Scene& source) {
    static const BenchFile kCharacter{"character", source_path("samples/character.glb"), "game"};
    Scene target = find_humanoid(RestScene(source)).understood() ? source_of_clips(kCharacter) : source;
    target.clips.clear();
    return target;
}

void retarget_all(Scene& target, const Scene& source) {
    Diagnostics diagnostics;
    target.clips.clear();
    RetargetMemo memo;
    merge_clips(target, source, RetargetMode::kAlways, memo, {}, diagnostics);
    if (diagnostics.failed()) throw std::runtime_error(diagnostics.all().back().message);
}

void bench_retarget(benchmark::State& state, const BenchFile& file) {
    const Scene& source = source_of_clips(file);
    Scene target = target_for(source);
    retarget_all(target, source);
    const auto compress = [&] {
        Diagnostics diagnostics;
        benchmark::DoNotOptimize(
            compress_clips(target, std::vector(target.clips.size(), CodecSettings{}), {}, diagnostics));
    };
    const LeastTimes times = time_by_turns(
        state, [&] { retarget_all(target, source); }, compress);
    report_figure(state, file, "Retargeting", "compressions", times.work / times.yardstick);
}

// A cost that is linear in the frames gives 2, or less while what is done once for a rig still counts.
void bench_retarget_growth(benchmark::State& state, const BenchFile& file) {
    const Scene& whole = source_of_clips(file);
    Scene half = whole, target = target_for(whole);
    for (Clip& clip : half.clips) clip = cut_clip(clip, 0, clip.duration / 2);
    const LeastTimes times = time_by_turns(
        state, [&] { retarget_all(target, whole); }, [&] { retarget_all(target, half); });
    report_figure(state, file, "Retargeting twice the frames", "times", times.work / times.yardstick);
}

[[maybe_unused]] const bool kRetargetBenchmarks = add_file_benchmark("retarget", 3, bench_retarget) &&
                                                  add_file_benchmark("retarget_growth", 3, bench_retarget_growth);

}  // namespace
}  // namespace rigbake::test
