#include "bake/path/annotations.h"

#include <fmt/format.h>

#include <algorithm>

#include "bake/path/frames.h"
#include "formats/base/codes/input.h"
#include "formats/base/text.h"
#include "formats/rbk/convert.h"

namespace rigbake {
namespace {

// One angle for each segment end.
std::optional<std::vector<double>> knot_tilt_radians(const Spline& spline, Diagnostics& diagnostics) {
    constexpr double kMostRollDegrees = 1e6;  // Frames are sampled every few degrees of it.
    const size_t knots = spline.segments.size() + 1;
    std::vector<double> tilt = spline.style.tilt_degrees;
    if (tilt.size() <= 1) tilt.resize(knots, tilt.empty() ? 0 : double{tilt[0]});
    if (spline.closed() && tilt.size() == knots - 1) tilt.push_back(double{tilt[0]});
    double roll = 0;
    for (size_t i = 1; i < tilt.size(); ++i) roll += std::abs(tilt[i] - tilt[i - 1]);
    std::string fault;
    if (tilt.size() != knots) {
        fault = fmt::format("'tilt' has {}; give one for each of the {} segment ends, or one for the whole path",
                            counted(tilt.size(), "angle"), knots - (spline.closed() ? 1 : 0));
    } else if (spline.closed() && std::abs(std::remainder(tilt.back() - tilt.front(), 360)) > 1e-6) {
        fault = "the first and last 'tilt' of a closed path differ, which would leave a seam; make them equal";
    } else if (roll > kMostRollDegrees) {
        fault = fmt::format("'tilt' rolls through over {:.0f}° in all; use smaller angles", kMostRollDegrees);
    }
    if (!fault.empty()) {
        diagnostics.error(codes::kBadValue, spline.where(), fault);
        return std::nullopt;
    }
    for (double& angle : tilt) angle = radians(angle);
    return tilt;
}

}  // namespace

void add_path_frames(const Spline& spline, std::span<const double> knot_distances, BakedPath& baked,
                     Diagnostics& diagnostics) {
    const Vec3 up = normalised(spline.style.up.value_or(Vec3{0, 1, 0}), {});
    if (up == Vec3{}) {
        diagnostics.error(codes::kBadValue, spline.where(), "'up' is zero; give a direction, such as [0, 1, 0]");
        return;
    }
    store_floats(baked.header.up, up);
    if (const auto tilt = knot_tilt_radians(spline, diagnostics))
        baked.frames = bake_frames(spline, up, *tilt, knot_distances);
}

void add_path_timing(const Spline& spline, BakedPath& baked, Diagnostics& diagnostics) {
    if (spline.style.easing && !spline.style.duration) {
        diagnostics.error(codes::kBadValue, spline.where(), "it has 'easing' but no 'duration'; add that, in seconds");
    }
    baked.header.duration = spline.style.duration.value_or(0);
    const std::array<double, 4> easing = spline.style.easing.value_or(std::array<double, 4>{});
    for (size_t i = 0; i < easing.size(); ++i) baked.header.easing[i] = narrow(easing[i]);
}

void add_path_markers(const Spline& spline, BakedPath& baked, Diagnostics& diagnostics) {
    if (spline.style.markers.empty()) return;
    const PlayablePath playable(baked);
    const double length = baked.header.length;
    for (const PathMarker& marker : spline.style.markers) {
        Location where = spline.where();
        where.place += fmt::format(", marker '{}'", marker.name);
        if (marker.distance_metres.has_value() + marker.fraction.has_value() + marker.parameter.has_value() != 1) {
            diagnostics.error(codes::kBadValue, where,
                              "a marker needs one place; give its 'distance', 'fraction' or 'parameter'");
            continue;
        }
        rbk_path_point point{};
        point.distance = marker.distance_metres.value_or(marker.fraction.value_or(0) * length);
        if (marker.parameter)
            rbk_path_sample(playable.get(), RBK_PATH_BY_PARAMETER, *marker.parameter, RBK_WRAP_CLAMP, &point);
        if (point.distance > length + baked.header.error || marker.parameter.value_or(0) > spline.segments.size()) {
            diagnostics.error(codes::kBadValue, where,
                              fmt::format("it is past the end of the path, which has {} and is {} long; move it back",
                                          counted(spline.segments.size(), "segment"), format_length(length)));
        }
        baked.markers.push_back({valid_utf8(marker.name), std::min(point.distance, length) + 0.0});
    }
    std::stable_sort(baked.markers.begin(), baked.markers.end(),
                     [](const BakedMarker& a, const BakedMarker& b) { return a.distance < b.distance; });
}

void add_path_polyline(const Spline& spline, BakedPath& baked, Diagnostics& diagnostics) {
    if (!spline.style.polyline) return;
    const auto& [count, spacing, flatness] = *spline.style.polyline;
    if (count.has_value() + spacing.has_value() + flatness.has_value() != 1) {
        diagnostics.error(codes::kBadValue, spline.where(),
                          "'polyline' needs one rule; give its 'count', 'spacing' or 'flatness'");
        return;
    }
    const rbk_polyline_by by = count     ? RBK_POLYLINE_BY_COUNT
                               : spacing ? RBK_POLYLINE_BY_SPACING
                                         : RBK_POLYLINE_BY_FLATNESS;
    const double value = count ? *count : spacing ? *spacing : *flatness;
    const PlayablePath playable(baked);
    const uint32_t points = rbk_path_polyline_count(playable.get(), by, value);
    std::vector<double> line(size_t{3} * points);
    if (rbk_path_polyline(playable.get(), by, value, line.data(), points) != RBK_OK) {
        diagnostics.error(
            codes::kOverLimit, spline.where(),
            fmt::format("the polyline would have over {} points; make it coarser", uint32_t{RBK_PATH_MAX_POLYLINE}));
        return;
    }
    const Vec3 origin = spline.segments[0].points[0];
    for (size_t i = 0; i < line.size(); i += 3)
        baked.polyline.push_back(narrow(Vec3{line[i], line[i + 1], line[i + 2]} - origin));
}

}  // namespace rigbake
