// Builds distance tables, for the baker and for curves that move. Inline, like bezier.h.
//
// Each span maps distance to t with a cubic that is exact at the span's ends and fitted by least squares between them.
// Spans are made as long as the tolerance and an even speed allow.
#pragma once

#include "bezier.h"
#include "layout.h"

namespace rbk::detail {

/// The speed along one segment. Horner's rule on the Bernstein form costs O(degree), where de Casteljau costs its
/// square.
class SegmentSpeed {
public:
    explicit SegmentSpeed(const Bezier& curve) : terms_(derivative(curve)) {
        double binomial = 1;
        for (uint32_t i = 1; i <= terms_.degree; ++i) {
            binomial = binomial * (terms_.degree + 1 - i) / i;
            terms_.points[i] = terms_.points[i] * binomial;
        }
    }

    double at(double t) const {
        Vec3d sum = terms_.points[0];
        double power = 1;
        for (uint32_t i = 1; i <= terms_.degree; ++i) {
            power *= t;
            sum = sum * (1 - t) + terms_.points[i] * power;
        }
        return length(sum);
    }

    /// Three-point Gauss-Legendre, for steps short enough that the speed is smooth.
    double integral(double from, double to) const {
        const double middle = (from + to) / 2, offset = (to - from) * 0.3872983346207417;
        return (to - from) * (5 * (at(middle - offset) + at(middle + offset)) + 8 * at(middle)) / 18;
    }

private:
    Bezier terms_;
};

/// The places inside a segment where it all but stops: cusps and hairpins. The speed is not smooth there.
struct SlowPoints {
    double t[RBK_PATH_MAX_DEGREE];
    uint32_t count = 0;
    double mean_speed = 0;
};

inline SlowPoints find_slow_points(const Bezier& curve, const SegmentSpeed& speed) {
    constexpr double kSlow = 0.2;  // Of the mean speed.
    const Bezier first = derivative(curve), second = derivative(first);
    const auto speeding_up = [&](double t) { return dot(evaluate(first, t), evaluate(second, t)); };
    const uint32_t steps = 16 * first.degree + 1;
    SlowPoints found;
    for (uint32_t i = 0; i < steps; ++i) found.mean_speed += speed.at((i + 0.5) / steps) / steps;
    // Starts and ends just inside, because a handle on its end point makes the test zero there.
    constexpr double kInset = 1e-6;
    double from = kInset, before = speeding_up(from);
    for (uint32_t i = 1; i <= steps && found.count < RBK_PATH_MAX_DEGREE; ++i) {
        const double to = lesser(static_cast<double>(i) / steps, 1 - kInset), after = speeding_up(to);
        if (before < 0 && after >= 0) {
            const double t = find_crossing(speeding_up, from, to);
            if (speed.at(t) < kSlow * found.mean_speed) found.t[found.count++] = t;
        }
        from = to, before = after;
    }
    return found;
}

struct SpanFit {
    float shape[2];
    double length;
    double error;        ///< The most that a looked-up place strays along the curve.
    double speed_error;  ///< Relative.
    double end_speed;    ///< The lesser of the two, in metres per unit of t.
};

inline SpanFit fit_span(const SegmentSpeed& speed, double from, double to) {
    constexpr int kSteps = 16;
    // The error has three lobes, so its peak exceeds the largest of the samples by well under this.
    constexpr double kBetweenSamples = 1.15;
    const double width = to - from;
    double along[kSteps + 1], speeds[kSteps + 1];
    along[0] = 0, speeds[0] = speed.at(from);
    for (int i = 1; i <= kSteps; ++i) {
        const double t = from + width * i / kSteps;
        along[i] = along[i - 1] + speed.integral(t - width / kSteps, t);
        speeds[i] = speed.at(t);
    }
    SpanFit fit{{1.0f / 3, 2.0f / 3}, along[kSteps], 0, 0, lesser(speeds[0], speeds[kSteps])};
    if (!(fit.length > 0)) return fit;

    // Weighted by the speed, so that it is the error in metres that is least.
    double aa = 0, ab = 0, bb = 0, ar = 0, br = 0;
    for (int i = 1; i < kSteps; ++i) {
        const double u = along[i] / fit.length, weight = speeds[i] * width / fit.length;
        const double a = 3 * u * (1 - u) * (1 - u) * weight, b = 3 * u * u * (1 - u) * weight;
        const double rest = (static_cast<double>(i) / kSteps - u * u * u) * weight;
        aa += a * a, ab += a * b, bb += b * b, ar += a * rest, br += b * rest;
    }
    const double determinant = aa * bb - ab * ab;
    fit.shape[0] = static_cast<float>(clamp((ar * bb - br * ab) / determinant, 0.0, 1.0));
    fit.shape[1] = static_cast<float>(clamp((br * aa - ar * ab) / determinant, 0.0, 1.0));

    for (int i = 0; i <= kSteps; ++i) {
        const double u = along[i] / fit.length, share = ease(fit.shape[0], fit.shape[1], u);
        const double speed_there = speed.at(from + width * share);
        const double stray =
            absolute(share - static_cast<double>(i) / kSteps) * width * greater(speed_there, speeds[i]);
        const double pace = speed_there * ease_slope(fit.shape[0], fit.shape[1], u) * width / fit.length;
        fit.error = greater(fit.error, stray * kBetweenSamples);
        fit.speed_error = greater(fit.speed_error, absolute(pace - 1));
    }
    return fit;
}

/// Fills a table segment by segment. `add` takes each entry, and returns false if there is no room for it.
template <class Add>
class TableBuilder {
public:
    TableBuilder(double tolerance, Add add) : tolerance_(tolerance), add_(add) {}

