#include "bake/path/nodes.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "bake/path/fit.h"
#include "bake/path/lines.h"
#include "bake/path/timing.h"
#include "bake/rig/names.h"
#include "bake/rig/rest.h"
#include "bake/rig/sampling.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/path.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

constexpr double kDefaultFitMetres = 0.001;
// Editors cut a curve into pieces that turn far less, and a twelve-sided ring turns more.
constexpr double kDefaultCornerDegrees = 25;

// Exporters reorder children, so names that differ only in a final number ("p1", "p10"; "Empty", "Empty.001") give
// the order. Otherwise it is the file's.
std::vector<uint32_t> children_in_path_order(const Scene& scene, uint32_t parent) {
    std::vector<std::pair<double, uint32_t>> numbered;
    std::set<std::string> stems;
    for (uint32_t node = 0; node < scene.nodes.size(); ++node) {
        if (scene.nodes[node].parent != parent) continue;
        const std::string& name = scene.nodes[node].name;
        stems.insert(name.substr(0, name.find_last_not_of("0123456789._- ") + 1));
        numbered.emplace_back(parse_number(name.substr(name.find_last_not_of("0123456789") + 1)).value_or(-1), node);
    }
    if (stems.size() == 1) std::sort(numbered.begin(), numbered.end());
    std::vector<uint32_t> children;
    children.reserve(numbered.size());
    for (const auto& child : numbered) children.push_back(child.second);
    return children;
}

std::optional<Spline> spline_from_children(const Scene& scene, uint32_t node, const PathOverride& options,
                                           Diagnostics& diagnostics) {
    Spline spline{scene.nodes[node].name, scene.file, 0, {}, options.style};
    const std::vector<Affine> model = rest_model(scene);
    std::vector<Vec3> points;
    for (const uint32_t child : children_in_path_order(scene, node)) points.push_back(model[child].origin);
    const std::string children = counted(points.size(), "child", "children");
    if (points.size() < 2) {
        diagnostics.error(codes::kEmptyPath, spline.where(),
                          fmt::format("the node has {}; give it two or more", children));
        return std::nullopt;
    }
    if (options.node.waypoints.value_or(false)) {
        spline.segments = through_waypoints(points, spline.closed());
        return spline;
    }
    if (spline.closed() && points.back() != points.front()) points.push_back(points.front());
    const size_t steps = points.size() - 1;
    const size_t degree = options.node.degree.value_or(steps % 3 == 0 || steps > limits::kPathDegree ? 3 : steps);
    if (steps % degree != 0) {
        diagnostics.error(
            codes::kBadValue, spline.where(),
            fmt::format(
                "{} do not make whole segments of degree {}; add {} more, or set 'degree' or 'waypoints' in per_path",
                children, degree, degree - steps % degree));
        return std::nullopt;
    }
    for (size_t first = 0; first < steps; first += degree) {
        spline.segments.push_back({{points.data() + first, points.data() + first + degree + 1}});
    }
    return spline;
}

// The line that a node draws through a clip, in model space. If it is `timed`, the node also keeps an even speed
// from each visit to the next.
class MotionTrace {
public:
    MotionTrace(const Scene& scene, const Clip& clip, uint32_t node, double flatness, bool timed)
        : curves_(scene, clip), node_(node), flatness_(flatness), timed_(timed), duration_(clip.duration) {
        const std::vector<double> times = curves_.key_times(node);
        add(0, position(0, Side::kAfter));
        for (size_t i = 1; i < times.size(); ++i) {
            const Vec3 arrival = position(times[i], Side::kBefore), departure = position(times[i], Side::kAfter);
            follow(times[i - 1], position(times[i - 1], Side::kAfter), times[i], arrival, 0);
            if (!jump_seconds && distance(arrival, departure) > flatness) jump_seconds = times[i];
            if (departure != arrival) add(times[i], departure);
        }
    }

    std::vector<Vec3> points;
    std::optional<double> jump_seconds;
    std::vector<PathVisit> visits;
    std::vector<size_t> visited;  ///< For each visit, the last point that it has reached.

private:
    Vec3 position(double seconds, Side side) const { return curves_.model(node_, seconds, side).origin; }

