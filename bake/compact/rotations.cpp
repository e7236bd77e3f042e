#include "bake/compact/rotations.h"

#include <meshoptimizer.h>

#include <bit>
#include <optional>

#include "bake/compact/grid.h"
#include "bake/compact/tune.h"

namespace rigbake {
namespace {

using Components = std::array<double, 4>;

constexpr double kRootTwo = 1.4142135623730951;
// The filter's scales that are tried, eight to each doubling from 16 to 32,767.
constexpr int kScaleRungs = 88;
// A change of the component that is left out breaks the run of small differences, so it is put off until that one is
// this small. The others' rounding counts for more as it shrinks.
#define kLeastOmitted TUNE(OMIT, 0.4)
// Players that do not normalise stretch a limb by the rounding of a quaternion that is stored as four numbers.
constexpr double kCoarsestFloatStep = 0x1p-14, kFinestFloatStep = 0x1p-24;

int scale_at_rung(int rung) { return (((8 + rung % 8) << (rung / 8 + 1)) - 1) | 3; }

Components components_of(Quat q) { return {q.x, q.y, q.z, q.w}; }

RotationCode code_of(Quat rotation, size_t omitted, int scale) {
    const Components q = components_of(rotation);
    const double factor = (q[omitted] < 0 ? -kRootTwo : kRootTwo) * scale;
    RotationCode code{0, 0, 0, static_cast<int16_t>((scale & ~3) | static_cast<int>(omitted))};
    for (size_t i = 0; i < 3; ++i)
        code[i] = static_cast<int16_t>(std::clamp<double>(std::round(q[(omitted + 1 + i) % 4] * factor), -INT16_MAX, INT16_MAX));
    return code;
}

std::vector<Quat> decoded(std::vector<RotationCode> codes) {
    meshopt_decodeFilterQuat(codes.data(), codes.size(), sizeof(RotationCode));
    std::vector<Quat> rotations;
    rotations.reserve(codes.size());
    for (const auto& [x, y, z, w] : codes) rotations.push_back(Quat{1.0 * x, 1.0 * y, 1.0 * z, 1.0 * w} * (1.0 / INT16_MAX));
    return rotations;
}

// Which codes are tried for a key. A limb may twist about its length much further than it may swing, so among the codes
// along that twist there is often one that swings it less than the nearest does, and a coarser scale then holds.
struct CodeSearch {
    int reach = 0;   // codes to either side of the nearest
    Vec3 twist;      // the axis, in the joint's space
    Affine inertia;  // of the carried points, which prices a small turn

    double cost(Quat aim, Quat found) const {
        const Quat turn = conjugate(aim) * found;
        return dot({turn.x, turn.y, turn.z}, transform_vector(inertia, {turn.x, turn.y, turn.z}));
    }
};

RoundedRotations through_filter(std::span<const Quat> aims, int scale, const CodeSearch& search = {}) {
    const size_t tried = 2 * search.reach + 1;
    std::vector<RotationCode> codes;
    codes.reserve(aims.size() * tried);
    size_t omitted = 3;
    for (const Quat aim : aims) {
        const Components q = components_of(aim);
        const size_t largest = std::ranges::max_element(q, {}, [](double x) { return std::abs(x); }) - q.begin();
        if (codes.empty() || std::abs(q[omitted]) < kLeastOmitted || std::abs(q[largest]) * kRootTwo * scale > INT16_MAX)
            omitted = largest;
        for (int steps = -search.reach; steps <= search.reach; ++steps) {
            const Vec3 half = search.twist * (steps * TUNE(PITCH, 0.5) / scale);
            codes.push_back(code_of(normalised(aim * Quat{half.x, half.y, half.z, 1}), omitted, scale));
        }
    }
    const std::vector<Quat> values = decoded(codes);
    RoundedRotations rounded;
    for (size_t key = 0; key < aims.size(); ++key) {
        // The ends of a loop stay equal.
        const size_t from = key + 1 == aims.size() && aims.back() == aims.front() ? 0 : key;
        const auto own = std::span(values).subspan(from * tried, tried);
        const Quat& best = *std::ranges::min_element(own, {}, [&](Quat each) { return search.cost(aims[from], each); });
        rounded.values.push_back(best);
        rounded.codes.push_back(codes[&best - values.data()]);
    }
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
            const double steps = rounded.codes.empty() ? change[i] / float_step
                                                       : rounded.codes[key][i] - rounded.codes[key - 1][i];
            bits += std::bit_width(static_cast<uint64_t>(2 * std::abs(steps)));
        }
    }
    return bits;
}

