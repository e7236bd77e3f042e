// Baking welds and reorders vertices, so meshes are compared as clouds of points.
#include <algorithm>
#include <map>

#include "bake/compare/compare.h"
#include "formats/scene/evaluate.h"

namespace rigbake {
namespace {

// A k-d tree in place: the middle point of each range splits the rest along `axis`.
void sort_into_tree(std::span<Vec3> points, size_t axis) {
    if (points.size() < 2) return;
    const size_t middle = points.size() / 2;
    std::nth_element(points.begin(), points.begin() + static_cast<ptrdiff_t>(middle), points.end(),
                     [&](Vec3 p, Vec3 q) { return p[axis] < q[axis]; });
    sort_into_tree(points.first(middle), (axis + 1) % 3);
    sort_into_tree(points.subspan(middle + 1), (axis + 1) % 3);
}

// Lowers `nearest` to the distance from `target`, and stops once it is no more than `enough`.
void search_tree(std::span<const Vec3> tree, size_t axis, Vec3 target, double enough, double& nearest) {
    if (tree.empty() || nearest <= enough) return;
    const size_t middle = tree.size() / 2;
    nearest = std::min(nearest, distance(tree[middle], target));
    const double beyond = target[axis] - tree[middle][axis];
    const std::span<const Vec3> below = tree.first(middle), above = tree.subspan(middle + 1);
    search_tree(beyond < 0 ? below : above, (axis + 1) % 3, target, enough, nearest);
    if (std::abs(beyond) < nearest) search_tree(beyond < 0 ? above : below, (axis + 1) % 3, target, enough, nearest);
}

struct RestClouds {
    std::vector<std::string> names;  ///< Of the joints that carry meshes.
    std::vector<std::vector<Vec3>> points;
};

// Only the vertices that are drawn, since baking drops the others.
RestClouds rest_clouds(const Scene& scene) {
    const Pose rest = rest_pose(scene);
    const std::vector<Affine> model = model_pose(scene, rest.joints);
    std::map<uint32_t, std::vector<Vec3>> by_joint;
    for (const Mesh& mesh : scene.meshes) {
        const std::vector<Vec3> points = deform_mesh(scene, mesh, model, rest.weights);
        std::vector<bool> seen(points.size());
        for (const uint32_t vertex : mesh.indices) {
            if (!seen[vertex]) by_joint[mesh.node].push_back(points[vertex]);
            seen[vertex] = true;
        }
    }
    RestClouds clouds;
    for (auto& [joint, points] : by_joint) {
        clouds.names.push_back(scene.nodes[joint].name);
        clouds.points.push_back(std::move(points));
    }
    return clouds;
}

}  // namespace

double cloud_distance(std::vector<Vec3> a, std::vector<Vec3> b) {
    sort_into_tree(a, 0);
    sort_into_tree(b, 0);
    double furthest = 0;
    for (const auto& [from, to] : {std::pair{&a, &b}, std::pair{&b, &a}}) {
        for (const Vec3 point : *from) {
            double nearest = HUGE_VAL;
            search_tree(*to, 0, point, furthest, nearest);
            furthest = std::max(furthest, nearest);
        }
    }
    return furthest;
}

void compare_meshes(const Scene& a, const Scene& b, const Context& context, Comparison& comparison) {
    RestClouds was = rest_clouds(a), now = rest_clouds(b);
    const std::vector<uint32_t> partners = partners_by_name("mesh", was.names, now.names, comparison);
    std::vector<double> metres(partners.size());
    context.parallel_for(partners.size(), [&](size_t i) {
        if (partners[i] != kNone)
            metres[i] = cloud_distance(std::move(was.points[i]), std::move(now.points[partners[i]]));
    });
    for (size_t i = 0; i < partners.size(); ++i) {
        if (partners[i] != kNone) comparison.movements.push_back({"mesh", was.names[i], metres[i]});
    }
}

}  // namespace rigbake
