#include "formats/fbx/between.h"

#include <algorithm>
#include <utility>

#include "formats/scene/evaluate.h"

namespace rigbake::fbx {
namespace {

// Of a quaternion's or a scale's components, or in metres: a tenth of what the default bound allows a metre from a
// joint. A spline is then held to a fifth of that.
constexpr double kStraightEnough = 5e-6, kSplineShare = 0.2;
// Gaps are halved at most this often.
constexpr int kDeepestSplit = 6;
// Where a line is tested, and near where a cubic through the thirds is worst. No whole number of turns hides at either.
constexpr double kLineProbe = 0.382, kSplineProbe = 0.149;

using Numbers = std::array<double, 4>;

Numbers numbers_of(const Transform& local, Property property) {
    const Quat q = local.rotation;
    const Vec3 v = property == Property::kScale ? local.scale : local.translation;
    return property == Property::kRotation ? Numbers{q.x, q.y, q.z, q.w} : Numbers{v.x, v.y, v.z, 0};
}

// `value`, or the same rotation in the hemisphere of `near`.
Numbers aligned(Numbers value, const Numbers& near, Property property) {
    const double agreement = value[0] * near[0] + value[1] * near[1] + value[2] * near[2] + value[3] * near[3];
    if (property == Property::kRotation && agreement < 0) value = {-value[0], -value[1], -value[2], -value[3]};
    return value;
}

class CurveFollower {
public:
    CurveFollower(const FollowJob& job, Allowance& allowance) : job_(job), allowance_(allowance) {}

    bool run() {
        find_bent_tracks();
        for (Spline& spline : splines_) add_key(spline, job_.samples[0].seconds, key_of(*spline.source.track, 0), {});
        for (gap_ = 0; gap_ + 1 < job_.samples.size() && !splines_.empty() && !exhausted_; ++gap_) {
            start().seconds < end().seconds ? fit(0, 1, 0) : jump();
        }
        if (exhausted_) return false;
        for (Spline& spline : splines_) *spline.source.track = std::move(spline.keys);
        return true;
    }

private:
    struct Spline {
        SampledTrack source;
        double tolerance = 0;
        Track keys;
        Numbers last{};
    };

    const Sample& start() const { return job_.samples[gap_]; }
    const Sample& end() const { return job_.samples[gap_ + 1]; }
    double seconds_at(double share) const { return std::lerp(start().seconds, end().seconds, share); }
    bool is_straight() const { return job_.straight[gap_] || end().time == start().time; }

    static Numbers key_of(const Track& track, size_t key) {
        Numbers value{};
        const size_t width = component_count(track.property);
        std::copy_n(&track.values[key * width], width, value.begin());
        return value;
    }

    // A translation is also held to a share of its own range, since the scale above it is not known here.
    double tolerance_of(const Track& track) const {
        if (track.property != Property::kTranslation) return kStraightEnough;
        Box box;
        for (size_t i = 0; i < track.values.size(); i += 3)
            box.add({track.values[i], track.values[i + 1], track.values[i + 2]});
        const double metre = 1 / job_.metres_per_unit;
        return kStraightEnough * std::clamp(10 * length(box.size()), metre / 100, metre);
    }

    std::span<const Transform> evaluate(double share) {
        exhausted_ = exhausted_ || !allowance_.fits(job_.cost);
        if (!exhausted_) allowance_.spend(job_.cost);
        return job_.evaluate({0, start().time + std::llround(share * static_cast<double>(end().time - start().time))});
    }

    void find_bent_tracks() {
        std::vector<Spline> straight;
        for (const SampledTrack& source : job_.tracks) {
            const Track& track = *source.track;
            straight.push_back({source, tolerance_of(track), {track.target, track.property, Interpolation::kCubic}});
        }
        for (gap_ = 0; gap_ + 1 < job_.samples.size() && !straight.empty() && !exhausted_; ++gap_) {
            if (is_straight() || start().seconds == end().seconds) continue;
            const std::span<const Transform> locals = evaluate(kLineProbe);
            std::erase_if(straight, [&](const Spline& each) {
                const Property property = each.keys.property;
                const Numbers line = evaluate_track(*each.source.track, seconds_at(kLineProbe));
                const Numbers curve = aligned(numbers_of(locals[each.source.slot], property), line, property);
                for (size_t i = 0; i < component_count(property); ++i) {
                    if (std::abs(curve[i] - line[i]) > each.tolerance) return splines_.push_back(each), true;
                }
                return false;
            });
        }
    }

    // One for each spline.
    std::vector<Numbers> values_at(double share) {
        const bool evaluated = share < 1 && !is_straight();
        const std::span<const Transform> locals = evaluated ? evaluate(share) : std::span<const Transform>();
        std::vector<Numbers> values;
        values.reserve(splines_.size());
        for (const Spline& spline : splines_) {
            values.push_back(evaluated    ? numbers_of(locals[spline.source.slot], spline.keys.property)
                             : share == 1 ? key_of(*spline.source.track, gap_ + 1)
                                          : evaluate_track(*spline.source.track, seconds_at(share)));
        }
        return values;
    }

