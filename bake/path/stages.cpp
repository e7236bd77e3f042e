#include "bake/path/stages.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "bake/path/annotations.h"
#include "bake/path/geometry.h"
#include "bake/path/lint.h"
#include "bake/path/nodes.h"
#include "bake/path/timing.h"
#include "bake/rig/names.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/path.h"
#include "formats/base/limits.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

constexpr double kCoarsestShareOfLength = 1e-4;  // So that a tiny path is refined too.
constexpr double kFinestShareOfLength = 1e-10;   // Below this, rounding in the length integral shows.
constexpr double kShortestPathMetres = 1e-12;

// A drawing on the ground is seen from above; one that stands up stays the right way up.
Affine lay_drawing(PathSpace space, std::optional<PathPlane> plane) {
    if (space == PathSpace::kSolid) return {};
    const bool y_down = space == PathSpace::kDrawingYDown;
    const Vec3 upright{0, y_down ? -1.0 : 1.0, 0};
    switch (plane.value_or(y_down ? PathPlane::kXz : PathPlane::kXy)) {
        case PathPlane::kXz: return {{1, 0, 0}, {0, 0, 1}};
        case PathPlane::kXy: return {{1, 0, 0}, upright};
        case PathPlane::kZy: break;
    }
    return {{0, 0, 1}, upright};
}

Spline spline_from_source(const Source& source, const SourcePath& path, const std::string& name,
                          const PathSettings& settings) {
    Spline spline{name, source.scene.file, path.line, path.segments, path.style};
    if (spline.style.up) spline.style.up = transform_vector(source.axes, *spline.style.up);
    override_style(spline.style, settings_for_path(settings, name).style);
    if (!path.waypoints.empty()) spline.segments = through_waypoints(path.waypoints, spline.closed());
    const Affine placing = source.axes * lay_drawing(path.space, spline.style.plane);
    for (PathSegment& segment : spline.segments) {
        for (Vec3& point : segment.points) point = transform_point(placing, point) * source.metres_per_unit;
    }
    return spline;
}

// `per_path` is read while the paths are still being named, so names without a namespace are spelt out beforehand.
PathSettings with_whole_names(PathSettings settings, std::span<const Source> sources) {
    const std::vector<std::string> nodes = node_names(sources);
    std::set<std::string> unique;
    for (const auto* patterns : {&settings.from_children, &settings.from_motion, &settings.from_lines}) {
        for (const std::string& pattern : *patterns) {
            for (const uint32_t node : find_names(pattern, nodes)) unique.insert(nodes[node]);
        }
    }
    for (const Source& source : sources) {
        for (const SourcePath& path : source.paths) unique.insert(path.name);
    }
    const std::vector<std::string> names(unique.begin(), unique.end());
    for (const PathOverride& entry : std::exchange(settings.per_path, {})) {
        const size_t slash = std::min(entry.name.find('/'), entry.name.size());
        const std::string head = entry.name.substr(0, slash);
        const std::vector<uint32_t> found = find_names(head, names);
        if (found.empty() || matches_wildcard(head, names[found[0]])) {
            settings.per_path.push_back(entry);
            continue;
        }
        for (const uint32_t path : found)
            settings.per_path.emplace_back(entry).name = names[path] + entry.name.substr(slash);
    }
    return settings;
}