Affine placed_with(const RotationKey& key, Quat rotation) {
    return key.parent * to_affine({key.local.translation, normalised(rotation), key.local.scale});
}

double weight_of(const CarriedPoint& point) { return point.hands_on ? TUNE(WEIGHT, 4) : 1; }

void add_inertia(Affine& inertia, Vec3 arm, double weight) {
    for (size_t axis = 0; axis < 3; ++axis) {
        inertia.axis(axis) -= arm * (arm[axis] * weight);
        inertia.axis(axis)[axis] += dot(arm, arm) * weight;
    }
}

CodeSearch search_along_twist(std::span<const CarriedPoint> points) {
    CodeSearch search{.inertia = {{}, {}, {}, {}}};
    for (const CarriedPoint& point : points) add_inertia(search.inertia, point.rounded, weight_of(point));
    const PrincipalAxes axes = principal_axes(search.inertia);
    search.twist = rotate(axes.rotation, {0, 0, 1});
    search.reach = int(TUNE(REACH, 4));
    return search;
}

// The small further turn that brings the points nearest to their places, by least squares.
Quat corrected(const RotationKey& key, std::span<const CarriedPoint> points) {
    const std::optional<Affine> to_parent = inverse(key.parent);
    if (!to_parent) return key.local.rotation;
    const Affine local = to_affine(key.local), model = key.parent * local;
    Affine inertia{{}, {}, {}, {}};
    Vec3 torque;
    for (const CarriedPoint& point : points) {
        const double weight = weight_of(point);
        const Vec3 arm = transform_vector(local, point.rounded);
        const Vec3 miss = transform_point(key.wanted, point.source) - transform_point(model, point.rounded);
        torque += cross(arm, transform_vector(*to_parent, miss)) * weight;
        add_inertia(inertia, arm, weight);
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

CoarsestFit coarsest_fit(const RotationJob& job, std::span<const Quat> aims, PointErrors limits, const CodeSearch& search) {
    const auto holds = [&](std::span<const Quat> rotations) {
        const PointErrors errors = worst_errors(job, rotations, limits);
        return errors[0] <= limits[0] && errors[1] <= limits[1];
    };
    if (!holds(aims)) return {};
    CoarsestFit fit;
    const auto try_rung = [&](int rung) {
        RoundedRotations rounded = through_filter(aims, scale_at_rung(rung), search);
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
    // The error does not fall evenly, so a few coarser scales may hold by luck.
    for (int rung = good - 2; rung >= std::max(0, good - int(TUNE(LUCK, 4))); --rung) {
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
    CoarsestFit fit = coarsest_fit(job, best, limits, search_along_twist(job.points));
    if (job.may_correct) {
        CoarsestFit other = coarsest_fit(job, plain, limits, {});
        if (other.holds && other.bits <= fit.bits * TUNE(PLAIN, 1.0)) fit = std::move(other);
    }
    return fit.rounded.values.empty() ? through_floats(best, kFinestFloatStep) : std::move(fit.rounded);
}

RoundedRotations round_rotation(Quat rotation, double radians) {
    // Whole doublings only, so that clips which hold one pose come to the same code.
    for (int rung = kScaleRungs / 2 / 8 * 8; rung <= kScaleRungs; rung += 8) {
        RoundedRotations rounded = through_filter({&rotation, 1}, scale_at_rung(rung));
        if (angle_between(normalised(rounded.values[0]), rotation) <= radians) return rounded;
    }
    return through_floats({&rotation, 1}, std::clamp(grid_step(radians / 2), kFinestFloatStep, kCoarsestFloatStep));
}

}  // namespace rigbake
