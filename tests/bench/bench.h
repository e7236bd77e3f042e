// What the benchmarks share: their input files, and timing as a ratio to a yardstick.
#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <string>

#include "cli/asset/inputs.h"
#include "formats/scene/scene.h"

namespace rigbake::test {

struct BenchFile {
    std::string name, path;
    std::string set;   ///< "game" or "mocap". Figures are summed up for each set.
    double scale = 0;  ///< Metres per unit, or 0 for the file's own.
    double rate = 30;  ///< Of the yardstick's frames.
};

struct BakedBenchFile {
    Scene rig;
    OpenAsset file;
};

/// The file baked with these recipe keys, which are kept for later calls. Throws if it does not bake.
const BakedBenchFile& bake_for_bench(const BenchFile& file, const Value& flags = Value::object());

using FileBenchmark = std::function<void(benchmark::State&, const BenchFile&)>;
/// Runs `body` as "NAME/FILE" for every input, with `rounds` iterations. Call it from a static initialiser.
bool add_file_benchmark(const char* name, int rounds, const FileBenchmark& body) noexcept;

struct LeastTimes {
    double work = HUGE_VAL, yardstick = HUGE_VAL;  ///< Seconds of this thread's CPU time.
};
/// Runs the two by turns, once each iteration, and keeps the least time of each. `prepare` goes untimed before both.
LeastTimes time_by_turns(
    benchmark::State& state, const std::function<void()>& work, const std::function<void()>& yardstick,
    const std::function<void()>& prepare = [] {});

/// How the last lines of a run sum up a figure over the files of a set.
enum class Summary : uint8_t { kGeometricMean, kTotal };
/// Shows `value` as the counter `unit`, and adds it to the summary of `figure`.
void report_figure(benchmark::State& state, const BenchFile& file, const std::string& figure, const std::string& unit,
                   double value, Summary summary = Summary::kGeometricMean);

}  // namespace rigbake::test
