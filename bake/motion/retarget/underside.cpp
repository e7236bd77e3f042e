#include "bake/motion/retarget/underside.h"

#include <algorithm>
#include <map>
#include <set>

#include "formats/base/trig.h"
#include "formats/scene/evaluate.h"

namespace rigbake::retarget {
namespace {

// The joint that moves a vertex most, if the part has over half of its weight.
uint32_t owner_in_part(const Scene& scene, const Mesh& mesh, size_t vertex, const std::vector<bool>& part) {
    if (mesh.skin == kNone) return part[mesh.node] ? mesh.node : kNone;
    uint32_t owner = kNone;
    double balance = 0, heaviest = 0;
    for (const Influence& each :
         std::span(mesh.influences).subspan(vertex * mesh.influences_per_vertex, mesh.influences_per_vertex)) {
        if (each.weight <= 0) continue;
        const uint32_t joint = scene.skins[mesh.skin].joints[each.joint];
        balance += part[joint] ? each.weight : -each.weight;
        if (part[joint] && each.weight > heaviest) owner = joint, heaviest = each.weight;
    }
    return balance > 0 ? owner : kNone;
}

// Straight down, and then a Fibonacci spiral up over the sphere.
std::vector<Vec3> even_directions(size_t count) {
    std::vector<Vec3> directions;
    for (size_t i = 0; i < count; ++i) {
        const double y = 2.0 * i / (count - 1.0) - 1, radius = std::sqrt(1 - y * y), angle = 2.399963229728653 * i;
        directions.push_back({radius * trig::cos(angle), y, radius * trig::sin(angle)});
    }
    return directions;
}

}  // namespace

Underside::Underside(const RestScene& rig, const std::vector<bool>& part, size_t directions) {
    struct Outermost {
        double reach = -HUGE_VAL;
        std::pair<size_t, size_t> mesh_and_vertex;
    };
    const std::vector<Vec3> sides = even_directions(directions);
    std::map<uint32_t, std::vector<Outermost>> by_joint;
    for (size_t index = 0; index < rig.scene.meshes.size(); ++index) {
        const Mesh& mesh = rig.scene.meshes[index];
        if (mesh.topology != Topology::kTriangles || (mesh.skin == kNone && !part[mesh.node])) continue;
        const std::vector<Vec3> points = deform_mesh(rig.scene, mesh, rig.model, rig.weights);
        for (size_t vertex = 0; vertex < points.size(); ++vertex) {
            const uint32_t owner = owner_in_part(rig.scene, mesh, vertex, part);
            if (owner == kNone) continue;
            std::vector<Outermost>& found = by_joint.try_emplace(owner, directions).first->second;
            for (size_t side = 0; side < directions; ++side) {
                const double reach = dot(points[vertex], sides[side]);
                if (reach > found[side].reach) found[side] = {reach, {index, vertex}};
            }
        }
    }
    std::set<std::pair<size_t, size_t>> chosen;
    for (const auto& [joint, found] : by_joint) {
        for (const Outermost& each : found) {
            if (each.reach > -HUGE_VAL) chosen.insert(each.mesh_and_vertex);
        }
    }
    for (const auto& [mesh, vertex] : chosen)
        points_.push_back(skinned_point(rig.scene, rig.scene.meshes[mesh], vertex));
}

Underside::Point Underside::skinned_point(const Scene& scene, const Mesh& mesh, size_t vertex) {
    const Vec3 position = widen(mesh.positions[vertex]);
    if (mesh.skin == kNone) return {{{mesh.node, position, 1}}};
    const Skin& skin = scene.skins[mesh.skin];
    Point point;
    double total = 0;
    for (const Influence& each :
         std::span(mesh.influences).subspan(vertex * mesh.influences_per_vertex, mesh.influences_per_vertex)) {
        if (each.weight <= 0) continue;
        point.pulls.push_back(
            {skin.joints[each.joint], transform_point(skin.inverse_bind[each.joint], position), each.weight});
        total += each.weight;
    }
    for (Pull& pull : point.pulls) pull.weight /= total;
    return point;
}

void Underside::add_joint(uint32_t joint, double drop) { points_.push_back({{{joint, {}, 1}}, drop}); }

double Underside::lowest(std::span<const Affine> model) const {
    double least = HUGE_VAL;
    for (const Point& point : points_) {
        double height = -point.drop;
        for (const Pull& pull : point.pulls) height += transform_point(model[pull.joint], pull.local).y * pull.weight;
        least = std::min(least, height);
    }
    return least;
}

}  // namespace rigbake::retarget
