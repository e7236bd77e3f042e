#include "bake/clip/rotation_axes.h"

#include <cstring>

#include "bake/clip/basis.h"

namespace rigbake {
namespace {

namespace layout = rbk::layout;

// The cosine from the centre beyond which p grows too fast to be cheap: |p| is then 1.7.
constexpr double kNearPole = -0.5;
constexpr size_t kCostedSegments = 12;
constexpr int kHighestOrder = 3;
// Under eight, since a channel that is flat also saves what the estimate leaves out: its step and its row widths.
constexpr double kBitsPerFineByte = 5;

using RotationRuns = std::vector<const RotationRun*>;

// How near the worst segment comes to the pole, given its better sign: -1 is on it.
double pole_clearance(const RotationRuns& runs, Quat centre) {
    double worst = 1;
    for (const RotationRun* run : runs) {
        const auto [low, high] = run->cosines(centre);
        worst = std::min<double>(worst, std::max(low, -high));
    }
    return worst;
}

Quat choose_centre(const RotationRuns& runs) {
    Quat mean = (*runs[0])[0];
    for (int round = 0; round < 2; ++round) {
        Quat sum{0, 0, 0, 0};
        for (const RotationRun* run : runs) {
            for (size_t t = run == runs[0] ? 0 : 1; t < run->frames; ++t)
                sum = sum + (*run)[t] * (dot((*run)[t], mean) < 0 ? -1 : 1);
        }
        mean = normalised(sum);
    }
    Quat best = mean;
    double clearance = pole_clearance(runs, mean);
    // A joint that spins passes opposite its mean, so look around for a centre that it stays clear of.
    for (int code = 1; code < 81 && clearance < kNearPole; ++code) {
        const auto digit = [code](int place) { return static_cast<double>((code / place + 1) % 3 - 1); };
        const Quat other = mean * normalised(Quat{digit(1), digit(3), digit(9), digit(27)});
        if (const double found = pole_clearance(runs, other); found > clearance) best = other, clearance = found;
    }
    return best;
}

/// The spread of the points' differences of each order, which for order 0 are the points themselves.
using Spreads = std::array<Affine, kHighestOrder + 1>;

RBK_INLINE Spreads measure_spreads(const RotationRuns& runs, Quat centre) {
    std::array<std::array<Spectrum, 6>, Spreads().size()> sums{};
    for (const RotationRun* run : runs) {
        Spectrum points[3];
        rotation_points(*run, {centre, {}}, points);
        size_t count = run->frames;
        for (std::array<Spectrum, 6>& sum : sums) {
            const Series inside = first_lanes(count);
            RIGBAKE_EACH_LANE (t) {
                const Vec3 p{points[0][t], points[1][t], points[2][t]};
                // Bits grow with the logarithm of a value, so a few large ones should not decide.
                const Vec3 weighted = p * (inside[t] / (std::sqrt(static_cast<float>(dot(p, p))) + 1e-9f));
                sum[0][t] += weighted.x * p.x, sum[1][t] += weighted.y * p.y, sum[2][t] += weighted.z * p.z;
                sum[3][t] += weighted.x * p.y, sum[4][t] += weighted.x * p.z, sum[5][t] += weighted.y * p.z;
            }
            if (count == 1) continue;
            --count;
            for (Spectrum& numbers : points) {
                Spectrum next{};
                std::memcpy(next.data(), &numbers[1], (kLanes - 1) * sizeof(double));
                RIGBAKE_EACH_LANE (t) numbers[t] = next[t] - numbers[t];
            }
        }
    }
    Spreads spreads;
    for (size_t order = 0; order < spreads.size(); ++order) {
        std::array<double, 6> sum;
        for (size_t i = 0; i < sum.size(); ++i) sum[i] = total(sums[order][i]);
        spreads[order] = {{sum[0], sum[3], sum[4]}, {sum[3], sum[1], sum[5]}, {sum[4], sum[5], sum[2]}, {}};
    }
    return spreads;
}

AxisNumbers quantise_axes(Quat centre, Quat turn, bool fine) {
    const auto number = [fine](double x) {
        return static_cast<int32_t>(fine ? std::round(x * layout::kAxisUnit * 256)
                                         : std::round(x * layout::kAxisUnit) * 256);
    };
    // Reversing two of the axes changes nothing else, and can always make w the largest number.
    Quat b = conjugate(turn);
    for (const Quat reversal : {Quat{1, 0, 0, 0}, Quat{0, 1, 0, 0}, Quat{0, 0, 1, 0}}) {
        if (const Quat other = reversal * conjugate(turn); std::abs(other.w) > std::abs(b.w)) b = other;
    }
    AxisNumbers numbers{0, 0, 0, 1, number(b.x / b.w), number(b.y / b.w), number(b.z / b.w)};
    const Quat a = centre * conjugate(decode_axes(numbers).b);
    const double largest = std::max({std::abs(a.x), std::abs(a.y), std::abs(a.z), std::abs(a.w)});
    numbers[0] = number(a.x / largest), numbers[1] = number(a.y / largest);
    numbers[2] = number(a.z / largest), numbers[3] = number(a.w / largest);
    return numbers;
}

// The logarithm to base two, straight between the powers of two.
RBK_INLINE float rough_log2(float x) {
    return static_cast<float>(std::bit_cast<int32_t>(x) - std::bit_cast<int32_t>(1.0f)) * 0x1p-23f;
}

RBK_INLINE double estimate_bits(const RotationRuns& runs, const RotationAxes& axes, double step) {
    Series bits{};
    const double per_step = 1 / step;
    for (const RotationRun* run : runs) {
        Spectrum points[3];
        rotation_points(*run, axes, points);
        const SegmentBasis& basis = segment_basis(run->frames);
        for (const Spectrum& numbers : points) {
            Series values;
            RIGBAKE_EACH_LANE (t) values[t] = static_cast<float>(numbers[t] * per_step);
            const Series coefficients = basis.analyse(values);
            RIGBAKE_EACH_LANE (k) bits[k] += rough_log2(1 + 4 * coefficients[k] * coefficients[k]);
        }
    }
    return total(bits) / 2;
}

}  // namespace

RotationAxes decode_axes(const AxisNumbers& numbers) {
    const auto at = [&](size_t i) { return static_cast<double>(numbers[i]); };
    return {normalised(Quat{at(0), at(1), at(2), at(3)}),
            normalised(Quat{at(4), at(5), at(6), layout::kAxisUnit * 256})};
}

AxisNumbers choose_axes(const Track& track, const Timeline& timeline, double step) {
    TrackPlayer player(track);
    std::vector<RotationRun> rotations;
    rotations.reserve(timeline.segment_count());
    for (size_t i = 0; i < timeline.segment_count(); ++i)
        rotations.push_back(rotation_run(player, timeline, timeline.segment(i)));
    const auto runs_of = [&](size_t most) {
        RotationRuns runs;
        for (const size_t segment : timeline.sample_segments(most)) runs.push_back(&rotations[segment]);
        return runs;
    };
    const RotationRuns all = runs_of(SIZE_MAX), some = runs_of(kCostedSegments), many = runs_of(4 * kCostedSegments);
    const Quat centre = choose_centre(all);
    const double share = static_cast<double>(some.size()) / static_cast<double>(all.size());

    AxisNumbers best{};
    double fewest = HUGE_VAL;
    const auto consider = [&](Quat turn, bool fine) {
        const AxisNumbers numbers = quantise_axes(centre, turn, fine);
        const RotationAxes axes = decode_axes(numbers);
        const double bits = on_widest_lanes([&] { return estimate_bits(some, axes, step); }) +
                            (fine ? kBitsPerFineByte * layout::kAxisNumbers * share : 0);
        const bool better = !(bits >= fewest);
        if (better) best = numbers, fewest = bits;
        return better;
    };
    Quat best_turn;
    for (const Affine& spread : on_widest_lanes([&] { return measure_spreads(many, centre); })) {
        if (const Quat turn = principal_axes(spread).rotation; consider(turn, true)) best_turn = turn;
    }
    consider(best_turn, false);
    return best;
}

RotationRun rotation_run(TrackPlayer& player, const Timeline& timeline, FrameRange frames) {
    const auto at = [&](double seconds, Side side) {
        const auto [x, y, z, w] = player.at(seconds, side);
        return Quat{x, y, z, w};
    };
    RotationRun run;
    run.frames = frames.count;
    Quat previous = at(timeline.times[frames.first], timeline.side(frames.first));
    for (size_t t = 0; t < kLanes; ++t) {
        run.x[t] = previous.x, run.y[t] = previous.y, run.z[t] = previous.z, run.w[t] = previous.w;
        if (t + 1 >= frames.count) continue;
        const size_t frame = frames.first + t + 1;
        const Quat next = at(timeline.times[frame], timeline.side(frame));
        // Near half a turn the sign of the product could go either way, so ask the source which way it went.
        constexpr double kNearHalfTurn = 0.01;
        if (std::abs(dot(previous, next)) < kNearHalfTurn && !timeline.jumps_after(frame - 1)) {
            const Quat middle = at((timeline.times[frame - 1] + timeline.times[frame]) / 2, Side::kAfter);
            previous = dot(previous, middle) < 0 ? -middle : middle;
        }
        previous = dot(previous, next) < 0 ? -next : next;
    }
    return run;
}

}  // namespace rigbake
