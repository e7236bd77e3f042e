#include "formats/svg/read.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <pugixml.hpp>

#include "formats/base/codes/input.h"
#include "formats/base/codes/path.h"
#include "formats/base/limits.h"
#include "formats/base/text.h"
#include "formats/svg/element.h"
#include "formats/svg/gzip.h"
#include "formats/svg/sheet.h"

namespace rigbake {
namespace {

constexpr double kMetresPerPixel = 0.0254 / 96;
// <use> can repeat a few elements a vast number of times, so what it repeats is counted.
constexpr size_t kMostRepeatedElements = 250'000;
constexpr size_t kMostRepeatedBytes = size_t{64} << 20;

// What an element takes from those around it.
struct SvgScope {
    Affine transform;
    Vec3 viewport;
    std::string instance;  // The name of the outermost <use>, within one.
    size_t depth = 0;
    bool visible = true;
};

bool is_drawn(std::string_view tag) {
    return svg::is_shape(tag) || tag == "svg" || tag == "g" || tag == "a" || tag == "switch" || tag == "use" ||
           tag == "text";
}

// Elements that only describe, paint or define, and those of editors, which have a prefix.
bool is_silent_element(std::string_view tag) {
    constexpr std::string_view kSilent[] = {
        "",     "defs",   "style",   "title",  "desc",           "metadata",       "symbol", "clipPath",
        "mask", "marker", "pattern", "filter", "linearGradient", "radialGradient", "view",   "mpath"};
    return std::ranges::count(kSilent, tag) > 0 || tag.find(':') != std::string_view::npos;
}

// Attributes that are read, or that only paint or label.
bool is_known_attribute(std::string_view name) {
    constexpr std::string_view kKnown[] = {"id",
                                           "class",
                                           "style",
                                           "d",
                                           "x",
                                           "y",
                                           "x?",
                                           "y?",
                                           "c?",
                                           "r",
                                           "r?",
                                           "points",
                                           "width",
                                           "height",
                                           "href",
                                           "viewBox",
                                           "preserveAspectRatio",
                                           "transform",
                                           "transform-origin",
                                           "display",
                                           "visibility",
                                           "version",
                                           "baseProfile",
                                           "xmlns",
                                           "*:*",
                                           "fill*",
                                           "stroke*",
                                           "opacity",
                                           "color*",
                                           "font*",
                                           "text-*",
                                           "*-rendering",
                                           "paint-order",
                                           "vector-effect",
                                           "clip-rule",
                                           "overflow",
                                           "enable-background",
                                           "data-*",
                                           "aria-*",
                                           "role",
                                           "focusable",
                                           "required*",
                                           "pathLength"};
    return std::ranges::any_of(kKnown, [&](std::string_view pattern) { return matches_wildcard(pattern, name); });
}

class SvgReader {
public:
    SvgReader(const Input& input, Diagnostics& diagnostics)
        : file_(input.path), text_(input.file_text(input.bytes, diagnostics)), diagnostics_(diagnostics) {
        for (size_t at = 0; at < text_.size(); ++at) {
            if (text_[at] == '\n' || (text_[at] == '\r' && text_[at + 1] != '\n')) line_ends_.push_back(at);
        }
    }

    std::optional<Source> read() {
        const uint64_t errors = diagnostics_.error_count();
        const pugi::xml_node root = parse();
        if (!root) return std::nullopt;
        document_.find_node([&](pugi::xml_node node) {
            if (const std::string_view id = trimmed(node.attribute("id").value()); !id.empty())
                by_id_.emplace(id, node);
            if (tag_of(node) != "style") return false;
            for (const pugi::xml_node text : node.children())
                sheet_.add(text.value(), {file_, "<style>", line_at(node.offset_debug())}, diagnostics_);
            return false;
        });
        svg::Element outermost = element_of(root, {});
        SvgScope scope;
        if (apply_style(root, outermost, scope)) visit_children(root, root_scope(outermost, scope.visible));
        if (!unread_.empty()) {
            diagnostics_.note(
                codes::kUnsupportedFeature, {file_},
                "these have no effect on the paths: " + quoted_list(std::vector(unread_.begin(), unread_.end()), 20));
        }
        if (diagnostics_.error_count() > errors) return std::nullopt;
        if (source_.paths.empty()) {
            diagnostics_.error(codes::kEmptyPath, {file_}, "the drawing has no visible path or shape; draw one");
            return std::nullopt;
        }
        return std::move(source_);
    }

private:
    uint32_t line_at(ptrdiff_t offset) const {
        const auto end = std::lower_bound(line_ends_.begin(), line_ends_.end(), static_cast<size_t>(offset));
        return static_cast<uint32_t>(end - line_ends_.begin() + 1);
    }