    // A node at rest trembles in its last digits, which must not count as turns.
    void add(double seconds, Vec3 point) {
        if (points.empty() || distance(point, points.back()) > flatness_ / 2) points.push_back(point);
        if (!timed_ || duration_ == 0) return;
        visits.push_back({seconds / duration_, point});
        visited.push_back(points.size() - 1);
    }

    void follow(double from_seconds, Vec3 from, double to_seconds, Vec3 to, int depth) {
        constexpr int kDeepest = 12;
        bool flat = true;
        for (const double share : {0.25, 0.5, 0.75}) {
            const Vec3 offset = position(from_seconds + (to_seconds - from_seconds) * share, Side::kAfter) - from,
                       chord = to - from;
            const double along = timed_ ? share : rbk::detail::clamp(dot(offset, chord) / dot(chord, chord), 0.0, 1.0);
            flat = flat && distance(offset, chord * along) <= flatness_;
        }
        if (flat || depth == kDeepest) return add(to_seconds, to);
        const double middle_seconds = (from_seconds + to_seconds) / 2;
        const Vec3 middle = position(middle_seconds, Side::kAfter);
        follow(from_seconds, from, middle_seconds, middle, depth + 1);
        follow(middle_seconds, middle, to_seconds, to, depth + 1);
    }

    JointCurves curves_;
    uint32_t node_;
    double flatness_;
    bool timed_;
    double duration_;
};

std::optional<Spline> spline_from_motion(const Scene& scene, const Clip& clip, uint32_t node,
                                         const PathOverride& options, Diagnostics& diagnostics) {
    // The trace and the curves share the allowance.
    const double fit = options.node.fit_metres.value_or(kDefaultFitMetres), flatness = fit / 8;
    MotionTrace trace(scene, clip, node, flatness, options.node.timing.value_or(false));
    std::vector<Vec3>& points = trace.points;
    if (points.size() < 2) return std::nullopt;
    Spline spline{scene.nodes[node].name, scene.file};
    spline.style.closed = points.size() > 2 && distance(points.front(), points.back()) <= flatness;
    if (spline.closed()) points.back() = points.front();
    if (options.style.closed.value_or(false) && !spline.closed()) points.push_back(points.front());
    points.erase(std::unique(points.begin(), points.end()), points.end());
    if (clip.duration > 0) spline.style.duration = clip.duration;
    if (trace.jump_seconds) {
        diagnostics.warn(
            codes::kPathGap, spline.where(),
            fmt::format("the node jumps at {:.3f} s of clip '{}', and the path takes a straight line there; key it "
                        "without steps if that is not meant",
                        *trace.jump_seconds, clip.name));
    }
    spline.segments = fit_curves(points, fit - 2 * flatness);
    spline.fitted = true;
    spline.visits = std::move(trace.visits);
    spline.pace_tolerance_metres = 2 * flatness;
    place_visits(points, trace.visited, spline);
    return spline;
}

struct PathNode {
    const Scene* scene;
    uint32_t index;
};

// By name, the nodes that match any pattern, in every input that has them.
std::map<std::string, std::vector<PathNode>> find_path_nodes(std::span<const Source> sources,
                                                             std::span<const std::string> patterns, const char* key,
                                                             Diagnostics& diagnostics) {
    std::map<std::string, std::vector<PathNode>> found;
    if (patterns.empty()) return found;
    const std::vector<std::string> names = node_names(sources);
    for (const std::string& pattern : patterns) {
        const NameRef ref{pattern, {sources.empty() ? "" : sources[0].scene.file, key}};
        for (const uint32_t node : resolve_names(ref, names, "node", diagnostics)) found[names[node]];
    }
    for (const Source& source : sources) {
        for (uint32_t index = 0; index < source.scene.nodes.size(); ++index) {
            const auto wanted = found.find(source.scene.nodes[index].name);
            if (wanted != found.end()) wanted->second.push_back({&source.scene, index});
        }
    }
    return found;
}

