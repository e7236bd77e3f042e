// The place on a path that is nearest to a point.
#include "view.h"

namespace rbk::detail {
namespace {

class ClosestSearch {
public:
    ClosestSearch(const PathView& view, Vec3d target) : view_(view), target_(target - load3d(view.header.origin)) {}

    PathPlace run() {
        const layout::PathEntry *span = view_.table(), *end = span + view_.span_count();
        best_place_ = {span->segment, 0};
        // A rough answer first lets the second pass skip most of the path.
        const auto stride = static_cast<uint32_t>(square_root(static_cast<double>(view_.span_count())));
        for (uint32_t i = 0; i < view_.span_count(); i += stride) visit_start(span + i);
        while (span < end) {
            // The path cannot come nearer faster than it travels.
            const double clear_until = span->distance + visit_start(span) - best_ - view_.header.error;
            if (clear_until >= view_.header.length) break;
            if (clear_until > span[1].distance) {
                span = greater(span + 1, view_.span_at(clear_until));
            } else {
                search(span++);
            }
        }
        return best_place_;
    }

private:
    double offer(PathPlace place, Vec3d position) {
        const double gap = length(position - target_);
        if (gap < best_) best_ = gap, best_place_ = place;
        return gap;
    }

    double visit_start(const layout::PathEntry* span) {
        return offer({span->segment, span->t}, evaluate(view_.curve(span->segment), span->t));
    }

    // Spans end at cusps and are short where the curve is tight. The steps just inside the ends tell which way the gap
    // changes beside a cusp, where its derivative is zero.
    void search(const layout::PathEntry* span) {
        constexpr double kShares[] = {0, 1e-4, 0.125, 0.25, 0.375, 0.5, 0.625, 0.75, 0.875, 1 - 1e-4, 1};
        const Bezier curve = view_.curve(span->segment), rate = derivative(curve);
        const auto receding = [&](double t) { return dot(evaluate(curve, t) - target_, evaluate(rate, t)); };
        double from = 0, before = 0;
        for (const double share : kShares) {
            const double to = span->t * (1 - share) + PathView::end_of(span) * share;
            const Vec3d position = evaluate(curve, to);
            const double after = dot(position - target_, evaluate(rate, to));
            offer({span->segment, to}, position);
            if (before < 0 && after > 0) {
                const double t = find_crossing(receding, from, to);
                offer({span->segment, t}, evaluate(curve, t));
            }
            from = to, before = after;
        }
    }

    const PathView& view_;
    Vec3d target_;
    double best_ = 1e300;
    PathPlace best_place_{};
};

}  // namespace
}  // namespace rbk::detail

rbk_status rbk_path_closest(const rbk_path* path, const double target[3], rbk_path_point* point) {
    using namespace rbk::detail;
    if (!is_finite(target[0]) || !is_finite(target[1]) || !is_finite(target[2])) return RBK_ERROR_ARGUMENT;
    const PathView view(path);
    const PathPlace place = ClosestSearch(view, load3d(target)).run();
    view.describe(place, view.distance_of(place), *point);
    point->direction = 1;
    return RBK_OK;
}
