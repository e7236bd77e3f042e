// Paths as they are authored.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "formats/base/math.h"

namespace rigbake {

class Fields;

namespace limits {
inline constexpr size_t kPathDegree = 32;
inline constexpr size_t kPathSegments = 250'000;  ///< In one file.
inline constexpr size_t kPaths = 65'535;          ///< In one file.
inline constexpr size_t kPathNameBytes = 1024;
}  // namespace limits

/// Where a drawing's x and y go.
enum class PathPlane : uint8_t { kXz, kXy, kZy };
enum class PathFrames : uint8_t { kMinimal, kFixedUp };

/// Exactly one of the three places is given.
struct PathMarker {
    std::string name;
    std::optional<double> distance_metres, fraction, parameter;
};

/// Exactly one is given.
struct PathPolyline {
    std::optional<uint32_t> count;
    std::optional<double> spacing_metres, flatness_metres;
};

/// All of a path but its shape. A file may set these, and a recipe may set them again.
struct PathStyle {
    std::optional<bool> closed;
    std::optional<PathPlane> plane;
    std::optional<PathFrames> frames;
    std::optional<Vec3> up;
    std::vector<double> tilt_degrees;  ///< One for each segment end, or one for the whole path.
    std::vector<PathMarker> markers;
    std::optional<double> duration;
    std::optional<std::array<double, 4>> easing;  ///< x1, y1, x2, y2, as in CSS.
    std::optional<PathPolyline> polyline;
};

struct PathSegment {
    std::vector<Vec3> points;  ///< The degree plus one.
    uint32_t line = 0;         ///< In the file, if it is text.
};

/// A drawing has z = 0 until it is laid in a plane.
enum class PathSpace : uint8_t { kSolid, kDrawingYUp, kDrawingYDown };

/// Its coordinates are finite and its degrees within the limit; it may still have gaps or no length.
struct SourcePath {
    std::string name;
    uint32_t line = 0;
    PathSpace space = PathSpace::kSolid;
    std::vector<PathSegment> segments;
    std::vector<Vec3> waypoints;  ///< In place of segments: points to pass through.
    PathStyle style;
};

/// The enumerators as recipes spell them.
const std::vector<std::string>& path_plane_names();
const std::vector<std::string>& path_frames_names();

void describe(Fields& fields, PathMarker& marker);
void describe(Fields& fields, PathPolyline& polyline);
void describe(Fields& fields, PathStyle& style);

/// Replaces each part of `style` that `overlay` gives.
void override_style(PathStyle& style, const PathStyle& overlay);

}  // namespace rigbake
