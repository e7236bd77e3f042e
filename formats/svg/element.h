// One SVG element: its attributes, and the outline that it draws.
#pragma once

#include <string>

#include "formats/base/diagnostics.h"
#include "formats/svg/outline.h"

namespace rigbake::svg {

bool is_shape(std::string_view tag);

/// Its methods add an error for what they cannot read, and carry on with a default.
struct Element {
    std::string_view tag;  ///< Without the document's prefix.
    std::vector<std::pair<std::string_view, std::string_view>> attributes;
    Vec3 viewport;  ///< What percentages are of.
    Location where;
    Diagnostics& diagnostics;
    std::vector<std::pair<std::string_view, std::string_view>> declared;  ///< By CSS, which overrules an attribute.

    /// An attribute, a property of its CSS, and that or else the attribute. Empty if it is not there.
    std::string_view text(std::string_view name) const;
    std::string_view style(std::string_view name) const;
    std::string_view property(std::string_view name) const { return style(name).empty() ? text(name) : style(name); }
    /// In user units. Nothing if it is not there or is "auto".
    std::optional<double> size(std::string_view name, double whole) const;
    Vec3 point(std::string_view x, std::string_view y) const;
    Affine transform() const;
    /// Its corner and its size, if it has one.
    std::optional<std::pair<Vec3, Vec3>> view_box() const;
    /// The scale along x and y at which a view box fills a viewport, by `preserveAspectRatio`.
    Vec3 fit_scale(Vec3 box_size, Vec3 viewport_size) const;
    /// Takes the view box, if there is one, into a viewport of that size.
    Affine fit_view_box(Vec3 viewport_size) const;

    /// A shape of no size draws nothing. Stops once it has more than `most_segments`.
    Outline outline(size_t most_segments) const;

private:
    void refuse(std::string_view name, std::string_view expected) const;
    void pass_over(std::string_view name) const;
    Vec3 transform_origin() const;
    double extent(std::string_view name, double whole, double fallback = 0) const;
    void draw_points(size_t most_segments, Outline& drawn) const;
    void draw_rectangle(Outline& drawn) const;
    void draw_ellipse(Outline& drawn) const;
};

}  // namespace rigbake::svg
