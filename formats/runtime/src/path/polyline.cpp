// Lines for drawing. Every step is counted in integers, so that rounding cannot drop or repeat the last point.
#include "view.h"

namespace rbk::detail {
namespace {

// The curve lies in the hull of its control points, so it is no farther from its chord than they are.
bool is_flat_piece(const Bezier& curve, double from, double to, double flatness) {
    Bezier piece = curve;
    keep_before(piece, to);
    keep_after(piece, from / to);
    const Vec3d start = piece.points[0], chord = piece.points[piece.degree] - start;
    for (uint32_t i = 1; i < piece.degree; ++i) {
        const Vec3d offset = piece.points[i] - start;
        const double along = clamp(dot(offset, chord) / dot(chord, chord), 0.0, 1.0);
        if (length(offset - chord * along) > flatness) return false;
    }
    return true;
}

// Halves each segment until its pieces are flat. Returns the count, or 0 past the limit. `positions` may be null.
uint32_t flatten_path(const PathView& view, double flatness, double* positions) {
    constexpr uint32_t kWhole = 1u << 24;
    if (positions) store(positions, load3d(view.header.origin));
    uint32_t count = 1;
    for (uint32_t segment = 0; segment < view.segment_count(); ++segment) {
        const Bezier curve = view.curve(segment);
        if (reach_squared(derivative(curve)) == 0) continue;
        for (uint32_t done = 0; done < kWhole; ++count) {
            uint32_t step = done == 0 ? kWhole : done & (0 - done);
            const auto share = [](uint32_t part) { return static_cast<double>(part) / kWhole; };
            while (step > 1 && !is_flat_piece(curve, share(done), share(done + step), flatness)) step /= 2;
            done += step;
            if (count == RBK_PATH_MAX_POLYLINE) return 0;
            if (positions) store(positions + size_t{3} * count, view.position({segment, share(done)}));
        }
    }
    return greater(count, 2u);
}

}  // namespace
}  // namespace rbk::detail

using namespace rbk::detail;

uint32_t rbk_path_polyline_count(const rbk_path* path, rbk_polyline_by by, double value) {
    constexpr double kLeastLastStep = 1e-6;  // Of the spacing. A shorter one is rounding, and joins the step before.
    if (!(value > 0) || by > RBK_POLYLINE_BY_FLATNESS) return 0;
    const PathView view(path);
    if (by == RBK_POLYLINE_BY_FLATNESS) return flatten_path(view, value, nullptr);
    const double count = by == RBK_POLYLINE_BY_COUNT
                             ? value
                             : whole_below(greater(0.0, view.header.length / value - kLeastLastStep)) + 2;
    const bool allowed = count >= 2 && count <= uint32_t{RBK_PATH_MAX_POLYLINE} && count == whole_below(count);
    return allowed ? static_cast<uint32_t>(count) : 0;
}

rbk_status rbk_path_polyline(const rbk_path* path, rbk_polyline_by by, double value, double* positions,
                             uint32_t capacity) {
    const uint32_t count = rbk_path_polyline_count(path, by, value);
    if (count == 0) return RBK_ERROR_ARGUMENT;
    if (capacity < count) return RBK_ERROR_CAPACITY;
    const PathView view(path);
    if (by == RBK_POLYLINE_BY_FLATNESS) {
        flatten_path(view, value, positions);
    } else {
        const double step = by == RBK_POLYLINE_BY_COUNT ? view.header.length / (count - 1) : value;
        for (uint32_t i = 0; i + 1 < count; ++i)
            rbk_path_position(path, i * step, RBK_WRAP_CLAMP, positions + size_t{3} * i);
    }
    store(positions + size_t{3} * (count - 1), load3d(view.header.end));
    return RBK_OK;
}
