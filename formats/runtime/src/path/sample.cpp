// Places on a path, by distance, time and parameter.
#include "frame.h"
#include "view.h"

namespace rbk::detail {
namespace {

const layout::PathEntry* path_span_of(const PathView& view, PathPlace place) {
    return last_not_after(view.table(), view.span_count(), [=](const layout::PathEntry& entry) {
        return entry.segment < place.segment || (entry.segment == place.segment && entry.t <= place.t);
    });
}

// A segment that is a single point has no direction, so its neighbour stands in for it.
PathPlace path_place_with_direction(const PathView& view, PathPlace place) {
    const layout::PathEntry* span = path_span_of(view, place);
    if (span->segment == place.segment) return place;
    if (span->segment < place.segment) ++span;
    return {span->segment, span->t};
}

Vec3 path_up(const PathView& view, double parameter, Vec3 tangent) {
    const layout::ArrayRef frames = view.header.frames;
    if (frames.count == 0) return level_up(tangent, load3(view.header.up));
    const auto* frame = last_not_after(packed<layout::PathFrame>(view.chunk, frames), frames.count - 1,
                                       [=](const layout::PathFrame& each) { return each.parameter <= parameter; });
    return up_between(frame[0], frame[1], parameter, tangent);
}

double path_distance_at_time(const PathView& view, double share) {
    const float* easing = view.header.easing;
    if (easing[0] != easing[1] || easing[2] != easing[3]) {
        share = ease(easing[1], easing[3], ease_inverse(easing[0], easing[2], share));
    }
    share = clamp(share, 0.0, 1.0);
    const layout::ArrayRef timing = view.timing();
    if (timing.count == 0) return share * view.header.length;
    const auto* key = last_not_after(packed<layout::PathTiming>(view.chunk, timing), timing.count - 1,
                                     [=](const layout::PathTiming& each) { return each.time <= share; });
    const double u = share >= key[1].time ? 1 : (share - key->time) / (key[1].time - key->time);
    return clamp(key->distance * (1 - u) + key[1].distance * u, 0.0, view.header.length);
}

void sample_path_point(const PathView& view, rbk_path_by by, double value, rbk_wrap wrap, rbk_path_point& point) {
    const layout::PathHeader& header = view.header;
    const double range = by == RBK_PATH_BY_PARAMETER                     ? view.segment_count()
                         : by == RBK_PATH_BY_TIME && header.duration > 0 ? header.duration
                                                                         : header.length;
    const double wrapped = rbk_wrap_value(value, range, wrap);
    if (by == RBK_PATH_BY_PARAMETER) {
        const uint32_t segment = lesser(static_cast<uint32_t>(wrapped), view.segment_count() - 1);
        const PathPlace place{segment, wrapped - segment};
        view.describe(place, view.distance_of(place), point);
    } else {
        const double distance = by == RBK_PATH_BY_TIME ? path_distance_at_time(view, wrapped / range) : wrapped;
        view.describe(view.place_at(distance), distance, point);
    }
    const bool returning = wrap == RBK_WRAP_PING_PONG && rbk_wrap_value(value, 2 * range, RBK_WRAP_LOOP) > range;
    point.direction = returning ? -1.0f : 1.0f;
}

inline double wrap_path_distance(const PathView& view, double distance, rbk_wrap wrap) {
    return distance >= 0 && distance < view.header.length ? distance
                                                          : rbk_wrap_value(distance, view.header.length, wrap);
}

// The common case, a cubic, reads its points in place.
inline void store_path_position(const PathView& view, const layout::PathEntry* span, double distance,
                                double* position) {
    const PathPlace place = view.place_in(span, distance);
    if (view.degree(place.segment) != 3 || view.header.residuals.count != 0 || place.t >= 1) {
        return store(position, view.position(place));
    }
    const float* p = view.points(place.segment);
    store(position,
          load3d(view.header.origin) + cubic_point(load3d(p), load3d(p + 3), load3d(p + 6), load3d(p + 9), place.t));
}

}  // namespace

Vec3d PathView::position(PathPlace place) const {
    if (place.t >= 1 && place.segment >= table()[span_count()].segment) return load3d(header.end);
    return load3d(header.origin) + evaluate(curve(place.segment), place.t);
}

double PathView::distance_of(PathPlace place) const {
    const layout::PathEntry* span = path_span_of(*this, place);
    if (span->segment != place.segment) return span[span->segment < place.segment ? 1 : 0].distance;
    const double u = ease_inverse(span->shape[0], span->shape[1], (place.t - span->t) / (end_of(span) - span->t));
    return span->distance * (1 - u) + span[1].distance * u;
}

void PathView::describe(PathPlace place, double distance, rbk_path_point& point) const {
    const PathPlace directed = path_place_with_direction(*this, place);
    const Heading found = heading(curve(directed.segment), directed.t);
    const Vec3 tangent = normalised(narrowed(found.tangent), {0, 0, 1});
    const Vec3 up = path_up(*this, directed.segment + directed.t, tangent);
    store(point.position, position(place));
    point.distance = distance;
    point.parameter = place.segment + place.t;
    store(point.tangent, tangent);
    store(point.up, up);
    store(point.rotation, rotation_of_axes(cross(up, tangent), up, tangent));
    point.curvature = static_cast<float>(clamp(found.curvature, 0.0, 1e30));
}

}  // namespace rbk::detail

using namespace rbk;
using namespace rbk::detail;

void rbk_path_position(const rbk_path* path, double distance, rbk_wrap wrap, double position[3]) {
    const PathView view(path);
    distance = wrap_path_distance(view, distance, wrap);
    store_path_position(view, view.span_at(distance), distance, position);
}

void rbk_path_positions(const rbk_path* path, const double* distances, uint32_t count, rbk_wrap wrap,
                        double* positions) {
    // Each step of a search waits for the one before, so several searches advance together.
    constexpr size_t kLanes = 8;
    const PathView view(path);
    size_t done = 0;
    for (; count - done >= kLanes; done += kLanes) {
        double wrapped[kLanes];
        const layout::PathEntry* spans[kLanes];
        for (size_t i = 0; i < kLanes; ++i)
            wrapped[i] = wrap_path_distance(view, distances[done + i], wrap), spans[i] = view.table();
        for (uint32_t left = view.span_count(); left > 1; left -= left / 2) {
            for (size_t i = 0; i < kLanes; ++i)
                spans[i] += (left / 2) * size_t{spans[i][left / 2].distance <= wrapped[i]};
        }
        for (size_t i = 0; i < kLanes; ++i) store_path_position(view, spans[i], wrapped[i], positions + 3 * (done + i));
    }
    for (; done < count; ++done) rbk_path_position(path, distances[done], wrap, positions + 3 * done);
}

rbk_status rbk_path_sample(const rbk_path* path, rbk_path_by by, double value, rbk_wrap wrap, rbk_path_point* point) {
    return rbk_path_samples(path, by, &value, 1, wrap, point);
}

rbk_status rbk_path_samples(const rbk_path* path, rbk_path_by by, const double* values, uint32_t count, rbk_wrap wrap,
                            rbk_path_point* points) {
    if (by > RBK_PATH_BY_PARAMETER || wrap > RBK_WRAP_PING_PONG) return RBK_ERROR_ARGUMENT;
    const PathView view(path);
    for (uint32_t i = 0; i < count; ++i) sample_path_point(view, by, values[i], wrap, points[i]);
    return RBK_OK;
}
