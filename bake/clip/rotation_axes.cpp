#include "bake/clip/rotation_axes.h"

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

using RotationRuns = std::vector<std::span<const Quat>>;  // a segment each

// How near the worst segment comes to the pole, given its better sign: -1 is on it.
double pole_clearance(const RotationRuns& runs, Quat centre) {
    double worst = 1;
    for (const std::span<const Quat> run : runs) {
        double low = 1, high = -1;
        for (const Quat q : run) low = std::min(low, dot(q, centre)), high = std::max(high, dot(q, centre));
        worst = std::min(worst, std::max(low, -high));
    }
    return worst;
}

Quat choose_centre(std::span<const Quat> rotations, const RotationRuns& runs) {
    Quat mean = rotations[0];
    for (int round = 0; round < 2; ++round) {
        Quat sum{0, 0, 0, 0};
        for (const Quat q : rotations) sum = sum + (dot(q, mean) < 0 ? -q : q);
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

// The principal axes of the points' differences of some order, which for order 0 are the points themselves.
Quat principal_turn(const RotationRuns& runs, Quat centre, int order) {
    Affine spread{{}, {}, {}, {}};
    std::array<Vec3, layout::kMaxSegmentFrames> points;
    for (const std::span<const Quat> run : runs) {
        rotation_points(run, {centre, {}}, points);
        size_t count = run.size();
        for (int round = 0; round < order && count > 1; ++round, --count) {
            for (size_t i = 0; i + 1 < count; ++i) points[i] = points[i + 1] - points[i];
        }
        for (const Vec3 p : std::span(points).first(count)) {
            // Bits grow with the logarithm of a value, so a few large ones should not decide.
            const Vec3 weighted = p / (length(p) + 1e-9);
            spread = add_scaled(spread, {weighted * p.x, weighted * p.y, weighted * p.z, {}}, 1);
        }
    }
    return principal_axes(spread).rotation;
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
double rough_log2(double x) { return static_cast<double>(std::bit_cast<int64_t>(x)) * 0x1p-52 - 1023; }

double estimate_bits(const RotationRuns& runs, const AxisNumbers& numbers, double step) {
    const RotationAxes axes = decode_axes(numbers);
    std::array<Vec3, layout::kMaxSegmentFrames> points;
    double bits = 0;
    for (const std::span<const Quat> run : runs) {
        rotation_points(run, axes, points);
        for (size_t axis = 0; axis < 3; ++axis) {
            Series values{};
            for (size_t i = 0; i < run.size(); ++i) set_element(values, i, points[i][axis] / step);
            const Series coefficients = segment_basis(run.size()).analyse(values);
            for (size_t k = 0; k < run.size(); ++k)
                bits += rough_log2(1 + 4.0 * element(coefficients, k) * element(coefficients, k)) / 2;
        }
    }
    return bits;
}

}  // namespace

RotationAxes decode_axes(const AxisNumbers& numbers) {
    const auto at = [&](size_t i) { return static_cast<double>(numbers[i]); };
    return {normalised(Quat{at(0), at(1), at(2), at(3)}),
            normalised(Quat{at(4), at(5), at(6), layout::kAxisUnit * 256})};
}

AxisNumbers choose_axes(const Track& track, const Timeline& timeline, double step) {
    TrackPlayer player(track);
    std::vector<Quat> rotations(timeline.times.size());
    rotation_frames(player, timeline, {0, rotations.size()}, rotations);
    const auto runs_of = [&](size_t most) {
        RotationRuns runs;
        for (const size_t segment : timeline.sample_segments(most)) {
            runs.push_back(
                std::span(rotations).subspan(timeline.segment(segment).first, timeline.segment(segment).count));
        }
        return runs;
    };
    const RotationRuns all = runs_of(SIZE_MAX), some = runs_of(kCostedSegments), many = runs_of(4 * kCostedSegments);
    const Quat centre = choose_centre(rotations, all);
    const double share = static_cast<double>(some.size()) / static_cast<double>(all.size());

    AxisNumbers best{};
    double fewest = HUGE_VAL;
    const auto consider = [&](Quat turn, bool fine) {
        const AxisNumbers numbers = quantise_axes(centre, turn, fine);
        const double bits =
            estimate_bits(some, numbers, step) + (fine ? kBitsPerFineByte * layout::kAxisNumbers * share : 0);
        const bool better = !(bits >= fewest);
        if (better) best = numbers, fewest = bits;
        return better;
    };
    Quat best_turn;
    for (int order = 0; order <= kHighestOrder; ++order) {
        if (const Quat turn = principal_turn(many, centre, order); consider(turn, true)) best_turn = turn;
    }
    consider(best_turn, false);
    return best;
}

void rotation_frames(TrackPlayer& player, const Timeline& timeline, FrameRange frames, std::span<Quat> rotations) {
    const auto at = [&](double seconds, Side side) {
        const auto [x, y, z, w] = player.at(seconds, side);
        return Quat{x, y, z, w};
    };
    for (size_t i = 0; i < frames.count; ++i) {
        const size_t frame = frames.first + i;
        rotations[i] = at(timeline.times[frame], timeline.side(frame));
        if (i == 0) continue;
        // Near half a turn the sign of the product could go either way, so ask the source which way it went.
        constexpr double kNearHalfTurn = 0.01;
        Quat previous = rotations[i - 1];
        if (std::abs(dot(previous, rotations[i])) < kNearHalfTurn && !timeline.jumps_after(frame - 1)) {
            const Quat middle = at((timeline.times[frame - 1] + timeline.times[frame]) / 2, Side::kAfter);
            previous = dot(previous, middle) < 0 ? -middle : middle;
        }
        if (dot(previous, rotations[i]) < 0) rotations[i] = -rotations[i];
    }
}

void rotation_points(std::span<const Quat> rotations, const RotationAxes& axes, std::span<Vec3> points) {
    const Quat centre = axes.a * axes.b;
    double low = 1, high = -1;
    for (const Quat q : rotations) low = std::min(low, dot(q, centre)), high = std::max(high, dot(q, centre));
    const Quat undo_a = low >= -high ? conjugate(axes.a) : -conjugate(axes.a), undo_b = conjugate(axes.b);
    for (size_t i = 0; i < rotations.size(); ++i) {
        const Quat r = undo_a * rotations[i] * undo_b;
        points[i] = Vec3{r.x, r.y, r.z} * (1 / std::max(1 + r.w, 1e-12));
    }
}

}  // namespace rigbake
