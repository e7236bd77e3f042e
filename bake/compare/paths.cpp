#include <fmt/format.h>

#include <algorithm>

#include "bake/compare/compare.h"
#include "bake/unbake/unbake.h"
#include "formats/rbk/convert.h"
#include "rbk/path.h"

namespace rigbake {
namespace {

// A short path gets more steps than its segments ask for, while the file has few enough paths to afford them.
constexpr uint64_t kStepsPerSegment = 32, kStepsOfShortPath = 1024, kStepsOfAllShortPaths = 65'536;

struct OpenPath {
    rbk_path path{};
    rbk_path_info info{};
    std::vector<std::string> marker_names;
    std::vector<double> marker_distances;

    OpenPath(const rbk_asset& asset, uint32_t index) {
        if (rbk_path_get(&asset, index, &path) != RBK_OK) return;
        info = described<rbk_path_info>(rbk_path_describe, &path);
        for (uint32_t marker = 0; marker < info.marker_count; ++marker) {
            const char* name = "";
            rbk_path_marker(&path, marker, &name, &marker_distances.emplace_back());
            marker_names.push_back(fmt::format("{}/{}", rbk_name(&asset, RBK_PATH, index), name));
        }
    }

    rbk_path_point at(rbk_path_by by, double value) const {
        rbk_path_point point{};
        rbk_path_sample(&path, by, value, RBK_WRAP_CLAMP, &point);
        return point;
    }
};

Vec3 position_of(const rbk_path_point& point) { return {point.position[0], point.position[1], point.position[2]}; }

// Two followers set off together and arrive together. Each carries a point above it, so that a change of tilt counts.
void follow_both(const OpenPath& a, const OpenPath& b, uint64_t fewest_steps, Movement& worst) {
    const uint64_t steps =
        std::max(fewest_steps, kStepsPerSegment * std::max(a.info.segment_count, b.info.segment_count));
    const bool timed = a.info.duration > 0 && b.info.duration > 0;
    for (uint64_t step = 0; step <= steps; ++step) {
        const double share = static_cast<double>(step) / static_cast<double>(steps);
        const auto place = [&](const OpenPath& open) {
            return timed ? open.at(RBK_PATH_BY_TIME, share * open.info.duration)
                         : open.at(RBK_PATH_BY_DISTANCE, share * open.info.length);
        };
        const rbk_path_point was = place(a), now = place(b);
        const Vec3 move = position_of(now) - position_of(was);
        // Either side of a corner the frames differ for a reason that the positions already show.
        const bool aligned = dot(to_vec3(was.tangent), to_vec3(now.tangent)) > 0.9999;
        const Vec3 tilt = aligned ? (to_vec3(now.up) - to_vec3(was.up)) * kCompareReachMetres : Vec3{};
        const double metres = std::max(length(move), length(move + tilt));
        if (metres <= worst.metres) continue;
        worst.metres = metres;
        worst.metres_along = was.distance;
    }
}

void compare_path(const std::string& name, const OpenPath& a, const OpenPath& b, uint64_t fewest_steps,
                  Comparison& comparison) {
    compare_figure({Change::Kind::kChanged, "path", name, "duration"}, a.info.duration, b.info.duration, comparison);
    if (a.info.closed != b.info.closed) {
        comparison.changes.push_back(
            {Change::Kind::kChanged, "path", name, b.info.closed ? "became closed" : "became open"});
    }
    follow_both(a, b, fewest_steps,
                comparison.movements.emplace_back(Movement{.object = "path", .name = name, .metres_along = 0.0}));
    const std::vector<uint32_t> partners = partners_by_name("marker", a.marker_names, b.marker_names, comparison);
    for (size_t i = 0; i < partners.size(); ++i) {
        if (partners[i] == kNone) continue;
        const double metres = distance(position_of(a.at(RBK_PATH_BY_DISTANCE, a.marker_distances[i])),
                                       position_of(b.at(RBK_PATH_BY_DISTANCE, b.marker_distances[partners[i]])));
        comparison.movements.push_back(
            {.object = "marker", .name = a.marker_names[i], .metres = metres, .metres_along = a.marker_distances[i]});
    }
}

std::vector<std::string> path_names(const rbk_asset& asset) {
    std::vector<std::string> names(rbk_count(&asset, RBK_PATH));
    for (uint32_t i = 0; i < names.size(); ++i) names[i] = rbk_name(&asset, RBK_PATH, i);
    return names;
}

}  // namespace

void compare_paths(const rbk_asset& a, const rbk_asset& b, Comparison& comparison) {
    const std::vector<std::string> names = path_names(a);
    const std::vector<uint32_t> partners = partners_by_name("path", names, path_names(b), comparison);
    for (uint32_t i = 0; i < partners.size(); ++i) {
        if (partners[i] != kNone)
            compare_path(names[i], OpenPath(a, i), OpenPath(b, partners[i]),
                         std::min(kStepsOfShortPath, kStepsOfAllShortPaths / names.size()), comparison);
    }
}

}  // namespace rigbake
