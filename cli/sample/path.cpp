#include "cli/sample/path.h"

#include <fmt/format.h>

#include "cli/asset/inputs.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/run.h"
#include "formats/base/fields.h"
#include "rbk/path.h"

namespace rigbake {
namespace {

constexpr uint32_t kDefaultPathSteps = 10;

// A column of the table, and where its numbers go in the JSON. Adding zero turns -0 into 0.
template <class Number>
void add_path_cells(Report& report, std::string_view key, const Number* values, size_t count) {
    Value list = Value::array();
    for (size_t i = 0; i < count; ++i) {
        report.tables.back().rows.back().push_back(fmt::format("{:.6f}", std::round(values[i] * 1e6) / 1e6 + 0.0));
        list.push(values[i] + 0.0);
    }
    report.json.member(key).push(count == 1 ? list.items()[0] : list);
}

void report_path_points(std::span<const rbk_path_point> points, std::span<const double> times, Report& report) {
    Table& table = report.tables.emplace_back();
    table.columns = {">distance",  ">parameter", ">x",    ">y",    ">z",    ">tangent_x",
                     ">tangent_y", ">tangent_z", ">up_x", ">up_y", ">up_z", ">curvature"};
    if (!times.empty()) table.columns.insert(table.columns.begin(), ">time");
    for (size_t i = 0; i < points.size(); ++i) {
        const rbk_path_point& point = points[i];
        table.rows.emplace_back();
        if (!times.empty()) add_path_cells(report, "times", &times[i], 1);
        add_path_cells(report, "distances", &point.distance, 1);
        add_path_cells(report, "parameters", &point.parameter, 1);
        add_path_cells(report, "positions", point.position, 3);
        add_path_cells(report, "tangents", point.tangent, 3);
        add_path_cells(report, "ups", point.up, 3);
        add_path_cells(report, "curvatures", &point.curvature, 1);
        Value& rotation = report.json.member("rotations").push(Value::array());
        for (const float part : point.rotation) rotation.push(part + 0.0);
    }
}

void report_path_polyline(const rbk_path& path, const PathSampleOptions& options, Report& report) {
    const rbk_polyline_by by = options.count            ? RBK_POLYLINE_BY_COUNT
                               : options.spacing_metres ? RBK_POLYLINE_BY_SPACING
                                                        : RBK_POLYLINE_BY_FLATNESS;
    const double value =
        options.count ? *options.count : options.spacing_metres.value_or(options.flatness_metres.value_or(0));
    const uint32_t count = rbk_path_polyline_count(&path, by, value);
    std::vector<double> line(size_t{3} * count);
    if (rbk_path_polyline(&path, by, value, line.data(), count) != RBK_OK) {
        report.diagnostics.error(
            codes::kOverLimit, {},
            fmt::format("the polyline would have over {} points; make it coarser", uint32_t{RBK_PATH_MAX_POLYLINE}));
        return;
    }
    report.tables.push_back({"", {">x", ">y", ">z"}});
    for (size_t i = 0; i < line.size(); i += 3) {
        report.tables.back().rows.emplace_back();
        add_path_cells(report, "positions", &line[i], 3);
    }
}

}  // namespace

void describe(Fields& fields, PathSampleOptions& options) {
    fields.text("path", options.path, "The path to sample; at --times, or as one of the next flags says");
    fields.numbers("distances", options.distances, "At these distances from its start, in metres");
    fields.numbers("parameters", options.parameters, "At these parameters: a segment's index plus its t");
    fields.vec3("closest", options.closest, "At the place nearest to this point");
    fields.integer("count", options.count, "As a polyline of this many points", {2, uint32_t{RBK_PATH_MAX_POLYLINE}});
    fields.length("spacing", options.spacing_metres, "As a polyline with a point at every such distance");
    fields.length("flatness", options.flatness_metres, "As a polyline that stays this near to the path");
}

int count_path_queries(const PathSampleOptions& options) {
    return !options.distances.empty() + !options.parameters.empty() + options.closest.has_value() +
           options.count.has_value() + options.spacing_metres.has_value() + options.flatness_metres.has_value();
}

void sample_path(const rbk_asset& asset, const std::string& file, const PathSampleOptions& options,
                 std::span<const double> times, rbk_wrap wrap, Report& report) {
    if (count_path_queries(options) + !times.empty() > 1) {
        report.diagnostics.error(
            codes::kUsage, {},
            "give only one of --distances, --times, --parameters, --closest, --count, --spacing and --flatness");
        return;
    }
    const auto index = find_named(asset, RBK_PATH, "path", options.path, file, report.diagnostics);
    if (!index) return;
    rbk_path path;
    rbk_path_info info{sizeof(info)};
    if (rbk_path_get(&asset, *index, &path) != RBK_OK || rbk_path_describe(&path, &info) != RBK_OK) {
        report.diagnostics.error(codes::kUnsupportedFormat, {file},
                                 "the path is from a newer rigbake; update this one");
        return;
    }
    if (options.count || options.spacing_metres || options.flatness_metres)
        return report_path_polyline(path, options, report);

    std::vector<rbk_path_point> points(1);
    if (options.closest) {
        const double target[] = {options.closest->x, options.closest->y, options.closest->z};
        rbk_path_closest(&path, target, points.data());
        return report_path_points(points, {}, report);
    }
    const rbk_path_by by = !times.empty()               ? RBK_PATH_BY_TIME
                           : options.parameters.empty() ? RBK_PATH_BY_DISTANCE
                                                        : RBK_PATH_BY_PARAMETER;
    std::vector<double> values = by == RBK_PATH_BY_PARAMETER ? options.parameters : options.distances;
    if (by == RBK_PATH_BY_TIME) values.assign(times.begin(), times.end());
    if (values.empty()) {
        for (uint32_t step = 0; step <= kDefaultPathSteps; ++step)
            values.push_back(info.length * (1.0 * step / kDefaultPathSteps));
    }
    points.resize(values.size());
    rbk_path_samples(&path, by, values.data(), static_cast<uint32_t>(values.size()), wrap, points.data());
    report_path_points(points, times, report);
}

}  // namespace rigbake