    pugi::xml_node parse() {
        const auto result = document_.load_buffer(text_.data(), text_.size(), pugi::parse_default, pugi::encoding_utf8);
        if (!result) {
            const bool cut = !trimmed(text_).ends_with("svg>") && text_.find("</svg") == std::string::npos;
            diagnostics_.error(cut ? codes::kTruncated : codes::kMalformed, {file_, "", line_at(result.offset)},
                               fmt::format("the XML {} ({}); save the file again", cut ? "ends early" : "is broken",
                                           lower_case(result.description())));
            return {};
        }
        const std::string_view name = document_.document_element().name();
        if (name != "svg" && !name.ends_with(":svg")) {
            diagnostics_.error(codes::kUnsupportedFormat, {file_},
                               "the outermost element is not <svg>; save the drawing as an SVG file of its own");
            return {};
        }
        prefix_ = name.substr(0, name.size() - 3);
        return document_.document_element();
    }

    std::string_view tag_of(pugi::xml_node node) const {
        std::string_view tag = node.name();
        if (tag.starts_with("svg:")) {
            tag.remove_prefix(4);
        } else if (tag.starts_with(prefix_)) {
            tag.remove_prefix(prefix_.size());
        }
        return tag;
    }

    svg::Element element_of(pugi::xml_node node, Vec3 viewport) const {
        const std::string_view tag = tag_of(node);
        svg::Element element{tag, {}, viewport, {file_, "", line_at(node.offset_debug())}, diagnostics_};
        for (const pugi::xml_attribute each : node.attributes())
            element.attributes.emplace_back(each.name(), each.value());
        const std::string_view id = element.text("id");
        element.where.place = id.empty() ? fmt::format("<{}>", tag) : fmt::format("{} '{}'", tag, id);
        return element;
    }

    // Also sets the unit. A size that is missing, or a percentage, says nothing about it.
    SvgScope root_scope(svg::Element& root, bool visible) {
        const Vec3 size{root.size("width", 0).value_or(0), root.size("height", 0).value_or(0), 0};
        const auto box = root.view_box();
        double pixels_per_unit = 1;
        if (box && size.x > 0 && size.y > 0) {
            const Vec3 scale = root.fit_scale(box->second, size);
            pixels_per_unit = scale.x;
            if (std::abs(scale.y / scale.x - 1) > 1e-4) {
                diagnostics_.warn(
                    codes::kUnsupportedFeature, root.where,
                    "the drawing is stretched to its page, but paths keep the viewBox's proportions and take "
                    "their unit from the width; give the page the viewBox's shape");
            }
        } else if (box && (size.x > 0 || size.y > 0)) {
            pixels_per_unit = size.x > 0 ? size.x / box->second.x : size.y / box->second.y;
        }
        if (!(pixels_per_unit > 1 / limits::kMagnitude && pixels_per_unit < limits::kMagnitude)) {
            diagnostics_.error(codes::kNotFinite, root.where,
                               "the page's size and its viewBox give an absurd unit; correct them");
        }
        source_.scene.metres_per_unit = pixels_per_unit * kMetresPerPixel;
        // CSS gives a drawing with no size at all 300 by 150 pixels.
        root.viewport = box ? box->second : Vec3{size.x > 0 ? size.x : 300, size.y > 0 ? size.y : 150, 0};
        return {.transform = root.transform(), .viewport = root.viewport, .visible = visible};
    }

    void stop(Code code, const Location& where, std::string message) {
        diagnostics_.error(code, where, std::move(message));
        stopped_ = true;
    }

    bool apply_style(pugi::xml_node node, svg::Element& element, SvgScope& scope) {
        if (!sheet_.apply(node, element)) {
            stop(codes::kOverLimit, element.where,
                 fmt::format("the style sheets take over {} steps to match; simplify them",
                             svg::StyleSheet::kMostSteps));
        }
        const std::string visibility = lower_case(element.property("visibility"));
        scope.visible =
            visibility == "visible" || (scope.visible && visibility != "hidden" && visibility != "collapse");
        for (const auto& [name, value] : element.attributes) {
            if (!is_known_attribute(name)) unread_.emplace(name);
        }
        for (const char* name : {"clip-path", "mask"}) {
            if (!element.style(name).empty() && element.style(name) != "none") unread_.emplace(name);
        }
        return !stopped_;
    }

