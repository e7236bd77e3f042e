#include "bake/clip/curves.h"

#include <algorithm>

#include "bake/geometry/polyline.h"
#include "formats/scene/evaluate.h"

namespace rigbake {
namespace {

constexpr double kShareOfRange = 1e-3;
// A quarter of a pixel at the edge of a picture 1080 high.
constexpr double kShareOfYfov = 4e-4;
constexpr double kMostSplinePieces = 256;

// Every key, both sides of every jump, and enough points of a spline that the lines between stay within `tolerance`.
std::vector<GraphPoint> curve_outline(const Track& track, double tolerance) {
    std::vector<GraphPoint> points;
    const auto add = [&](double seconds, Side side) {
        const double value = evaluate_track(track, seconds, side)[0];
        if (points.empty() || points.back().x != seconds || points.back().y != value)
            points.push_back({seconds, value});
    };
    for (size_t key = 0; key < track.times.size(); ++key) {
        const double end = track.times[key], span = key == 0 ? 0 : end - track.times[key - 1];
        if (track.interpolation == Interpolation::kCubic && span > 0) {
            // A chord strays by an eighth of the second derivative, which is largest at an end.
            const double* v = &track.values[3 * key - 2];
            const double rise = v[3] - v[0], out = v[1] * span, in = v[2] * span;
            const double bend = std::max(std::abs(6 * rise - 4 * out - 2 * in), std::abs(6 * rise - 2 * out - 4 * in));
            const double pieces =
                bend > 0 ? std::min(std::ceil(std::sqrt(bend / 8 / tolerance)), kMostSplinePieces) : 1;
            for (int left = static_cast<int>(pieces) - 1; left > 0; --left)
                add(end - span * left / pieces, Side::kAfter);
        }
        add(end, Side::kBefore);
        add(end, Side::kAfter);
    }
    return points;
}

double curve_tolerance(const NamedCurve& curve) {
    constexpr int kSplineProbes = 4;
    double low = HUGE_VAL, high = -HUGE_VAL, before = curve.track.times[0];
    for (const double seconds : curve.track.times) {
        for (int i = 0; i <= kSplineProbes; ++i) {
            const double value = evaluate_track(curve.track, before + (seconds - before) * i / kSplineProbes)[0];
            low = std::min(low, value), high = std::max(high, value);
        }
        before = seconds;
    }
    const double tolerance = kShareOfRange * (high - low);
    return curve.type == CurveType::kYfov ? std::min(tolerance, kShareOfYfov * std::abs(low)) : tolerance;
}

}  // namespace

std::vector<BakedCurve> bake_curves(const Scene& rig) {
    std::vector<BakedCurve> baked;
    std::map<std::tuple<uint32_t, CurveType, std::string>, size_t> numbers;
    for (uint32_t clip = 0; clip < rig.clips.size(); ++clip) {
        for (const NamedCurve& curve : rig.clips[clip].curves) {
            const auto [number, is_new] = numbers.try_emplace({curve.node, curve.type, curve.name}, baked.size());
            if (is_new) baked.push_back({curve.name, curve.node, curve.type, curve.rest});
            BakedCurve& into = baked[number->second];
            if (!into.clips.empty() && into.clips.back().clip == clip) continue;
            const auto first = static_cast<uint32_t>(into.keys.size());
            // Each step takes a little under half, and rounding the rest.
            const double share = 0.49 * curve_tolerance(curve);
            for (const GraphPoint key : fewest_points(curve_outline(curve.track, share), share))
                into.keys.push_back({narrow(key.x), narrow(key.y)});
            into.clips.push_back({clip, first, static_cast<uint32_t>(into.keys.size()) - first});
        }
    }
    return baked;
}

}  // namespace rigbake