// Also checks that every entry of `per_path` means some path.
std::vector<Spline> gather_splines(std::span<const Source> sources, const PathSettings& settings,
                                   Diagnostics& diagnostics) {
    std::vector<Spline> splines;
    std::set<std::string> taken;
    std::vector<std::string> names;
    const auto claim = [&](const std::string& wanted, const Location& where) {
        names.push_back(claim_name(wanted, taken));
        if (names.back() != wanted) {
            diagnostics.warn(codes::kPathRenamed, where,
                             fmt::format("another path is named '{}', so this one is '{}'; rename one of them", wanted,
                                         names.back()));
        }
        return names.back();
    };
    for (const Source& source : sources) {
        for (const SourcePath& path : source.paths) {
            splines.push_back(
                spline_from_source(source, path, claim(path.name, {source.scene.file, "", path.line}), settings));
        }
    }
    const uint64_t errors = diagnostics.error_count();
    const size_t first_from_nodes = splines.size();
    add_node_paths(sources, settings, splines, diagnostics);
    if (diagnostics.error_count() > errors) return splines;
    for (size_t i = first_from_nodes; i < splines.size(); ++i) {
        const std::string wanted = splines[i].name;
        splines[i].name = claim(wanted, {splines[i].file});
        // The paths "node/clip" also answer to their node's name.
        for (size_t slash = wanted.find('/'); slash != std::string::npos; slash = wanted.find('/', slash + 1))
            names.push_back(wanted.substr(0, slash));
    }
    if (settings.timing.value_or(false) && settings.from_motion.empty()) {
        diagnostics.error(codes::kBadValue, {sources.empty() ? "" : sources[0].scene.file, "path_timing"},
                          "only a path that is fitted to motion has timing to keep; add --path-from-motion");
    }
    for (const PathOverride& entry : settings.per_path) {
        resolve_names({entry.name, {sources.empty() ? "" : sources[0].scene.file, "per_path"}}, names, "path",
                      diagnostics);
    }
    return splines;
}

bool has_sane_points(const Spline& spline, Diagnostics& diagnostics) {
    for (size_t i = 0; i < spline.segments.size(); ++i) {
        for (const Vec3 point : spline.segments[i].points) {
            if (length(point) <= 2 * limits::kMagnitude) continue;
            return diagnostics.error(codes::kNotFinite, spline.where(i),
                                     "a point is absurdly far out once it is in metres; check it and the scale");
        }
    }
    return true;
}

bool has_length(const Spline& spline, Diagnostics& diagnostics) {
    return spline.rough_length() >= kShortestPathMetres ||
           diagnostics.error(codes::kEmptyPath, spline.where(),
                             "the path has no length; move its points apart, or delete it");
}

void bake_spline(Spline& spline, double wanted_metres, bool lint, BakedPath& baked, Diagnostics& diagnostics) {
    if (!has_sane_points(spline, diagnostics)) return;
    // The length is rough, so the cap is taken a little low.
    const double rough_length = spline.rough_length();
    const double capped = std::min(wanted_metres, 0.99 * kCoarsestShareOfLength * rough_length);
    if (!close_gaps(spline, capped, diagnostics) || !has_length(spline, diagnostics)) return;

    baked.name = spline.name;
    baked.header.flags = spline.closed() ? rbk::layout::kPathClosed : 0;
    const std::vector<double> knot_distances =
        bake_geometry(spline, std::max(capped, kFinestShareOfLength * rough_length), baked);
    if (baked.header.error > capped) {
        diagnostics.warn(codes::kPathPrecision, spline.where(),
                         fmt::format("the table holds {:.2g} m, not the {:.2g} m asked for; raise --tolerance",
                                     baked.header.error, capped));
    }
    add_path_timing(spline, baked, diagnostics);
    add_path_pace(spline, knot_distances, baked);
    add_path_markers(spline, baked, diagnostics);
    add_path_polyline(spline, baked, diagnostics);
    add_path_frames(spline, knot_distances, baked, diagnostics);
    if (lint) lint_spline(spline, diagnostics);
}

}  // namespace

BakedPaths bake_paths(std::span<const Source> sources, const PathSettings& settings, double tolerance_metres,
                      const Context& context, Diagnostics& diagnostics) {
    const uint64_t errors = diagnostics.error_count();
    std::vector<Spline> splines = gather_splines(sources, with_whole_names(settings, sources), diagnostics);
    BakedPaths baked{std::vector<BakedPath>(splines.size())};
    context.for_each(splines.size(), diagnostics, [&](size_t i, Diagnostics& found) {
        bake_spline(splines[i], tolerance_metres, context.lint, baked.paths[i], found);
    });
    return diagnostics.error_count() == errors ? std::move(baked) : BakedPaths{};
}

}  // namespace rigbake