    void visit_children(pugi::xml_node parent, const SvgScope& scope) {
        for (const pugi::xml_node child : parent.children()) {
            if (stopped_) return;
            visit(child, scope);
        }
    }

    bool within_limits(const svg::Element& element, const SvgScope& scope) {
        if (!scope.instance.empty()) {
            ++repeated_elements_;
            repeated_bytes_ += scope.instance.size() + element.tag.size();
            for (const auto& [key, value] : element.attributes) repeated_bytes_ += key.size() + value.size();
        }
        if (scope.depth >= limits::kNesting) {
            stop(codes::kOverLimit, element.where,
                 fmt::format("elements nest over {} deep; ungroup them", limits::kNesting));
        } else if (repeated_elements_ > kMostRepeatedElements || repeated_bytes_ > kMostRepeatedBytes) {
            stop(codes::kOverLimit, element.where,
                 fmt::format("<use> repeats over {} elements or {} MiB; simplify the drawing", kMostRepeatedElements,
                             kMostRepeatedBytes >> 20));
        }
        return !stopped_;
    }

    void note_unread(pugi::xml_node node) {
        if (!is_silent_element(tag_of(node))) unread_.insert(fmt::format("<{}>", tag_of(node)));
    }

    // `user` is the <use> that refers straight to this node, if one does.
    void visit(pugi::xml_node node, SvgScope scope, const svg::Element* user = nullptr) {
        svg::Element element = element_of(node, scope.viewport);
        if (!within_limits(element, scope)) return;
        const std::string_view tag = element.tag;
        const bool is_viewport = tag == "svg" || (tag == "symbol" && user);
        if (!is_viewport && !is_drawn(tag)) return note_unread(node);
        if (!apply_style(node, element, scope)) return;
        // A child may make itself visible again, but nothing overrules `display`.
        if (equal_ignoring_case(element.property("display"), "none") ||
            (!scope.visible && (svg::is_shape(tag) || tag == "text"))) {
            return diagnostics_.note(codes::kShapeSkipped, element.where,
                                     "it is hidden, so it gives no path; show it if it should");
        }
        ++scope.depth;
        scope.transform = scope.transform * element.transform();
        if (tag == "text") {
            diagnostics_.warn(codes::kUnsupportedFeature, element.where,
                              "text is left out; convert it to paths if it is wanted");
        } else if (tag == "use") {
            follow(element, scope);
        } else if (svg::is_shape(tag)) {
            add_shape(element, scope, user != nullptr);
            if (scope.instance.empty())
                std::for_each(node.begin(), node.end(), [&](pugi::xml_node child) { note_unread(child); });
        } else if (tag == "switch") {
            // Of the children that can be drawn, the first that asks for no extension is.
            const auto is_plain = [&](pugi::xml_node child) {
                return is_drawn(tag_of(child)) && !child.attribute("requiredExtensions");
            };
            if (const pugi::xml_node child = node.find_child(is_plain)) visit(child, scope);
        } else {
            if (is_viewport) enter_viewport(element, user, scope);
            visit_children(node, scope);
        }
    }

    static void enter_viewport(const svg::Element& element, const svg::Element* user, SvgScope& scope) {
        const auto side = [&](std::string_view name, double whole) {
            const double own = element.size(name, whole).value_or(whole);
            return user ? user->size(name, whole).value_or(own) : own;
        };
        const Vec3 size{side("width", scope.viewport.x), side("height", scope.viewport.y), 0};
        scope.transform = scope.transform * Affine{.origin = element.point("x", "y")} * element.fit_view_box(size);
        const auto box = element.view_box();
        scope.viewport = box ? box->second : size;
    }

    void follow(const svg::Element& use, SvgScope& scope) {
        std::string_view link = use.text("href");
        for (const auto& [key, value] : use.attributes) {
            if (link.empty() && key.ends_with(":href")) link = trimmed(value);
        }
        const auto target = link.starts_with('#') ? by_id_.find(link.substr(1)) : by_id_.end();
        if (target == by_id_.end()) {
            diagnostics_.error(
                codes::kUnknownName, use.where,
                fmt::format("'{}' is not an element of this file; unlink the clone, or delete it", link));
            return;
        }
        if (std::find(followed_.begin(), followed_.end(), target->second) != followed_.end()) {
            return stop(codes::kMalformed, use.where, fmt::format("'{}' contains itself; delete this element", link));
        }
        if (scope.instance.empty()) scope.instance = name_of(use);
        scope.transform = scope.transform * Affine{.origin = use.point("x", "y")};
        followed_.push_back(target->second);
        visit(target->second, scope, &use);
        followed_.pop_back();
    }