    static void add_key(Spline& spline, double seconds, const Numbers& value, const Numbers& incoming) {
        const size_t width = component_count(spline.keys.property);
        spline.keys.times.push_back(seconds);
        for (const Numbers& part : {incoming, value, Numbers{}}) {
            spline.keys.values.insert(spline.keys.values.end(), part.begin(), part.begin() + width);
        }
        spline.last = value;
    }

    void jump() {
        for (Spline& spline : splines_) {
            const Track& track = *spline.source.track;
            const Numbers value = aligned(key_of(track, gap_ + 1), spline.last, track.property);
            if (key_of(track, gap_ + 1) != key_of(track, gap_)) add_key(spline, end().seconds, value, {});
        }
    }

    // Adds the cubic through the ends and thirds of this part of the gap, or else one for each half.
    void fit(double from, double to, int depth) {
        const auto at = [&](double share) { return values_at(std::lerp(from, to, share)); };
        std::vector<Numbers> probe = at(kSplineProbe), second = at(1.0 / 3), third = at(2.0 / 3), last = at(1);
        const double seconds = seconds_at(to) - seconds_at(from);
        if (!(seconds > 0)) return;
        std::vector<Numbers> outgoing(splines_.size()), incoming(splines_.size());
        bool fits = true;
        for (size_t k = 0; k < splines_.size(); ++k) {
            const Property property = splines_[k].keys.property;
            const Numbers a = splines_[k].last, p = aligned(probe[k], a, property), b = aligned(second[k], p, property),
                          c = aligned(third[k], b, property), d = last[k] = aligned(last[k], c, property);
            for (size_t i = 0; i < component_count(property); ++i) {
                constexpr double kU = kSplineProbe;
                const double rise = d[i] - a[i], out = 9 * (b[i] - a[i]) - 4.5 * (c[i] - a[i]) + rise,
                             in = 9 * (d[i] - c[i]) - 4.5 * (d[i] - b[i]) + rise;
                const double found = a[i] + rise * kU * kU * (3 - 2 * kU) + kU * (kU - 1) * (out * (kU - 1) + in * kU);
                fits = fits && std::abs(found - p[i]) <= splines_[k].tolerance * kSplineShare;
                outgoing[k][i] = out / seconds;
                incoming[k][i] = in / seconds;
            }
        }
        if (!fits && depth < kDeepestSplit && !exhausted_) {
            fit(from, (from + to) / 2, depth + 1);
            fit((from + to) / 2, to, depth + 1);
            return;
        }
        for (size_t k = 0; k < splines_.size(); ++k) {
            const size_t width = component_count(splines_[k].keys.property);
            std::copy_n(outgoing[k].begin(), width, splines_[k].keys.values.end() - width);
            add_key(splines_[k], seconds_at(to), last[k], incoming[k]);
        }
    }

    const FollowJob& job_;
    Allowance& allowance_;
    std::vector<Spline> splines_;
    size_t gap_ = 0;
    bool exhausted_ = false;
};

}  // namespace

bool is_sampled(const Curve& curve, const Clock& clock) {
    constexpr double kSlowestSampling = 19.5;
    const double seconds =
        static_cast<double>(curve.last_time() - curve.first_time()) / static_cast<double>(clock.second);
    const auto gaps = static_cast<double>(curve.key_count() - 1);
    return gaps > 1 && gaps >= seconds * std::min(kSlowestSampling, 0.9 * clock.frame_rate);
}

void survey_turn(std::span<const Curve* const> angles, std::span<const Sample> samples, const Clock& clock,
                 TurnSurvey& survey) {
    // Writing a rotation another way changes some angle by 180 degrees or more, less its true motion.
    constexpr double kLeastFlip = 135;
    survey.follows_angles = false;
    for (const Curve* curve : angles) {
        survey.follows_angles = survey.follows_angles || !is_sampled(*curve, clock);
        double to = curve->value(samples[0].time, samples[0].edge);
        for (size_t gap = 0; gap + 1 < samples.size(); ++gap) {
            const Sample &start = samples[gap], &end = samples[gap + 1];
            const double from = std::exchange(to, curve->value(end.time, end.edge)), step = to - from;
            if (std::abs(step) < kLeastFlip || start.seconds == end.seconds) continue;
            const Ticks span = end.time - start.time;
            const double before = from - curve->value(start.time - span, Edge::kAt),
                         after = curve->value(end.time + span, Edge::kAt) - to;
            const bool steady = before / step > 0.5 || after / step > 0.5 || curve->key_count() == 2;
            survey.flips[gap] = survey.flips[gap] || !steady;
            survey.follows_angles = survey.follows_angles || (steady && std::abs(step) >= 180);
        }
    }
}

bool follow_curves(const FollowJob& job, Allowance& allowance) {
    return job.tracks.empty() || CurveFollower(job, allowance).run();
}

}  // namespace rigbake::fbx
