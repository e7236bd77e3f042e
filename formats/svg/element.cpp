#include "formats/svg/element.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/base/codes/input.h"
#include "formats/base/text.h"
#include "formats/svg/scanner.h"

namespace rigbake::svg {
namespace {

std::string attribute_excerpt(std::string_view text) {
    constexpr size_t kShown = 30;
    return valid_utf8(text.substr(0, kShown)) + (text.size() > kShown ? "..." : "");
}

}  // namespace

void Element::refuse(std::string_view name, std::string_view expected) const {
    diagnostics.error(codes::kMalformed, where,
                      fmt::format("{}=\"{}\" is not {}; correct it, or save the file again", name,
                                  attribute_excerpt(text(name)), expected));
}

std::string_view Element::text(std::string_view name) const {
    for (const auto& [key, value] : attributes) {
        if (key == name) return trimmed(value);
    }
    return {};
}

std::string_view Element::style(std::string_view name) const {
    const auto found = std::ranges::find(declared, name, &decltype(declared)::value_type::first);
    return found == declared.end() ? std::string_view() : found->second;
}

void Element::pass_over(std::string_view name) const {
    diagnostics.warn(
        codes::kUnsupportedFeature, where,
        fmt::format("the CSS '{}: {}' is not applied; use plain attributes", name, attribute_excerpt(property(name))));
}

std::optional<double> Element::size(std::string_view name, double whole) const {
    if (const std::string_view css = style(name); !css.empty() && css != "auto") {
        const auto pixels = parse_pixels(css, whole);
        // A share of a page that is not known leaves it to the attribute.
        if (pixels && std::isfinite(*pixels) && (whole != 0 || *pixels != 0)) return pixels;
        if (!pixels) pass_over(name);
    }
    if (text(name).empty() || text(name) == "auto") return std::nullopt;
    const auto pixels = parse_pixels(text(name), whole);
    if (pixels && std::isfinite(*pixels)) return pixels;
    refuse(name, "a length");
    return std::nullopt;
}

double Element::extent(std::string_view name, double whole, double fallback) const {
    const double found = size(name, whole).value_or(fallback);
    if (found < 0) refuse(name, "a length of 0 or more");
    return std::max(found, 0.0);
}

Vec3 Element::point(std::string_view x, std::string_view y) const {
    return {size(x, viewport.x).value_or(0), size(y, viewport.y).value_or(0), 0};
}

Vec3 Element::transform_origin() const {
    std::string_view rest = property("transform-origin");
    if (rest.empty()) return {};
    std::string_view words[2] = {take_until(rest, " ,"), "center"};
    if (rest = trimmed(rest); !rest.empty()) words[1] = take_until(rest, " ");
    if (words[0] == "top" || words[0] == "bottom" || words[1] == "left" || words[1] == "right")
        std::swap(words[0], words[1]);
    Vec3 origin;
    for (size_t axis = 0; axis < 2; ++axis) {
        const std::string_view word = words[axis];
        const auto place = parse_pixels(word == "left" || word == "top"       ? "0"
                                        : word == "center"                    ? "50%"
                                        : word == "right" || word == "bottom" ? "100%"
                                                                              : word,
                                        viewport[axis]);
        if (!place) pass_over("transform-origin");
        origin[axis] = place.value_or(0);
    }
    return origin;
}

Affine Element::transform() const {
    std::optional<Affine> parsed;
    if (!style("transform").empty() && !(parsed = parse_css_transform(style("transform"), viewport)))
        pass_over("transform");
    if (!parsed && !(parsed = parse_transform(text("transform")))) refuse("transform", "a list of transforms");
    for (const std::string_view name : {"translate", "rotate", "scale"}) {
        if (!style(name).empty() && style(name) != "none") pass_over(name);
    }
    if (!parsed || *parsed == Affine{}) return {};
    if (!style("transform-box").empty() && style("transform-box") != "view-box") pass_over("transform-box");
    const Vec3 origin = transform_origin();
    return origin == Vec3{} ? *parsed : Affine{.origin = origin} * *parsed * Affine{.origin = -origin};
}

std::optional<std::pair<Vec3, Vec3>> Element::view_box() const {
    if (text("viewBox").empty()) return std::nullopt;
    const std::vector<double> box = parse_numbers(text("viewBox")).value_or(std::vector<double>{});
    if (box.size() == 4 && box[2] > 0 && box[3] > 0 && std::isfinite(box[2] + box[3])) {
        return std::pair{Vec3{box[0], box[1], 0}, Vec3{box[2], box[3], 0}};
    }
    refuse("viewBox", "a corner and a size above 0");
    return std::nullopt;
}

Vec3 Element::fit_scale(Vec3 box_size, Vec3 viewport_size) const {
    const std::string_view rule = text("preserveAspectRatio");
    const double x = viewport_size.x / box_size.x, y = viewport_size.y / box_size.y;
    if (rule.starts_with("none")) return {x, y, 0};
    const double even = rule.ends_with("slice") ? std::max(x, y) : std::min(x, y);
    return {even, even, 0};
}

Affine Element::fit_view_box(Vec3 viewport_size) const {
    const auto box = view_box();
    if (!box) return {};
    const std::string_view rule = text("preserveAspectRatio");
    const auto share = [&](std::string_view low, std::string_view high) {
        return rule.find(low) != std::string_view::npos ? 0 : rule.find(high) != std::string_view::npos ? 1 : 0.5;
    };
    const Vec3 scale = fit_scale(box->second, viewport_size), spare = viewport_size - scaled(box->second, scale);
    const Vec3 shift = scaled(spare, {share("xMin", "xMax"), share("YMin", "YMax"), 0}) - scaled(box->first, scale);
    return {{scale.x, 0, 0}, {0, scale.y, 0}, {0, 0, 1}, shift};
}

bool is_shape(std::string_view tag) {
    return tag == "path" || tag == "rect" || tag == "circle" || tag == "ellipse" || tag == "line" ||
           tag == "polyline" || tag == "polygon";
}

void Element::draw_points(size_t most_segments, Outline& drawn) const {
    const auto numbers = parse_numbers(text("points"));
    if (!numbers || numbers->size() % 2 != 0) return refuse("points", "a list of x, y pairs");
    for (size_t i = 0; i < numbers->size() && drawn.segment_count() <= most_segments; i += 2) {
        const Vec3 next{(*numbers)[i], (*numbers)[i + 1], 0};
        i == 0 ? drawn.move_to(next) : drawn.curve_to({next});
    }
    if (tag == "polygon") drawn.close();
}

void Element::draw_rectangle(Outline& drawn) const {
    const Vec3 low = point("x", "y"), span{extent("width", viewport.x), extent("height", viewport.y), 0},
               high = low + span;
    if (span.x == 0 || span.y == 0) return;
    double rx = std::min(extent("rx", viewport.x, extent("ry", viewport.y)), span.x / 2);
    double ry = std::min(extent("ry", viewport.y, extent("rx", viewport.x)), span.y / 2);
    if (rx == 0 || ry == 0) rx = ry = 0;
    const auto side = [&](bool is_straight, Vec3 straight_end, Vec3 corner_end) {
        if (is_straight) drawn.curve_to({straight_end});
        drawn.arc_to({rx, ry}, corner_end);
    };
    drawn.move_to({low.x + rx, low.y, 0});
    side(2 * rx < span.x, {high.x - rx, low.y, 0}, {high.x, low.y + ry, 0});
    side(2 * ry < span.y, {high.x, high.y - ry, 0}, {high.x - rx, high.y, 0});
    side(2 * rx < span.x, {low.x + rx, high.y, 0}, {low.x, high.y - ry, 0});
    side(2 * ry < span.y, {low.x, low.y + ry, 0}, {low.x + rx, low.y, 0});
    drawn.close();
}

void Element::draw_ellipse(Outline& drawn) const {
    const Vec3 centre = point("cx", "cy");
    const double rx = tag == "circle" ? extent("r", length(viewport) / std::sqrt(2.0))
                                      : extent("rx", viewport.x, extent("ry", viewport.y));
    const double ry = tag == "circle" ? rx : extent("ry", viewport.y, rx);
    if (rx == 0 || ry == 0) return;
    drawn.move_to(centre + Vec3{rx, 0, 0});
    for (const Vec3 offset : {Vec3{0, ry, 0}, Vec3{-rx, 0, 0}, Vec3{0, -ry, 0}, Vec3{rx, 0, 0}})
        drawn.arc_to({rx, ry}, centre + offset);
    drawn.close();
}

Outline Element::outline(size_t most_segments) const {
    Outline drawn;
    if (tag == "path") {
        const std::string_view data = property("d") == "none" ? "" : property("d");
        if (const auto fault = draw_path_data(data, most_segments, drawn)) {
            diagnostics.error(
                codes::kMalformed, where,
                fmt::format("the path data makes no sense from character {}, '{}'; correct it, or save the file again",
                            data.size() - fault->size() + 1, attribute_excerpt(*fault)));
        }
    } else if (tag == "line") {
        drawn.move_to(point("x1", "y1"));
        drawn.curve_to({point("x2", "y2")});
    } else if (tag == "rect") {
        draw_rectangle(drawn);
    } else if (tag == "circle" || tag == "ellipse") {
        draw_ellipse(drawn);
    } else {
        draw_points(most_segments, drawn);
    }
    return drawn;
}

}  // namespace rigbake::svg