    std::string name_of(const svg::Element& element) {
        if (!element.text("id").empty()) return valid_utf8(element.text("id"));
        std::string name;
        do {
            name = fmt::format("{}_{}", element.tag, unnamed_[element.tag]++);
        } while (by_id_.contains(name));
        return name;
    }

    // Moves the subpath into the drawing's space. False if it has no length, or an error was added.
    bool place(SourcePath& path, const Affine& transform) {
        bool moves = false;
        for (size_t i = 0; i < path.segments.size(); ++i) {
            path.segments[i].line = path.line;
            for (Vec3& point : path.segments[i].points) {
                point = transform_point(transform, point);
                moves = moves || point != path.segments[0].points[0];
                if (std::abs(point.x) <= limits::kMagnitude && std::abs(point.y) <= limits::kMagnitude) continue;
                return diagnostics_.error(
                    codes::kNotFinite, {file_, fmt::format("path '{}', segment {}", path.name, i), path.line},
                    fmt::format("a point is not a finite number within {:g}; correct it or its transforms",
                                limits::kMagnitude));
            }
        }
        return moves;
    }

    void add_shape(const svg::Element& element, const SvgScope& scope, bool is_clone) {
        const uint64_t errors = diagnostics_.error_count();
        const svg::Outline outline = element.outline(limits::kPathSegments - segments_);
        segments_ += outline.segment_count();
        if (segments_ > limits::kPathSegments || source_.paths.size() + outline.subpaths().size() > limits::kPaths) {
            return stop(codes::kOverLimit, element.where,
                        fmt::format("a file may hold {} paths and {} segments; split it", limits::kPaths,
                                    limits::kPathSegments));
        }
        const std::string name = is_clone                 ? scope.instance
                                 : scope.instance.empty() ? name_of(element)
                                                          : scope.instance + "/" + name_of(element);
        if (name.size() > limits::kPathNameBytes) {
            return stop(codes::kOverLimit, {file_, "", element.where.line},
                        fmt::format("an id is over {} bytes long; shorten it", limits::kPathNameBytes));
        }
        size_t kept = 0;
        for (const svg::Subpath& subpath : outline.subpaths()) {
            if (diagnostics_.error_count() > errors) return;
            SourcePath path{kept == 0 ? name : fmt::format("{}#{}", name, kept + 1), element.where.line,
                            PathSpace::kDrawingYDown, subpath.segments};
            path.style.closed = subpath.closed;
            if (!place(path, scope.transform)) continue;
            source_.paths.push_back(std::move(path));
            ++kept;
        }
        if (diagnostics_.error_count() > errors) return;
        if (kept == 0 || kept < outline.subpaths().size()) {
            diagnostics_.warn(codes::kShapeSkipped, element.where,
                              "a shape or subpath with no size is left out; delete it, or give it one");
        }
    }

    const std::string& file_;
    const std::string text_;
    Diagnostics& diagnostics_;
    std::vector<size_t> line_ends_;
    pugi::xml_document document_;
    std::string_view prefix_;
    std::map<std::string_view, pugi::xml_node> by_id_;
    std::map<std::string_view, size_t> unnamed_;
    std::vector<pugi::xml_node> followed_;
    svg::StyleSheet sheet_;
    std::set<std::string> unread_;
    Source source_;
    size_t segments_ = 0, repeated_elements_ = 0, repeated_bytes_ = 0;
    bool stopped_ = false;
};

}  // namespace

std::optional<Source> read_svg(const Input& input, Diagnostics& diagnostics) {
    if (!svg::is_gzip(input.bytes)) return SvgReader(input, diagnostics).read();
    // Drawings pack to a tenth or so; gzip itself can reach a thousandth.
    const size_t limit = std::clamp<uint64_t>(100 * input.bytes.size(), uint64_t{32} << 20, limits::kFileBytes);
    const svg::Unpacked unpacked = svg::gunzip(input.bytes, limit);
    if (unpacked.whole) return SvgReader({input.path, unpacked.bytes, input.files, input.encoding}, diagnostics).read();
    if (unpacked.bytes.size() == limit) {
        diagnostics.error(codes::kOverLimit, {input.path},
                          fmt::format("it unpacks to more than {}; save it as a plain SVG", format_bytes(limit)));
    } else {
        diagnostics.error(codes::kTruncated, {input.path},
                          "the gzip data is truncated or damaged; copy or save it again");
    }
    return std::nullopt;
}

}  // namespace rigbake
