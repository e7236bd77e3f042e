#include "cli/inspect/path.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/base/text.h"
#include "rbk/path.h"

namespace rigbake {
namespace {

// A drawing may hold thousands of paths, and `bake` should not scroll its warnings away.
constexpr size_t kPathsInSummary = 12;

Value path_markers(const rbk_path& path, const char* path_name, Table& table) {
    Value markers = Value::array();
    const char* name = nullptr;
    double distance = 0;
    for (uint32_t marker = 0; rbk_path_marker(&path, marker, &name, &distance) == RBK_OK; ++marker) {
        markers.push(Value::object({{"name", name}, {"distance", distance}}));
        table.rows.push_back({name, path_name, format_length(distance)});
    }
    return markers;
}

uint32_t highest_path_degree(const rbk_path& path) {
    uint32_t highest = 0, degree = 0;
    const float* points = nullptr;
    for (uint32_t segment = 0; rbk_path_segment(&path, segment, &degree, &points) == RBK_OK; ++segment)
        highest = std::max(highest, degree);
    return highest;
}

Value path_json(const char* name, const rbk_path_info& info, uint32_t degree, Value markers) {
    return Value::object({{"name", name},
                          {"length", info.length},
                          {"closed", info.closed != 0},
                          {"duration", info.duration > 0 ? Value(info.duration) : Value()},
                          {"timing_keys", info.timing_count},
                          {"segments", info.segment_count},
                          {"degree", degree},
                          {"error", info.error},
                          {"table_entries", info.table_count},
                          {"table_bytes", info.table_bytes},
                          {"frames", info.frame_count},
                          {"polyline_points", info.polyline_count},
                          {"origin", Value::array_of(info.origin)},
                          {"bounds", Value::object({{"low", Value::array_of(info.bounds_low)},
                                                    {"high", Value::array_of(info.bounds_high)}})},
                          {"markers", std::move(markers)}});
}

}  // namespace

void inspect_paths(const rbk_asset& asset, Detail detail, Report& report) {
    Value list = Value::array();
    Table paths{"", {"Path", ">Length", ">Duration", ">Segments", ">Entries", ">Table", ">Frames", ">Error"}};
    Table markers{"", {"Marker", "Path", ">Distance"}};
    for (uint32_t index = 0; index < rbk_count(&asset, RBK_PATH); ++index) {
        rbk_path path;
        rbk_path_info info{sizeof(info)};
        if (rbk_path_get(&asset, index, &path) != RBK_OK || rbk_path_describe(&path, &info) != RBK_OK) continue;
        const char* name = rbk_name(&asset, RBK_PATH, index);
        list.push(path_json(name, info, highest_path_degree(path), path_markers(path, name, markers)));
        paths.rows.push_back({fmt::format("{}{}", name, info.closed ? " (closed)" : ""), format_length(info.length),
                              info.duration > 0 ? fmt::format("{:.2f} s", info.duration) : "-",
                              std::to_string(info.segment_count), std::to_string(info.table_count),
                              format_bytes(info.table_bytes), std::to_string(info.frame_count),
                              format_length(info.error)});
    }
    report.json.set("paths", std::move(list));
    const size_t count = paths.rows.size();
    if (count == 0) return;
    const size_t shown = detail == Detail::kSummary ? std::min(count, kPathsInSummary) : count;
    paths.rows.resize(shown);
    report.tables.push_back(std::move(paths));
    if (shown < count)
        report.add_line(fmt::format("and {}; `rigbake inspect` lists them all", counted(count - shown, "more path")));
    if (detail == Detail::kFull && !markers.rows.empty()) report.tables.push_back(std::move(markers));
}

}  // namespace rigbake