void add_motion_paths(const std::string& name, std::span<const PathNode> nodes, const PathSettings& settings,
                      std::vector<Spline>& splines, Diagnostics& diagnostics) {
    const PathOverride options = settings_for_path(settings, name);
    std::vector<std::string> clips, moving;
    for (const PathNode& node : nodes) std::ranges::move(names_of(node.scene->clips), std::back_inserter(clips));
    const Location where{nodes[0].scene->file, fmt::format("path '{}'", name)};
    std::set<std::string> chosen;
    if (!options.node.clip.empty()) {
        for (const uint32_t clip : resolve_names({options.node.clip, where}, clips, "clip", diagnostics))
            chosen.insert(clips[clip]);
        if (chosen.empty()) return;
    }
    const size_t first = splines.size();
    for (const PathNode& node : nodes) {
        for (const Clip& clip : node.scene->clips) {
            if (!chosen.empty() && !chosen.contains(clip.name)) continue;
            if (auto spline = spline_from_motion(*node.scene, clip, node.index, options, diagnostics)) {
                splines.push_back(std::move(*spline));
                moving.push_back(clip.name);
            }
        }
    }
    for (size_t i = 0; i < moving.size(); ++i) {
        Spline& spline = splines[first + i];
        override_style(spline.style, options.style);
        if (moving.size() == 1) continue;
        spline.name += "/" + moving[i];
        override_style(spline.style, settings_for_path({.per_path = settings.per_path}, spline.name).style);
    }
    if (!moving.empty()) return;
    diagnostics.error(codes::kEmptyPath, where,
                      "the node does not move; animate its position, or choose another node or clip");
}

void add_line_paths(const PathNode& node, const PathSettings& settings, std::vector<Spline>& splines,
                    Diagnostics& diagnostics) {
    const std::string& name = node.scene->nodes[node.index].name;
    const std::vector<std::vector<Vec3>> chains = line_chains(*node.scene, node.index);
    size_t segments = 0;
    for (const std::vector<Vec3>& chain : chains) segments += chain.size() - 1;
    const Location where{node.scene->file, fmt::format("path '{}'", name)};
    if (chains.empty()) {
        diagnostics.error(codes::kEmptyPath, where,
                          "the node has no mesh of lines; export the curve as glTF, without a bevel and with its loose "
                          "edges");
    } else if (chains.size() > limits::kPaths || segments > limits::kPathSegments) {
        diagnostics.error(codes::kOverLimit, where,
                          fmt::format("its lines make over {} paths or {} segments; export a coarser curve",
                                      limits::kPaths, limits::kPathSegments));
        return;
    }
    for (size_t i = 0; i < chains.size(); ++i) {
        Spline& spline =
            splines.emplace_back(Spline{i == 0 ? name : fmt::format("{}#{}", name, i + 1), node.scene->file});
        const PathOverride options = settings_for_path(settings, spline.name);
        std::vector<Vec3> points = chains[i];
        spline.style.closed = points.front() == points.back();
        if (options.style.closed.value_or(false) && !spline.closed()) points.push_back(points.front());
        override_style(spline.style, options.style);
        spline.segments = smooth_chain(points, radians(options.node.corner_degrees.value_or(kDefaultCornerDegrees)));
        spline.fitted = true;
    }
}

}  // namespace

void add_node_paths(std::span<const Source> sources, const PathSettings& settings, std::vector<Spline>& splines,
                    Diagnostics& diagnostics) {
    for (const auto& [name, nodes] :
         find_path_nodes(sources, settings.from_children, "path_from_children", diagnostics)) {
        auto spline =
            spline_from_children(*nodes[0].scene, nodes[0].index, settings_for_path(settings, name), diagnostics);
        if (spline) splines.push_back(std::move(*spline));
    }
    for (const auto& [name, nodes] : find_path_nodes(sources, settings.from_motion, "path_from_motion", diagnostics)) {
        add_motion_paths(name, nodes, settings, splines, diagnostics);
    }
    for (const auto& [name, nodes] : find_path_nodes(sources, settings.from_lines, "path_from_lines", diagnostics)) {
        add_line_paths(nodes[0], settings, splines, diagnostics);
    }
}

}  // namespace rigbake
