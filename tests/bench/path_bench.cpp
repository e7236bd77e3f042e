// Path lookups against what engines do: a 30-entry table for each cubic, interpolated linearly.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <ctime>

#include "bake/path/stages.h"
#include "formats/json/document.h"
#include "formats/json/paths.h"
#include "tests/support/places.h"
#include "tests/support/random.h"

namespace rigbake::test {
namespace {

constexpr size_t kPathFollowers = 4096;

BakedPath bake_bench_path(const std::string& name) {
    Diagnostics diagnostics;
    const Value document =
        parse_json(read_file(source_path("tests/data/paths/" + name + ".json")), name, diagnostics).value();
    const Source source = read_paths(document, name, diagnostics).value();
    return bake_paths({&source, 1}, {}, 1e-4, {}, diagnostics).paths.at(0);
}

std::vector<double> follower_distances(double length) {
    Random random(1);
    std::vector<double> distances(kPathFollowers);
    for (double& distance : distances) distance = random.uniform(0, length);
    return distances;
}

// As quick as it can be: one cubic, so no search for the segment; single precision; a search that does not branch.
struct PlainPathTable {
    static constexpr int kEntries = 30;
    float points[4][3];
    float distances[kEntries] = {};

    explicit PlainPathTable(const BakedPath& path) {
        for (size_t i = 0; i < 12; ++i) points[i / 3][i % 3] = narrow(widen(path.points[i / 3])[i % 3]);
        float last[3] = {points[0][0], points[0][1], points[0][2]}, next[3];
        for (int i = 1; i < kEntries; ++i) {
            evaluate(static_cast<float>(i) / (kEntries - 1), next);
            distances[i] = distances[i - 1] + std::hypot(next[0] - last[0], next[1] - last[1], next[2] - last[2]);
            std::copy_n(next, 3, last);
        }
    }

    void evaluate(float t, float* out) const {
        const float s = 1 - t, a = s * s * s, b = 3 * s * s * t, c = 3 * s * t * t, d = t * t * t;
        for (int k = 0; k < 3; ++k) out[k] = points[0][k] * a + points[1][k] * b + points[2][k] * c + points[3][k] * d;
    }

    [[gnu::noinline]] void position(float distance, float* out) const {
        distance = std::min(std::max(distance, 0.0f), distances[kEntries - 1]);
        int first = 0;
        for (int count = kEntries - 1; count > 1; count -= count / 2)
            first += distances[first + count / 2] <= distance ? count / 2 : 0;
        const float share = (distance - distances[first]) / (distances[first + 1] - distances[first]);
        evaluate((static_cast<float>(first) + share) * (1.0f / (kEntries - 1)), out);
    }
};

// The two take turns, and the quickest round of each counts, so that a busy machine does not skew the ratio.
void path_lookup(benchmark::State& state, const char* name) {
    const BakedPath baked = bake_bench_path(name);
    const PlayablePath playable(baked);
    const PlainPathTable plain(baked);
    const auto ours = follower_distances(baked.header.length),
               theirs = follower_distances(plain.distances[PlainPathTable::kEntries - 1]);
    std::vector<double> positions(3 * kPathFollowers);
    std::vector<float> plain_positions(3 * kPathFollowers);
    double best[3] = {HUGE_VAL, HUGE_VAL, HUGE_VAL};
    const auto time = [&](double& quickest, const auto& round) {
        const std::clock_t start = std::clock();
        for (int repeat = 0; repeat < 8; ++repeat) {
            round();
            benchmark::ClobberMemory();
        }
        quickest =
            std::min(quickest, static_cast<double>(std::clock() - start) * 1e9 / CLOCKS_PER_SEC / 8 / kPathFollowers);
    };
    benchmark::DoNotOptimize(plain_positions.data());
    while (state.KeepRunning()) {
        time(best[0], [&] {
            for (size_t i = 0; i < kPathFollowers; ++i)
                plain.position(static_cast<float>(theirs[i]), &plain_positions[3 * i]);
        });
        time(best[1], [&] {
            for (size_t i = 0; i < kPathFollowers; ++i)
                rbk_path_position(playable.get(), ours[i], RBK_WRAP_CLAMP, &positions[3 * i]);
        });
        time(best[2], [&] {
            rbk_path_positions(playable.get(), ours.data(), kPathFollowers, RBK_WRAP_CLAMP, positions.data());
        });
    }
    state.counters["plain_ns"] = best[0];
    state.counters["single_ratio"] = best[1] / best[0];
    state.counters["batch_ratio"] = best[2] / best[0];
}
BENCHMARK_CAPTURE(path_lookup, camera_rail, "camera_rail");
BENCHMARK_CAPTURE(path_lookup, race_track, "race_track");

void path_full_sample(benchmark::State& state) {
    const BakedPath baked = bake_bench_path("race_track");
    const PlayablePath playable(baked);
    const auto distances = follower_distances(baked.header.length);
    rbk_path_point point;
    for (size_t i = 0; state.KeepRunning(); ++i) {
        rbk_path_sample(playable.get(), RBK_PATH_BY_DISTANCE, distances[i % kPathFollowers], RBK_WRAP_LOOP, &point);
    }
}
BENCHMARK(path_full_sample);

void path_closest(benchmark::State& state) {
    const PlayablePath playable(bake_bench_path("race_track"));
    Random random(2);
    rbk_path_point point;
    while (state.KeepRunning()) {
        const double target[] = {random.uniform(0, 300), 0, random.uniform(0, 200)};
        rbk_path_closest(playable.get(), target, &point);
    }
}
BENCHMARK(path_closest);

void path_rebuild(benchmark::State& state) {
    const BakedPath baked = bake_bench_path("camera_rail");
    std::vector<float> points;
    for (const Vec3f point : baked.points) points.insert(points.end(), {point.x, point.y, point.z});
    const auto segments = static_cast<uint32_t>(baked.knots.size() - 1);
    std::vector<uint8_t> memory(rbk_path_build_size(3, segments, 16 * segments));
    rbk_path path;
    while (state.KeepRunning()) {
        if (rbk_path_build(points.data(), 3, segments, 1e-3, memory.data(), memory.size(), &path) == RBK_OK) continue;
        state.SkipWithError("the table does not fit");
    }
}
BENCHMARK(path_rebuild);

}  // namespace
}  // namespace rigbake::test
