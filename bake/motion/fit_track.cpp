#include "bake/motion/fit_track.h"

namespace rigbake {
namespace {

using CurveValue = std::array<double, 4>;

// Each halving cuts a cubic's error sixteenfold, so this many bring any curve down to rounding.
constexpr int kMaxFitHalvings = 8;

class TrackFitter {
public:
    TrackFitter(Track empty, const ExactCurve& curve, double tolerance)
        : track_(std::move(empty)), curve_(curve), tolerance_(tolerance), width_(component_count(track_.property)) {}

    /// Nothing if the track is linear and misses.
    std::optional<Track> fit(std::span<const double> times) {
        add_key(times.front(), value_at(times.front(), Side::kAfter));
        for (size_t i = 1; i < times.size(); ++i) {
            if (!add_span(times[i - 1], times[i], 0)) return std::nullopt;
            const CurveValue after = value_at(times[i], Side::kAfter);
            if (gap(after, last_) > tolerance_) add_key(times[i], after);
        }
        return std::move(track_);
    }

private:
    bool is_cubic() const { return track_.interpolation == Interpolation::kCubic; }
    bool is_rotation() const { return track_.property == Property::kRotation; }

    static double dot_values(const CurveValue& a, const CurveValue& b) {
        return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
    }

    CurveValue aligned(CurveValue value, const CurveValue& to) const {
        if (is_rotation() && dot_values(value, to) < 0) {
            for (double& part : value) part = -part;
        }
        return value;
    }

    CurveValue value_at(double seconds, Side side) const { return aligned(curve_(seconds, side), last_); }

    double gap(const CurveValue& a, CurveValue b) const {
        b = aligned(b, a);
        for (size_t i = 0; i < b.size(); ++i) b[i] -= a[i];
        return std::sqrt(dot_values(b, b)) * (is_rotation() ? 2 : 1);
    }

    void add_key(double seconds, const CurveValue& value) {
        track_.times.push_back(seconds);
        if (is_cubic()) track_.values.resize(track_.values.size() + width_);
        track_.values.insert(track_.values.end(), value.data(), value.data() + width_);
        if (is_cubic()) track_.values.resize(track_.values.size() + width_);
        last_ = value;
    }

    // The cubic through the ends and the two points that cut the span in three.
    void add_cubic_key(double from, double to) {
        const double span = to - from;
        const CurveValue p0 = last_, p1 = value_at(from + span / 3, Side::kAfter);
        const CurveValue p2 = aligned(curve_(to - span / 3, Side::kAfter), p1);
        const CurveValue p3 = aligned(curve_(to, Side::kBefore), p2);
        const size_t leaving = track_.values.size() - width_, arriving = track_.values.size();
        add_key(to, p3);
        for (size_t i = 0; i < width_; ++i) {
            track_.values[leaving + i] =
                (18 * (p1[i] - p0[i]) - 9 * (p2[i] - p0[i]) + 2 * (p3[i] - p0[i])) / (2 * span);
            track_.values[arriving + i] =
                (18 * (p3[i] - p2[i]) - 9 * (p3[i] - p1[i]) + 2 * (p3[i] - p0[i])) / (2 * span);
        }
    }

    bool add_span(double from, double to, int halvings) {
        const CurveValue start = last_;
        const size_t values = track_.values.size();
        if (is_cubic()) {
            add_cubic_key(from, to);
        } else {
            add_key(to, value_at(to, Side::kBefore));
        }
        bool fits = true;
        for (const double part : {0.13, 0.5, 0.87}) {
            const double seconds = from + (to - from) * part;
            fits = fits && gap(evaluate_track(track_, seconds), curve_(seconds, Side::kAfter)) <= tolerance_;
        }
        if (fits || !is_cubic() || halvings == kMaxFitHalvings) return fits || is_cubic();
        track_.times.pop_back();
        track_.values.resize(values);
        last_ = start;
        const double middle = (from + to) / 2;
        return add_span(from, middle, halvings + 1) && add_span(middle, to, halvings + 1);
    }

    Track track_;
    const ExactCurve& curve_;
    double tolerance_;
    size_t width_;
    CurveValue last_{};
};

}  // namespace

Track fit_track(uint32_t target, Property property, std::span<const double> times, const ExactCurve& curve,
                double tolerance) {
    std::optional<Track> track = TrackFitter({target, property, Interpolation::kLinear}, curve, tolerance).fit(times);
    if (!track) track = TrackFitter({target, property, Interpolation::kCubic}, curve, tolerance).fit(times);
    return std::move(track).value_or(Track{});
}

void put_track(Clip& clip, Track track) {
    for (Track& old : clip.tracks) {
        if (old.target != track.target || old.property != track.property) continue;
        old = std::move(track);
        return;
    }
    clip.tracks.push_back(std::move(track));
}

}  // namespace rigbake
