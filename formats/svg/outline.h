// Turns SVG's drawing commands into Bézier segments.
#pragma once

#include <string_view>

#include "formats/scene/path.h"

namespace rigbake::svg {

struct Subpath {
    std::vector<PathSegment> segments;
    bool closed = false;
};

struct Arc {
    double radius_x = 0, radius_y = 0, rotation_degrees = 0;
    bool large = false, sweep = true;
};

/// The subpaths of one element, drawn with a pen. A move that draws nothing leaves no subpath.
class Outline {
public:
    void move_to(Vec3 point);
    /// A segment from the pen through these control points.
    void curve_to(std::initializer_list<Vec3> points);
    /// Cubics of at most 22.5°, which stray from the ellipse by under 1e-7 of its larger radius.
    void arc_to(const Arc& arc, Vec3 end);
    void close();

    Vec3 pen() const { return pen_; }
    size_t segment_count() const { return segment_count_; }
    const std::vector<Subpath>& subpaths() const { return subpaths_; }

private:
    std::vector<Subpath> subpaths_;
    Vec3 pen_, start_;
    bool drawing_ = false;
    size_t segment_count_ = 0;
};

/// Draws a `d` attribute. Returns the text from where it breaks the grammar, or nothing if all is well. It stops early,
/// as if all were well, once the outline has more than `most_segments`.
std::optional<std::string_view> draw_path_data(std::string_view data, size_t most_segments, Outline& outline);

}  // namespace rigbake::svg
