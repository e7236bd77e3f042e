#include "formats/json/paths.h"

#include <fmt/format.h>

#include "formats/base/codes/input.h"
#include "formats/base/codes/path.h"
#include "formats/base/fields.h"
#include "formats/base/limits.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

// Reads one path. Its places are in the author's words, "path 'rail', segment 2", rather than JSON's.
class JsonPathReader {
public:
    JsonPathReader(SourcePath& path, const std::string& file, Diagnostics& diagnostics)
        : path_(path), at_{file, fmt::format("path '{}'", path.name), diagnostics} {}

    bool read(const Value& object) {
        Fields fields;
        std::string name;
        fields.text("name", name, "The path's name");
        fields.custom("segments", "Lists of control points", {},
                      [this](const Value& value, const Cursor&) { return read_segments(value); });
        fields.custom("waypoints", "Points to pass through", {}, [this](const Value& value, const Cursor&) {
            return read_points(value, part("waypoints"), path_.waypoints);
        });
        describe(fields, path_.style);
        if (!fields.read(object, at_)) return false;
        if (object.contains("segments") && object.contains("waypoints")) {
            return at_.diagnostics.error(codes::kBadValue, at_.location(object),
                                         "it has both 'segments' and 'waypoints'; keep one of them");
        }
        if (path_.segments.empty() && path_.waypoints.size() < 2) {
            return at_.diagnostics.error(codes::kEmptyPath, at_.location(object),
                                         "the path is empty; give it 'segments', or two or more 'waypoints'");
        }
        path_.space = dimensions_ == 2 ? PathSpace::kDrawingYUp : PathSpace::kSolid;
        return true;
    }

private:
    Cursor part(const std::string& name) const { return {at_.file, at_.path + ", " + name, at_.diagnostics}; }

    bool read_segments(const Value& list) {
        if (!list.is_array()) return at_.expected(list, "a list of segments, each a list of points");
        bool ok = true;
        for (const Value& points : list.items()) {
            const Cursor at = part(fmt::format("segment {}", path_.segments.size()));
            PathSegment& segment = path_.segments.emplace_back();
            segment.line = points.line();
            if (!read_points(points, at, segment.points)) {
                ok = false;
            } else if (segment.points.size() < 2) {
                ok = at.diagnostics.error(
                    codes::kEmptyPath, at.location(points),
                    fmt::format("the segment has {}; give it two or more", counted(segment.points.size(), "point")));
            } else if (segment.points.size() > limits::kPathDegree + 1) {
                ok = at.diagnostics.error(
                    codes::kOverLimit, at.location(points),
                    fmt::format("its degree is {} and the limit is {}; split it, or give the points as 'waypoints'",
                                segment.points.size() - 1, limits::kPathDegree));
            }
        }
        return ok;
    }

    bool read_points(const Value& list, const Cursor& at, std::vector<Vec3>& points) {
        if (!list.is_array()) return at.expected(list, "a list of points");
        for (const Value& point : list.items()) {
            const size_t size = point.items().size(), index = points.size();
            if (size != 2 && size != 3)
                return at.expected(point, fmt::format("point {} as [x, y] or [x, y, z]", index));
            if (dimensions_ != 0 && size != dimensions_) {
                return at.expected(point,
                                   fmt::format("{} numbers in point {}, as in the path's first", dimensions_, index));
            }
            dimensions_ = size;
            Vec3& read = points.emplace_back();
            for (size_t axis = 0; axis < size; ++axis) {
                // Programs write NaN and infinity as null or as text, since JSON has no such numbers.
                read[axis] = point[axis].number(NAN);
                if (std::abs(read[axis]) <= limits::kMagnitude) continue;
                return at.diagnostics.error(codes::kNotFinite, at.location(point),
                                            fmt::format("{} of point {} is not a finite number within {:g}; correct it",
                                                        "xyz"[axis], index, limits::kMagnitude));
            }
        }
        return true;
    }

    SourcePath& path_;
    Cursor at_;
    size_t dimensions_ = 0;
};

bool read_path_list(const Value& list, const Cursor& at, std::vector<SourcePath>& paths) {
    if (!list.is_array()) return at.expected(list, "a list of paths");
    if (list.items().empty())
        return at.diagnostics.error(codes::kEmptyPath, at.location(list), "the list is empty; add a path");
    size_t segments = 0;
    for (const Value& object : list.items())
        segments += object["segments"].items().size() + object["waypoints"].items().size();
    if (list.items().size() > limits::kPaths || segments > limits::kPathSegments) {
        return at.diagnostics.error(
            codes::kOverLimit, at.location(list),
            fmt::format("a file may hold {} paths and {} segments; split it", limits::kPaths, limits::kPathSegments));
    }
    bool ok = true;
    for (const Value& object : list.items()) {
        const std::string name = valid_utf8(object["name"].text());
        if (name.size() > limits::kPathNameBytes) {
            return at.diagnostics.error(
                codes::kOverLimit, at.item(paths.size()).location(object),
                fmt::format("the name is over {} bytes long; shorten it", limits::kPathNameBytes));
        }
        paths.push_back({name.empty() ? fmt::format("path_{}", paths.size()) : name, object.line()});
        ok = JsonPathReader(paths.back(), at.file, at.diagnostics).read(object) && ok;
    }
    return ok;
}

}  // namespace

bool is_paths_document(const Value& document) { return document.contains("paths") && !document.contains("inputs"); }

std::optional<Source> read_paths(const Value& document, const std::string& file, Diagnostics& diagnostics) {
    Source source;
    source.scene.metres_per_unit = 1;
    Fields fields;
    fields
        .custom("paths", "The paths", {},
                [&](const Value& value, const Cursor& at) { return read_path_list(value, at, source.paths); })
        .required();
    if (!fields.read(document, {file, "", diagnostics})) return std::nullopt;
    return source;
}

}  // namespace rigbake
