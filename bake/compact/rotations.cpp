#include "bake/compact/rotations.h"

#include <meshoptimizer.h>

#include <bit>
#include <optional>

#include "bake/compact/grid.h"

namespace rigbake {
namespace {

using Components = std::array<double, 4>;

constexpr double kRootTwo = 1.4142135623730951;
// The filter's scales that are tried, eight to each doubling from 16 to 32,767.
constexpr int kScaleRungs = 88;
// The error does not fall evenly with the scale, so this many below the one that a search finds are tried too.
constexpr int kLuckyRungs = 4;
// In a correction, a point whose error is handed on counts this much more than another.
constexpr double kHandingOnWeight = 4;
// A change of the component that is left out breaks the run of small differences, so it is put off until that one is
// this small. The others' rounding counts for more as it shrinks.
constexpr double kLeastOmitted = 0.4;
// Players that do not normalise stretch a limb by the rounding of a quaternion that is stored as four numbers.
constexpr double kCoarsestFloatStep = 0x1p-14, kFinestFloatStep = 0x1p-24;

int scale_at_rung(int rung) { return (((8 + rung % 8) << (rung / 8 + 1)) - 1) | 3; }

Components components_of(Quat q) { return {q.x, q.y, q.z, q.w}; }

std::vector<RotationCode> encode_rotations(std::span<const Quat> rotations, int scale) {
    std::vector<RotationCode> codes;
    codes.reserve(rotations.size());
    size_t omitted = 3;
    for (const Quat rotation : rotations) {
        const Components q = components_of(rotation);
        const size_t largest = std::ranges::max_element(q, {}, [](double x) { return std::abs(x); }) - q.begin();
        if (codes.empty() || std::abs(q[omitted]) < kLeastOmitted ||
            std::abs(q[largest]) * kRootTwo * scale > INT16_MAX)
            omitted = largest;
        const double factor = (q[omitted] < 0 ? -kRootTwo : kRootTwo) * scale;
        RotationCode& code = codes.emplace_back();
        for (size_t i = 0; i < 3; ++i) code[i] = static_cast<int16_t>(std::round(q[(omitted + 1 + i) % 4] * factor));
        code[3] = static_cast<int16_t>((scale & ~3) | static_cast<int>(omitted));
    }
    // The ends of a loop stay equal.
    if (rotations.front() == rotations.back()) codes.back() = codes.front();
    return codes;
}

RoundedRotations through_filter(std::span<const Quat> rotations, int scale) {
    RoundedRotations rounded{.codes = encode_rotations(rotations, scale)};
    std::vector<RotationCode> decoded = rounded.codes;
    meshopt_decodeFilterQuat(decoded.data(), decoded.size(), sizeof(RotationCode));
    rounded.values.reserve(decoded.size());
    for (const auto& [x, y, z, w] : decoded)
        rounded.values.push_back(Quat{1.0 * x, 1.0 * y, 1.0 * z, 1.0 * w} * (1.0 / INT16_MAX));
    return rounded;
}

RoundedRotations through_floats(std::span<const Quat> rotations, double step) {
    RoundedRotations rounded;
    Quat previous;
    for (const Quat q : rotations) {
        previous = dot(q, previous) < 0 ? -q : q;
        const auto [x, y, z, w] = previous;
        rounded.values.push_back({on_grid(x, step), on_grid(y, step), on_grid(z, step), on_grid(w, step)});
    }
    return rounded;
}

// About the bits that the differences from key to key will take.
uint64_t stored_bits(const RoundedRotations& rounded, double float_step) {
    uint64_t bits = 0;
    for (size_t key = 1; key < rounded.values.size(); ++key) {
        const Components change = components_of(rounded.values[key] + -rounded.values[key - 1]);
        for (size_t i = 0; i < 4; ++i) {
            const double steps =
                rounded.codes.empty() ? change[i] / float_step : rounded.codes[key][i] - rounded.codes[key - 1][i];
            bits += std::bit_width(static_cast<uint64_t>(2 * std::abs(steps)));
        }
    }
    return bits;
}

Affine placed_with(const RotationKey& key, Quat rotation) {
    return key.parent * to_affine({key.local.translation, normalised(rotation), key.local.scale});
}

// The small further turn that brings the points nearest to their places, by least squares.
Quat corrected(const RotationKey& key, std::span<const CarriedPoint> points) {
    const std::optional<Affine> to_parent = inverse(key.parent);
    if (!to_parent) return key.local.rotation;
    const Affine local = to_affine(key.local), model = key.parent * local;
    Affine inertia{{}, {}, {}, {}};
    Vec3 torque;
    for (const CarriedPoint& point : points) {
        const double weight = point.hands_on ? kHandingOnWeight : 1;
        const Vec3 arm = transform_vector(local, point.rounded);
        const Vec3 miss = transform_point(key.wanted, point.source) - transform_point(model, point.rounded);
        torque += cross(arm, transform_vector(*to_parent, miss)) * weight;
        for (size_t axis = 0; axis < 3; ++axis) {
            inertia.axis(axis) -= arm * (arm[axis] * weight);
            inertia.axis(axis)[axis] += dot(arm, arm) * weight;
        }
    }
    const std::optional<Affine> yielding = inverse(inertia);
    const Vec3 half = yielding ? transform_vector(*yielding, torque) / 2 : Vec3{};
    return normalised(Quat{half.x, half.y, half.z, 1} * key.local.rotation);
}

// The worst errors, or the limits for them, at the points that do not and that do hand on.
using PointErrors = std::array<double, 2>;

// Stops once a limit is passed.
PointErrors worst_errors(const RotationJob& job, std::span<const Quat> rotations, PointErrors limits) {
    PointErrors squares{};
    for (size_t i = 0; i < rotations.size(); ++i) {
        const Affine model = placed_with(job.keys[i], rotations[i]);
        for (const CarriedPoint& point : job.points) {
            const Vec3 miss = transform_point(model, point.rounded) - transform_point(job.keys[i].wanted, point.source);
            squares[point.hands_on] = std::max(squares[point.hands_on], dot(miss, miss));
        }
        if (squares[0] > limits[0] * limits[0] || squares[1] > limits[1] * limits[1]) break;
    }
    return {std::sqrt(squares[0]), std::sqrt(squares[1])};
}

struct CoarsestFit {
    RoundedRotations rounded;
    uint64_t bits = UINT64_MAX;
    bool holds = false;
};

CoarsestFit coarsest_fit(const RotationJob& job, std::span<const Quat> aims, PointErrors limits) {
    const auto holds = [&](std::span<const Quat> rotations) {
        const PointErrors errors = worst_errors(job, rotations, limits);
        return errors[0] <= limits[0] && errors[1] <= limits[1];
    };
    if (!holds(aims)) return {};
    CoarsestFit fit;
    const auto try_rung = [&](int rung) {
        RoundedRotations rounded = through_filter(aims, scale_at_rung(rung));
        if (!holds(rounded.values)) return false;
        const uint64_t bits = stored_bits(rounded, 0);
        fit = {std::move(rounded), bits, true};
        return true;
    };
    int good = kScaleRungs + 1;
    for (int bad = -1; good - bad > 1;) {
        const int middle = (good + bad) / 2;
        (try_rung(middle) ? good : bad) = middle;
    }
    for (int rung = good - 2; rung >= std::max(0, good - kLuckyRungs); --rung) {
        if (try_rung(rung)) good = rung;
    }
    for (double step = kCoarsestFloatStep; !fit.holds && step >= kFinestFloatStep; step /= 2) {
        fit.rounded = through_floats(aims, step);
        fit.bits = stored_bits(fit.rounded, step);
        fit.holds = holds(fit.rounded.values);
    }
    return fit;
}

}  // namespace

RoundedRotations round_rotations(const RotationJob& job) {
    std::vector<Quat> plain, correcting;
    for (const RotationKey& key : job.keys) {
        plain.push_back(key.local.rotation);
        if (job.may_correct) correcting.push_back(corrected(key, job.points));
    }
    const std::vector<Quat>& best = job.may_correct ? correcting : plain;
    // Where the joints above have left no room, a little is taken anyway; measuring the whole clip then tightens them.
    const PointErrors least = worst_errors(job, best, {HUGE_VAL, HUGE_VAL});
    const auto room = [&](double error) { return std::max(job.limit_metres - error, job.limit_metres / 10); };
    const PointErrors limits{least[0] + room(least[0]), least[1] + room(least[1]) * job.own_share};
    // Correcting allows a coarser scale, but puts noise into components that the source holds still.
    CoarsestFit fit = coarsest_fit(job, best, limits);
    if (job.may_correct) {
        CoarsestFit other = coarsest_fit(job, plain, limits);
        if (other.holds && other.bits <= fit.bits) fit = std::move(other);
    }
    return fit.rounded.values.empty() ? through_floats(best, kFinestFloatStep) : std::move(fit.rounded);
}

RoundedRotations round_rotation(Quat rotation, double radians) {
    // From a scale of 511. Whole doublings only, so that clips which hold one pose come to the same code.
    for (int rung = 40; rung <= kScaleRungs; rung += 8) {
        RoundedRotations rounded = through_filter({&rotation, 1}, scale_at_rung(rung));
        if (angle_between(normalised(rounded.values[0]), rotation) <= radians) return rounded;
    }
    return through_floats({&rotation, 1}, std::clamp(grid_step(radians / 2), kFinestFloatStep, kCoarsestFloatStep));
}

}  // namespace rigbake
