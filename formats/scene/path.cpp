#include "formats/scene/path.h"

#include "formats/base/fields.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

using PathEasing = std::array<double, 4>;

// The curves that CSS gives these names.
constexpr std::pair<const char*, PathEasing> kNamedEasings[] = {{"linear", {0, 0, 1, 1}},
                                                                {"ease", {0.25, 0.1, 0.25, 1}},
                                                                {"ease_in", {0.42, 0, 1, 1}},
                                                                {"ease_out", {0, 0, 0.58, 1}},
                                                                {"ease_in_out", {0.42, 0, 0.58, 1}}};

bool read_path_easing(const Value& value, const Cursor& at, std::optional<PathEasing>& easing) {
    std::string name = value.text();
    for (char& letter : name) letter = letter == '-' ? '_' : letter;
    for (const auto& [known, curve] : kNamedEasings) {
        if (equal_ignoring_case(name, known)) return easing = curve, true;
    }
    PathEasing curve{};
    for (size_t i = 0; i < curve.size(); ++i) curve[i] = value[i].number(NAN);
    const auto is_share = [](double x) { return x >= 0 && x <= 1; };
    const auto is_modest = [](double y) { return std::abs(y) <= 100; };
    if (value.items().size() != 4 || !is_share(curve[0]) || !is_share(curve[2]) || !is_modest(curve[1]) ||
        !is_modest(curve[3])) {
        return at.expected(
            value,
            "'linear', 'ease', 'ease_in', 'ease_out', 'ease_in_out', or [x1, y1, x2, y2] with each x from 0 to 1");
    }
    easing = curve;
    return true;
}

}  // namespace

const std::vector<std::string>& path_plane_names() {
    static const std::vector<std::string> kNames{"xz", "xy", "zy"};
    return kNames;
}

const std::vector<std::string>& path_frames_names() {
    static const std::vector<std::string> kNames{"minimal", "fixed_up"};
    return kNames;
}

void describe(Fields& fields, PathMarker& marker) {
    fields.text("name", marker.name, "What the game looks the marker up by").required();
    fields.length("distance", marker.distance_metres, "How far along the path it is", kNotNegative);
    fields.number("fraction", marker.fraction, "The same, as a share of the length", {0, 1});
    fields.number("parameter", marker.parameter, "A segment's index plus its t; waypoint N is at N", kNotNegative);
}

void describe(Fields& fields, PathPolyline& polyline) {
    fields.integer("count", polyline.count, "This many points, evenly spaced", {2, 1 << 20});
    fields.length("spacing", polyline.spacing_metres, "A point at every such distance");
    fields.length("flatness", polyline.flatness_metres, "How far the path may be from the line");
}

void describe(Fields& fields, PathStyle& style) {
    constexpr double kMostTilt = 36'000;
    fields.boolean("closed", style.closed, "The path is a loop");
    fields.choice("plane", style.plane, "The plane that a 2D path lies in", path_plane_names());
    fields.choice("frames", style.frames, "Turn as little as possible, or stay level", path_frames_names());
    fields.vec3("up", style.up, "The direction that frames start from or keep to; +Y by default");
    fields.numbers("tilt", style.tilt_degrees, "Degrees of bank to the right: one for each segment end, or just one",
                   {-kMostTilt, kMostTilt});
    fields.list("markers", style.markers, "Named places on the path");
    fields.number("duration", style.duration, "Seconds from start to end", kPositive);
    fields.custom("easing", "How distance follows time: a name such as ease_in_out, or [x1, y1, x2, y2]",
                  Value::object({{"type", Value::array({"string", "array"})}}),
                  [&style](const Value& value, const Cursor& at) { return read_path_easing(value, at, style.easing); });
    fields.object("polyline", style.polyline, "Also store a line for drawing");
}

void override_style(PathStyle& style, const PathStyle& overlay) {
    if (overlay.closed) style.closed = overlay.closed;
    if (overlay.plane) style.plane = overlay.plane;
    if (overlay.frames) style.frames = overlay.frames;
    if (overlay.up) style.up = overlay.up;
    if (!overlay.tilt_degrees.empty()) style.tilt_degrees = overlay.tilt_degrees;
    if (!overlay.markers.empty()) style.markers = overlay.markers;
    if (overlay.duration) style.duration = overlay.duration;
    if (overlay.easing) style.easing = overlay.easing;
    if (overlay.polyline) style.polyline = overlay.polyline;
}

}  // namespace rigbake