    /// A segment that is a single point gets no entry.
    bool add_segment(uint32_t segment, const Bezier& curve) {
        const SegmentSpeed speed(curve);
        const SlowPoints slow = find_slow_points(curve, speed);
        if (!(slow.mean_speed > 0)) return true;
        last_segment_ = segment;
        float from = 0;
        double width = 1;
        for (uint32_t piece = 0; piece <= slow.count; ++piece) {
            const float end = piece < slow.count ? static_cast<float>(slow.t[piece]) : 1.0f;
            while (from < end) {
                SpanFit fit{};
                const float to = longest_span(speed, slow.mean_speed, from, end, width, fit);
                if (!add_(layout::PathEntry{length_, segment, from, {fit.shape[0], fit.shape[1]}})) return false;
                length_ += fit.length;
                error_ = greater(error_, fit.error);
                from = to;
            }
        }
        return true;
    }

    /// Adds the entry for the end. A path of no length gets one span all the same.
    bool finish() {
        if (!(length_ > 0) && !add_(layout::PathEntry{0, last_segment_, 0, {0, 0}})) return false;
        return add_(layout::PathEntry{length_, last_segment_, 1, {0, 0}});
    }

    double length() const { return length_; }
    double error() const { return error_; }

private:
    static constexpr double kSpeedError = 0.009;   // Leaves room below 1% for what lies between the samples.
    static constexpr double kStopped = 0.02;       // Of the mean speed.
    static constexpr double kCuspReach = 10;       // Tolerances from a stop, within which the speed may be uneven.
    static constexpr double kNarrowest = 0x1p-22;  // Two steps of a float near 1.
    static constexpr int kTriesToLengthen = 4;

    /// How many times as wide the span could be: the error goes as the fourth power, and the speed's as the third.
    double room(const SpanFit& fit, double mean_speed) const {
        const bool at_cusp = fit.end_speed < kStopped * mean_speed && fit.length <= kCuspReach * tolerance_;
        const double excess = greater(fit.error / tolerance_, at_cusp ? 0 : fit.speed_error / kSpeedError);
        return 1 / square_root(square_root(greater(1 / 256.0, excess)));
    }

    /// `width` is the first to try, and becomes a guess for the next span.
    float longest_span(const SegmentSpeed& speed, double mean_speed, float from, float end, double& width,
                       SpanFit& best) const {
        float reached = from;
        for (int tries = 1;; ++tries) {
            const bool narrowest = !(width > kNarrowest);
            const float to = lesser(static_cast<float>(from + greater(kNarrowest, width)), end);
            if (to <= reached) return reached;
            const SpanFit fit = fit_span(speed, from, to);
            const double factor = room(fit, mean_speed);
            const bool holds = factor >= 1 || narrowest;
            width = (to - from) * clamp(factor * (holds || tries < 3 ? 0.98 : 0.8), 0.25, 4.0);
            if (holds) reached = to, best = fit;
            if (reached > from && (reached == end || (holds && factor < 1.1) || tries >= kTriesToLengthen))
                return reached;
        }
    }

    double tolerance_;
    Add add_;
    double length_ = 0, error_ = 0;
    uint32_t last_segment_ = 0;
};

}  // namespace rbk::detail
