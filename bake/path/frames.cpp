#include "bake/path/frames.h"

#include <algorithm>

#include "formats/base/trig.h"
#include "formats/runtime/src/path/frame.h"
#include "formats/runtime/src/path/table.h"

namespace rigbake {
namespace {

constexpr double kFrameStep = radians(2);          // The most that the tangent or the tilt turns between samples.
constexpr double kFrameTolerance = radians(0.06);  // At the samples, which leaves room below 0.1° between them.
constexpr double kVertical = 1e-3;                 // Nearer to `up` than this, a tangent has no level frame.

struct FrameSample {
    uint32_t segment;
    double t, distance;
    Vec3 tangent;
    double swerve = 0;  // The roll that the step from the sample before adds to the least rotation.
    Vec3 up;
};

std::optional<Vec3> level_frame_up(Vec3 tangent, Vec3 up) {
    const Vec3 across = up - tangent * dot(up, tangent);
    return length(across) > kVertical ? std::optional(normalised(across)) : std::nullopt;
}

// Carries `up` from one tangent to the next by the least rotation. Where the path turns straight back, as at a cusp,
// every half turn is as short as another, and the one about `up` is taken.
Vec3 carry_up(Vec3 up, Vec3 from, Vec3 to) {
    if (dot(from, to) < -0.9999) from = -from;
    const Vec3 carried = up - (from + to) * (dot(up, to) / (1 + dot(from, to)));
    return normalised(carried - to * dot(carried, to));
}

void sample_segment_frames(const Spline& spline, uint32_t segment, Vec3 up, double tilt_change, double start,
                           std::vector<FrameSample>& samples) {
    constexpr double kShortestStep = 0x1p-16;
    const rbk::detail::Bezier curve = spline.curve(segment);
    const rbk::detail::SegmentSpeed speed(curve);
    const auto turns_far = [&](Vec3 a, Vec3 b) {
        if (distance(a, b) > kFrameStep) return true;
        return spline.style.frames == PathFrames::kFixedUp &&
               distance(level_frame_up(a, up).value_or(up), level_frame_up(b, up).value_or(up)) > kFrameStep;
    };
    const double longest = 1 / (8.0 * curve.degree + (tilt_change == 0 ? 0 : 32 + std::ceil(tilt_change / kFrameStep)));
    samples.push_back({segment, 0, start, to_vec3(heading(curve, 0).tangent)});
    for (double step = longest; samples.back().t < 1;) {
        const FrameSample last = samples.back();
        const double t = last.t + step > 1 - kShortestStep / 2 ? 1 : last.t + step;
        const Vec3 tangent = to_vec3(heading(curve, t).tangent);
        if (step > kShortestStep && turns_far(last.tangent, tangent)) {
            step /= 2;
            continue;
        }
        // On the unit sphere, the roll is the area between the tangent's track and the shortest arc: by Archimedes, 4/3
        // of the inscribed triangle. Left out, it would add up along a helix.
        const Vec3 between = to_vec3(heading(curve, (last.t + t) / 2).tangent);
        const double swerve = step > kShortestStep ? dot(last.tangent, cross(between, tangent)) * 2 / 3 : 0;
        samples.push_back({segment, t, last.distance + speed.integral(last.t, t), tangent, swerve});
        step = std::min(step * 1.5, longest);
    }
}

// The first sample that can be level is, and the others follow from it, so a vertical start comes out upright.
void orient_samples(std::vector<FrameSample>& samples, Vec3 up, bool stay_level) {
    size_t anchor = 0;
    while (anchor < samples.size() && !level_frame_up(samples[anchor].tangent, up)) ++anchor;
    if (anchor == samples.size()) anchor = 0;
    const Vec3 tangent = samples[anchor].tangent;
    samples[anchor].up = level_frame_up(tangent, up).value_or(perpendicular(tangent));
    for (size_t i = anchor; i > 0; --i)
        samples[i - 1].up = carry_up(samples[i].up, samples[i].tangent, samples[i - 1].tangent);
    for (size_t i = anchor + 1; i < samples.size(); ++i) {
        const Vec3 least = carry_up(samples[i - 1].up, samples[i - 1].tangent, samples[i].tangent);
        const Vec3 carried = normalised(least + cross(samples[i].tangent, least) * samples[i].swerve);
        samples[i].up = stay_level ? level_frame_up(samples[i].tangent, up).value_or(carried) : carried;
    }
}

// The roll that would take the last frame round to the first.
double leftover_roll(const FrameSample& first, const FrameSample& last) {
    const Vec3 arrived = carry_up(last.up, last.tangent, first.tangent);
    return trig::atan2(dot(cross(arrived, first.up), first.tangent), dot(arrived, first.up));
}

// A monotone cubic in the distance (Fritsch and Butland, 1984): smooth, and never beyond the angles given.
double tilt_at(const FrameSample& sample, std::span<const double> tilt, std::span<const double> knots, bool closed) {
    const size_t count = knots.size() - 1, i = sample.segment;
    if (tilt[i] == tilt[i + 1]) return tilt[i];
    const auto rate = [&](size_t k) {
        return knots[k + 1] > knots[k] ? (tilt[k + 1] - tilt[k]) / (knots[k + 1] - knots[k]) : 0;
    };
    const auto slope_beside = [&](double other) { return other * rate(i) > 0 ? 2 * other / (other + rate(i)) : 0; };
    const double first = i > 0 || closed ? slope_beside(rate((i + count - 1) % count)) : 1;
    const double second = i + 1 < count || closed ? slope_beside(rate((i + 1) % count)) : 1;
    const double u = rbk::detail::clamp((sample.distance - knots[i]) / (knots[i + 1] - knots[i]), 0.0, 1.0);
    return tilt[i] + (tilt[i + 1] - tilt[i]) * rbk::detail::ease(first / 3, 1 - second / 3, u);
}

rbk::layout::PathFrame pack_frame(const FrameSample& sample) {
    const Quat q = decompose({cross(sample.up, sample.tangent), sample.up, sample.tangent}).rotation;
    const auto pack = [](double value) {
        return static_cast<int16_t>(std::lround(value * rbk::layout::kPathFrameUnit));
    };
    return {sample.segment + sample.t, {pack(q.x), pack(q.y), pack(q.z), pack(q.w)}};
}

// A corner gets a frame on each side: a blend across it can be right at the samples and wrong between them.
bool frames_cover(std::span<const FrameSample> samples) {
    const auto is_corner = [](const FrameSample& a, const FrameSample& b) {
        return distance(a.tangent, b.tangent) > 2 * kFrameStep;
    };
    if (std::adjacent_find(samples.begin(), samples.end(), is_corner) != samples.end()) return false;
    const rbk::layout::PathFrame from = pack_frame(samples.front()), to = pack_frame(samples.back());
    return std::all_of(samples.begin(), samples.end(), [&](const FrameSample& sample) {
        const Vec3f tangent = narrow(sample.tangent);
        const auto up = rbk::detail::up_between(from, to, sample.segment + sample.t, {tangent.x, tangent.y, tangent.z});
        // The runtime's swing onto the tangent is ill-conditioned when it is long.
        const bool near_ends =
            dot(sample.tangent, samples.front().tangent) > 0 && dot(sample.tangent, samples.back().tangent) > 0;
        return near_ends && distance({up.x, up.y, up.z}, sample.up) <= kFrameTolerance;
    });
}

std::vector<rbk::layout::PathFrame> choose_frames(std::span<const FrameSample> samples) {
    std::vector<rbk::layout::PathFrame> frames{pack_frame(samples[0])};
    while (samples.size() > 1) {
        size_t reach = 1, step = 1;
        const auto covers = [&](size_t last) { return last < samples.size() && frames_cover(samples.first(last + 1)); };
        for (; covers(reach + step); step *= 2) reach += step;
        for (step /= 2; step > 0; step /= 2) reach += covers(reach + step) ? step : 0;
        samples = samples.subspan(reach);
        frames.push_back(pack_frame(samples[0]));
    }
    return frames;
}

}  // namespace

std::vector<rbk::layout::PathFrame> bake_frames(const Spline& spline, Vec3 up, std::span<const double> tilt_radians,
                                                std::span<const double> knot_distances) {
    std::vector<FrameSample> samples;
    for (uint32_t i = 0; i < spline.segments.size(); ++i) {
        if (!(knot_distances[i + 1] > knot_distances[i])) continue;
        sample_segment_frames(spline, i, up, std::abs(tilt_radians[i + 1] - tilt_radians[i]), knot_distances[i],
                              samples);
    }
    const bool stay_level = spline.style.frames == PathFrames::kFixedUp;
    orient_samples(samples, up, stay_level);
    const double leftover = spline.closed() && !stay_level ? leftover_roll(samples.front(), samples.back()) : 0;
    bool is_level = true;
    for (FrameSample& sample : samples) {
        const double roll = leftover * sample.distance / knot_distances.back() +
                            tilt_at(sample, tilt_radians, knot_distances, spline.closed());
        if (roll != 0) sample.up = rotate(axis_angle(sample.tangent, roll), sample.up);
        const auto level = level_frame_up(sample.tangent, up);
        is_level = is_level && level && distance(*level, sample.up) <= kFrameTolerance;
    }
    return is_level ? std::vector<rbk::layout::PathFrame>{} : choose_frames(samples);
}

}  // namespace rigbake
