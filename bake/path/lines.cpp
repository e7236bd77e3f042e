#include "bake/path/lines.h"

#include <algorithm>
#include <map>
#include <set>

#include "bake/rig/rest.h"
#include "formats/base/trig.h"
#include "formats/scene/evaluate.h"

namespace rigbake {
namespace {

struct LineGraph {
    std::vector<Vec3> points;
    std::vector<std::set<uint32_t>> neighbours;
};

LineGraph line_graph(const Scene& scene, uint32_t node) {
    const std::vector<Affine> model = rest_model(scene);
    const std::vector<double> weights = rest_pose(scene).weights;
    LineGraph graph;
    std::map<std::array<double, 3>, uint32_t> numbers;
    for (const Mesh& mesh : scene.meshes) {
        if (mesh.node != node || mesh.topology != Topology::kLines) continue;
        std::vector<uint32_t> welded;
        for (const Vec3 point : deform_mesh(scene, mesh, model, weights)) {
            const auto [found, is_new] = numbers.try_emplace({point.x, point.y, point.z}, graph.points.size());
            if (is_new) graph.points.push_back(point);
            welded.push_back(found->second);
        }
        graph.neighbours.resize(graph.points.size());
        for (size_t i = 0; i + 1 < mesh.indices.size(); i += 2) {
            const uint32_t a = welded[mesh.indices[i]], b = welded[mesh.indices[i + 1]];
            if (a != b) graph.neighbours[a].insert(b), graph.neighbours[b].insert(a);
        }
    }
    return graph;
}

// Nothing at a corner. A side far longer than its neighbour is a straight, and must not be bowed.
std::optional<Vec3> chain_tangent(Vec3 before, Vec3 at, Vec3 after, double corner_radians) {
    constexpr double kStraightRatio = 3;
    const Vec3 in = normalised(at - before), out = normalised(after - at);
    if (trig::acos(std::clamp(dot(in, out), -1.0, 1.0)) >= corner_radians) return std::nullopt;
    const double behind = distance(before, at), ahead = distance(at, after);
    if (behind > kStraightRatio * ahead) return in;
    return ahead > kStraightRatio * behind ? out : normalised(in * ahead + out * behind);
}

}  // namespace

std::vector<std::vector<Vec3>> line_chains(const Scene& scene, uint32_t node) {
    LineGraph graph = line_graph(scene, node);
    std::vector<bool> is_end;
    is_end.reserve(graph.neighbours.size());
    for (const std::set<uint32_t>& around : graph.neighbours) is_end.push_back(around.size() != 2);
    std::vector<std::vector<Vec3>> chains;
    // What is left after the open chains is loops.
    for (const bool open : {true, false}) {
        for (uint32_t start = 0; start < is_end.size(); ++start) {
            while (is_end[start] == open && !graph.neighbours[start].empty()) {
                std::vector<Vec3>& chain = chains.emplace_back(1, graph.points[start]);
                for (uint32_t at = start; chain.size() == 1 || (at != start && !is_end[at]);) {
                    const uint32_t next = graph.neighbours[at].extract(graph.neighbours[at].begin()).value();
                    graph.neighbours[next].erase(at);
                    chain.push_back(graph.points[at = next]);
                }
            }
        }
    }
    return chains;
}

std::vector<PathSegment> smooth_chain(std::span<const Vec3> points, double corner_radians) {
    const size_t last = points.size() - 1;
    std::vector<std::optional<Vec3>> tangents(points.size());
    for (size_t i = 1; i < last; ++i)
        tangents[i] = chain_tangent(points[i - 1], points[i], points[i + 1], corner_radians);
    if (points[0] == points[last])
        tangents[0] = tangents[last] = chain_tangent(points[last - 1], points[0], points[1], corner_radians);
    std::vector<PathSegment> segments;
    for (size_t i = 0; i < last; ++i) {
        const Vec3 from = points[i], to = points[i + 1], chord = normalised(to - from);
        if (!tangents[i] && !tangents[i + 1]) {
            segments.push_back({{from, to}});
            continue;
        }
        // An end without a tangent mirrors the other's, as an arc does.
        const Vec3 known = tangents[i].value_or(tangents[i + 1].value_or(chord));
        const Vec3 mirrored = chord * (2 * dot(known, chord)) - known;
        const double handle = distance(from, to) / 3;
        segments.push_back({{from, from + tangents[i].value_or(mirrored) * handle,
                             to - tangents[i + 1].value_or(mirrored) * handle, to}});
    }
    return segments;
}

}  // namespace rigbake
