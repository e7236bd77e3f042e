// rigbake_bench [FOLDER] [Google Benchmark's flags]
#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <map>
#include <stdexcept>

#include "cli/system/disk.h"
#include "formats/json/document.h"
#include "tests/bench/bench.h"
#include "tests/support/expect.h"
#include "tests/support/places.h"

namespace rigbake::test {
namespace {

struct PendingBenchmark {
    const char* name;
    int rounds;
    FileBenchmark body;
};

struct FigureSummary {
    Summary kind = Summary::kTotal;
    std::map<std::string, std::map<std::string, double>> values;  // by set and file
};

std::vector<PendingBenchmark>& pending_benchmarks() {
    static std::vector<PendingBenchmark> all;
    return all;
}

std::map<std::string, FigureSummary>& figure_summaries() {
    static std::map<std::string, FigureSummary> all;
    return all;
}

// A corpus.json in the folder lists its files, as {"files": {NAME: {"scale", "rate", "set"}}}.
std::vector<BenchFile> find_bench_files(const std::string& folder) {
    Diagnostics diagnostics;
    std::vector<BenchFile> files;
    if (const std::string list = join_path(folder, "corpus.json"); file_stamp(list)) {
        const Value document = parse_json(read_file(list), list, diagnostics).value_or(Value());
        for (const auto& [name, entry] : document["files"].members()) {
            files.push_back({name, join_path(folder, name), entry["set"].text(), entry["scale"].number(),
                             entry["rate"].number(30)});
        }
    } else {
        for (const std::string& name : list_files(folder, diagnostics)) {
            if (!has_source_extension(name) || has_extension(name, ".svg")) continue;
            files.push_back({name, join_path(folder, name), has_extension(name, ".bvh") ? "mocap" : "game"});
        }
    }
    fmt::print(stderr, "{}", listed(diagnostics));
    return files;
}

void print_summaries() {
    if (!figure_summaries().empty())
        fmt::print(stderr, "\nOver the files of each set (totals of bytes, geometric means of the rest):\n");
    for (const auto& [figure, summary] : figure_summaries()) {
        std::string line = fmt::format("{:<62}", figure);
        for (const auto& [set, values] : summary.values) {
            double total = 0, logarithms = 0;
            for (const auto& each : values) total += each.second, logarithms += std::log(each.second);
            line += summary.kind == Summary::kTotal
                        ? fmt::format("  {} {:<9.0f}", set, total)
                        : fmt::format("  {} {:<9.3g}", set, std::exp(logarithms / static_cast<double>(values.size())));
        }
        fmt::print(stderr, "{}\n", line);
    }
}

double thread_seconds() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

void register_file_benchmark(const PendingBenchmark& pending, const BenchFile& file) {
    const auto run = [&pending, file](benchmark::State& state) {
        try {
            pending.body(state, file);
        } catch (const std::runtime_error& error) {
            state.SkipWithError(error.what());
        }
    };
    benchmark::RegisterBenchmark(fmt::format("{}/{}", pending.name, file.name).c_str(), run)
        ->Iterations(pending.rounds)
        ->Unit(benchmark::kMillisecond);
}

}  // namespace

const BakedBenchFile& bake_for_bench(const BenchFile& file, const Value& flags) {
    static std::map<std::string, std::vector<std::pair<Value, std::unique_ptr<BakedBenchFile>>>> baked;
    for (const auto& [known, result] : baked[file.path]) {
        if (known == flags) return *result;
    }
    Value all = flags;
    if (file.scale > 0) all.set("scale", file.scale);
    Diagnostics diagnostics;
    std::optional<LoadedAsset> loaded = load_asset({&file.path, 1}, all, {}, diagnostics);
    if (!loaded) throw std::runtime_error(listed(diagnostics));
    auto& known = baked[file.path];
    return *known.emplace_back(flags, new BakedBenchFile{std::move(loaded->rig), std::move(loaded->opened)}).second;
}

bool add_file_benchmark(const char* name, int rounds, const FileBenchmark& body) noexcept {
    pending_benchmarks().push_back({name, rounds, body});
    return true;
}

LeastTimes time_by_turns(benchmark::State& state, const std::function<void()>& work,
                         const std::function<void()>& yardstick, const std::function<void()>& prepare) {
    const auto time = [&](const std::function<void()>& task) {
        prepare();
        const double start = thread_seconds();
        task();
        return thread_seconds() - start;
    };
    LeastTimes least;
    while (state.KeepRunning()) {
        least.yardstick = std::min(least.yardstick, time(yardstick));
        least.work = std::min(least.work, time(work));
    }
    return least;
}

void report_figure(benchmark::State& state, const BenchFile& file, const std::string& figure, const std::string& unit,
                   double value, Summary summary) {
    state.counters[unit] = value;
    FigureSummary& all = figure_summaries()[figure + ", " + unit];
    all.kind = summary;
    all.values[file.set][file.name] = value;
}

}  // namespace rigbake::test

int main(int count, char** arguments) try {
    using namespace rigbake::test;
    benchmark::Initialize(&count, arguments);
    const std::string folder = count > 1 ? arguments[1] : source_path("samples");
    const std::vector<BenchFile> files = count > 2 ? std::vector<BenchFile>{} : find_bench_files(folder);
    if (files.empty()) {
        fmt::print(
            stderr,
            "usage: rigbake_bench [FOLDER] [--benchmark_filter=REGEX]\nThe folder must hold glTF, FBX or BVH files.\n");
        return 2;
    }
    for (const PendingBenchmark& pending : pending_benchmarks()) {
        for (const BenchFile& file : files) register_file_benchmark(pending, file);
    }
    benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
    print_summaries();
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 3;
}
