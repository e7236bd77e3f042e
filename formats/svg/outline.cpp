#include "formats/svg/outline.h"

#include <algorithm>

#include "formats/base/trig.h"
#include "formats/svg/scanner.h"

namespace rigbake::svg {
namespace {

class PathDataReader {
public:
    PathDataReader(Scanner& scanner, Outline& outline) : scanner_(scanner), outline_(outline) {}

    /// Reads one command with one set of arguments; the letter may be left out to repeat the last.
    bool step() {
        const char next = scanner_.rest().front();
        if (std::string_view("MmLlHhVvCcSsQqTtAaZz").find(next) != std::string_view::npos) {
            if (command_ == 0 && (next | 0x20) != 'm') return false;
            scanner_.take(command_ = next);
        } else if (command_ == 0 || (command_ | 0x20) == 'z') {
            return false;
        } else if ((command_ | 0x20) == 'm') {
            command_ = command_ == 'm' ? 'l' : 'L';
        }
        base_ = command_ & 0x20 ? outline_.pen() : Vec3{};
        const char kind = static_cast<char>(command_ | 0x20);
        const bool drawn = draw(kind);
        previous_ = kind;
        return drawn;
    }

private:
    double number() {
        const auto read = scanner_.number();
        ok_ = ok_ && read.has_value();
        return read.value_or(0);
    }

    bool flag() {
        const auto read = scanner_.flag();
        ok_ = ok_ && read.has_value();
        return read.value_or(false);
    }

    Vec3 point() { return base_ + Vec3{number(), number(), 0}; }

    // The last handle mirrored in the pen, if the command before was of the same family.
    Vec3 mirrored(char plain, char smooth) const {
        return previous_ == plain || previous_ == smooth ? outline_.pen() * 2 - handle_ : outline_.pen();
    }

    // Braced lists are evaluated from left to right, which these reads rely on.
    bool draw(char kind) {
        const Vec3 pen = outline_.pen();
        switch (kind) {
            case 'm': outline_.move_to(point()); break;
            case 'l': outline_.curve_to({point()}); break;
            case 'h': outline_.curve_to({{base_.x + number(), pen.y, 0}}); break;
            case 'v': outline_.curve_to({{pen.x, base_.y + number(), 0}}); break;
            case 'c':
            case 's': {
                const Vec3 first = kind == 'c' ? point() : mirrored('c', 's');
                handle_ = point();
                outline_.curve_to({first, handle_, point()});
                break;
            }
            case 'q':
            case 't':
                handle_ = kind == 'q' ? point() : mirrored('q', 't');
                outline_.curve_to({handle_, point()});
                break;
            case 'a': {
                const Arc arc{number(), number(), number(), flag(), flag()};
                outline_.arc_to(arc, point());
                break;
            }
            default: outline_.close();
        }
        return ok_;
    }

    Scanner& scanner_;
    Outline& outline_;
    Vec3 base_, handle_;
    char command_ = 0, previous_ = 0;
    bool ok_ = true;
};

}  // namespace

void Outline::move_to(Vec3 point) {
    pen_ = start_ = point;
    drawing_ = false;
}

void Outline::curve_to(std::initializer_list<Vec3> points) {
    if (!drawing_) subpaths_.emplace_back();
    drawing_ = true;
    std::vector<Vec3>& added = subpaths_.back().segments.emplace_back().points;
    added.push_back(pen_);
    added.insert(added.end(), points);
    pen_ = added.back();
    ++segment_count_;
}

// Works on the unit circle that the ellipse is an image of (SVG 2, appendix B.2).
void Outline::arc_to(const Arc& arc, Vec3 end) {
    constexpr double kLongestPiece = kPi / 8;
    if (end == pen_) return;
    if (arc.radius_x == 0 || arc.radius_y == 0) return curve_to({end});
    const double turn = radians(std::remainder(arc.rotation_degrees, 360));
    if (!std::isfinite(turn)) return curve_to({{NAN, NAN, 0}});
    const Vec3 major{trig::cos(turn), trig::sin(turn), 0}, minor{-major.y, major.x, 0};
    const double radius_x = std::abs(arc.radius_x), radius_y = std::abs(arc.radius_y);
    const Vec3 chord{dot(end - pen_, major) / radius_x, dot(end - pen_, minor) / radius_y, 0};
    const double half_chord = length(chord) / 2;
    if (!std::isfinite(half_chord)) return curve_to({{NAN, NAN, 0}});

    // Radii that are too small grow until they reach. Rounding must not turn a half circle into a little less.
    const double growth = std::max(half_chord, 1.0);
    const double half_angle = half_chord > 1 - 1e-14 ? kPi / 2 : trig::asin(half_chord);
    const double sweep = (arc.large ? 2 * kPi - 2 * half_angle : 2 * half_angle) * (arc.sweep ? 1 : -1);
    const double first_heading = trig::atan2(chord.y, chord.x) - sweep / 2;
    const auto along = [&](double heading, double size) {
        return (major * (radius_x * trig::cos(heading)) + minor * (radius_y * trig::sin(heading))) * (size * growth);
    };
    const int pieces = std::max(1, static_cast<int>(std::ceil(std::abs(sweep) / kLongestPiece - 1e-9)));
    const double step = sweep / pieces, handle = 4.0 / 3 * trig::tan(std::abs(step) / 4);
    const Vec3 from = pen_;
    for (int piece = 1; piece <= pieces; ++piece) {
        // By chords from the start, not from the centre, which is far away for a flat arc.
        const double turned = step * piece;
        const Vec3 to =
            piece == pieces ? end : from + along(first_heading + turned / 2, 2 * trig::sin(std::abs(turned) / 2));
        curve_to({pen_ + along(first_heading + turned - step, handle), to - along(first_heading + turned, handle), to});
    }
}

void Outline::close() {
    // Relative coordinates rarely add up to the start exactly, and a closing line that short would be a false corner.
    constexpr double kRounding = 1e-6;
    if (!drawing_) return;
    Box extent;
    for (const PathSegment& segment : subpaths_.back().segments) {
        for (const Vec3 point : segment.points) extent.add(point);
    }
    if (distance(pen_, start_) <= kRounding * length(extent.size())) {
        subpaths_.back().segments.back().points.back() = start_;
    } else {
        curve_to({start_});
    }
    subpaths_.back().closed = true;
    move_to(start_);
}

std::optional<std::string_view> draw_path_data(std::string_view data, size_t most_segments, Outline& outline) {
    Scanner scanner(data);
    PathDataReader reader(scanner, outline);
    while (!scanner.done() && outline.segment_count() <= most_segments) {
        const std::string_view before = scanner.rest();
        if (!reader.step()) return before;
    }
    return std::nullopt;
}

}  // namespace rigbake::svg
