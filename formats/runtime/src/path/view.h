// Reading a checked path: its segments and its distance table.
#pragma once

#include "../file.h"
#include "bezier.h"
#include "layout.h"

namespace rbk::detail {

struct PathPlace {
    uint32_t segment;
    double t;
};

/// The last of `count` records for which `not_after` holds, or the first. It does not branch on the data.
template <class Record, class Test>
const Record* last_not_after(const Record* first, uint32_t count, const Test& not_after) {
    while (count > 1) {
        const uint32_t half = count / 2;
        first = not_after(first[half]) ? first + half : first;
        count -= half;
    }
    return first;
}

struct PathView {
    const uint8_t* chunk;
    const layout::PathHeader& header;

    explicit PathView(const rbk_path* path) : chunk(path->private_.chunk), header(at<layout::PathHeader>(chunk)) {}

    uint32_t segment_count() const { return header.knots.count - 1; }
    const uint32_t* knots() const { return packed<uint32_t>(chunk, header.knots); }
    uint32_t degree(uint32_t segment) const { return knots()[segment + 1] - knots()[segment]; }
    const float* points(uint32_t segment) const {
        return packed<float>(chunk, header.points) + size_t{3} * knots()[segment];
    }
    const layout::PathEntry* table() const { return packed<layout::PathEntry>(chunk, header.table); }
    layout::ArrayRef timing() const {
        return header.flags & layout::kPathTimed ? at<layout::TimedPathHeader>(chunk).timing : layout::ArrayRef{};
    }
    uint32_t span_count() const { return header.table.count - 1; }

    /// About the origin.
    Bezier curve(uint32_t segment) const {
        Bezier result = load_bezier(points(segment), degree(segment));
        if (header.residuals.count == 0) return result;
        const float* residuals = packed<float>(chunk, header.residuals) + size_t{3} * knots()[segment];
        for (uint32_t i = 0; i <= result.degree; ++i)
            result.points[i] = result.points[i] + load3d(residuals + size_t{3} * i);
        return result;
    }

    const layout::PathEntry* span_at(double distance) const {
        return last_not_after(table(), span_count(), [=](const auto& entry) { return entry.distance <= distance; });
    }

    /// The t at which a span ends.
    static double end_of(const layout::PathEntry* span) { return span[1].segment == span->segment ? span[1].t : 1.0f; }

    /// `distance` must lie on the path.
    PathPlace place_at(double distance) const { return place_in(span_at(distance), distance); }

    PathPlace place_in(const layout::PathEntry* span, double distance) const {
        const double u =
            distance < header.length ? (distance - span->distance) / (span[1].distance - span->distance) : 1;
        return {span->segment, span->t + (end_of(span) - span->t) * ease(span->shape[0], span->shape[1], u)};
    }

    /// With the origin added.
    Vec3d position(PathPlace place) const;
    double distance_of(PathPlace place) const;
    /// Sets everything but the direction.
    void describe(PathPlace place, double distance, rbk_path_point& point) const;
};

}  // namespace rbk::detail
