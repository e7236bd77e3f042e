#include "tests/bake/path/support.h"

#include "formats/base/fields.h"
#include "formats/import.h"
#include "tests/support/memory_files.h"
#include "tests/support/places.h"
#include "tests/support/run.h"

namespace rigbake::test {
namespace {

Vec3 reference_point(std::vector<Vec3> points, double t) {
    for (size_t count = points.size() - 1; count > 0; --count) {
        for (size_t i = 0; i < count; ++i) points[i] = lerp(points[i], points[i + 1], t);
    }
    return points[0];
}

// Richardson's rule on chords, halving where two of them are much longer than one, as at a cusp.
double reference_length(const std::vector<Vec3>& curve, double from, Vec3 a, double to, Vec3 b, int depth) {
    const double middle = (from + to) / 2;
    const Vec3 between = reference_point(curve, middle);
    const double one = distance(a, b), two = distance(a, between) + distance(between, b);
    const bool uneven = std::abs(distance(a, between) - distance(between, b)) > 0.1 * two;
    if (depth == 10 || (two - one <= 1e-4 * two && !uneven)) return two + (two - one) / 3;
    return reference_length(curve, from, a, middle, between, depth + 1) +
           reference_length(curve, middle, between, to, b, depth + 1);
}

}  // namespace

const rbk_path* Rails::path() const {
    if (!playable) throw std::runtime_error("no path was baked:\n" + listed(diagnostics));
    return playable->get();
}

rbk_path_info Rails::info() const {
    rbk_path_info found{sizeof(found)};
    rbk_path_describe(path(), &found);
    return found;
}

Vec3 Rails::position(double distance) const {
    double found[3];
    rbk_path_position(path(), distance, RBK_WRAP_CLAMP, found);
    return vector_of(found);
}

rbk_path_point Rails::at(double value, rbk_path_by by) const {
    rbk_path_point point{};
    rbk_path_sample(path(), by, value, RBK_WRAP_CLAMP, &point);
    return point;
}

Rails bake_sources(const std::vector<Source>& sources, std::string_view settings, double tolerance, bool lint) {
    Rails rails;
    PathSettings read;
    if (!read_fields(json_of(settings), {"recipe.json", "", rails.diagnostics}, read)) return rails;
    rails.baked = bake_paths(sources, read, tolerance, {.lint = lint}, rails.diagnostics);
    if (!rails.baked.paths.empty()) rails.playable = std::make_unique<PlayablePath>(rails.baked.paths[0]);
    return rails;
}

Source source_of(const Segments& segments, const PathStyle& style) {
    Source source;
    source.paths.push_back({.name = "p", .style = style});
    for (const auto& points : segments) source.paths[0].segments.push_back({points});
    return source;
}

Source source_of_text(std::string_view text) {
    MemoryFiles files;
    Diagnostics diagnostics;
    const Bytes bytes(text.begin(), text.end());
    auto source = import_file({"paths", bytes, files}, diagnostics);
    if (!source) throw std::runtime_error(listed(diagnostics));
    return std::move(*source);
}

Rails bake_members(std::string_view members) {
    return bake_sources({source_of_text(R"({"paths": [{"name": "p", )" + std::string(members) + "}]}")});
}

Source fixture_source(const std::string& name) {
    return source_of_text(read_text(source_path("tests/data/paths/" + name + ".json")));
}

Segments segments_of(const Source& source) {
    Segments segments;
    for (const PathSegment& segment : source.paths[0].segments) segments.push_back(segment.points);
    return segments;
}

Reference::Reference(const Segments& segments, int steps) : distances{0}, points{segments[0][0]} {
    for (const auto& curve : segments) {
        for (int i = 1; i <= steps; ++i) {
            const double from = (i - 1.0) / steps, to = 1.0 * i / steps;
            const Vec3 point = reference_point(curve, to);
            distances.push_back(distances.back() + reference_length(curve, from, points.back(), to, point, 0));
            points.push_back(point);
        }
    }
}

}  // namespace rigbake::test
