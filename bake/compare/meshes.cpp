// Baking welds and reorders vertices, so meshes are compared as clouds of points. Both are put in the same poses, which
// shows changed weights and morphs, and leaves changed clips out of it.
#include <algorithm>
#include <map>

#include "bake/compare/compare.h"
#include "bake/geometry/points.h"
#include "bake/mesh/poses.h"
#include "bake/rig/names.h"
#include "bake/rig/rest.h"

namespace rigbake {
namespace {

// Poses are dropped, down to the second figure, to keep vertices times poses within the first.
constexpr size_t kComparedVertexBudget = 2'000'000, kFewestComparedPoses = 4;

// The meshes that one joint carries. Only the vertices that are drawn count, since baking drops the others.
struct MeshCloud {
    std::string name;
    std::vector<const Mesh*> meshes;
    std::vector<std::pair<uint32_t, uint32_t>> vertices;  ///< An index into `meshes`, and one of its vertices.
    bool deforms = false;
    std::optional<PointCloud> at_rest;

    std::vector<Vec3> points(const Scene& scene, const ModelPose& pose) const {
        std::vector<std::vector<Vec3>> deformed;
        deformed.reserve(meshes.size());
        for (const Mesh* mesh : meshes) deformed.push_back(deform_mesh(scene, *mesh, pose.model, pose.morphs));
        std::vector<Vec3> result;
        result.reserve(vertices.size());
        for (const auto& [mesh, vertex] : vertices) result.push_back(deformed[mesh][vertex]);
        return result;
    }

    const std::string& joint_behind(const Scene& scene, size_t point) const {
        return scene.nodes[joint_behind_vertex(scene, *meshes[vertices[point].first], vertices[point].second)].name;
    }
};

std::vector<MeshCloud> mesh_clouds(const Scene& scene, const ModelPose& rest) {
    std::map<uint32_t, MeshCloud> by_joint;
    for (const Mesh& mesh : scene.meshes) {
        if (mesh.indices.empty() || mesh.first_level > 0) continue;
        MeshCloud& cloud = by_joint[mesh.node];
        std::vector<bool> seen(mesh.positions.size());
        for (const uint32_t vertex : mesh.indices) {
            if (!seen[vertex]) cloud.vertices.emplace_back(static_cast<uint32_t>(cloud.meshes.size()), vertex);
            seen[vertex] = true;
        }
        cloud.name = scene.nodes[mesh.node].name;
        cloud.meshes.push_back(&mesh);
        cloud.deforms |= mesh.skin != kNone || !mesh.targets.empty();
    }
    std::vector<MeshCloud> clouds;
    clouds.reserve(by_joint.size());
    for (auto& [joint, cloud] : by_joint) {
        cloud.at_rest.emplace(cloud.points(scene, rest));
        clouds.push_back(std::move(cloud));
    }
    return clouds;
}

struct PosePair {
    ModelPose a, b;
};

ModelPose model_at_rest(const Scene& scene) { return {rest_model(scene), rest_pose(scene).weights}; }

// Moves each joint of `b` from its rest as its partner has moved in `posed`. One without a partner follows its parent.
PosePair follow_pose(const Scene& b, const Pairing& pairing, const PosePair& rest, std::vector<Affine> posed) {
    PosePair pair{{std::move(posed), rest.a.morphs}, rest.b};
    const std::vector<uint32_t> leaders = reversed_pairs(pairing.joints, b.nodes.size());
    for (size_t joint = 0; joint < leaders.size(); ++joint) {
        const Node& node = b.nodes[joint];
        Affine& model = pair.b.model[joint];
        if (const uint32_t leader = leaders[joint]; leader != kNone) {
            const std::optional<Affine> from_rest = inverse(rest.a.model[leader]);
            model = from_rest ? pair.a.model[leader] * (*from_rest * model) : pair.a.model[leader];
        } else if (node.parent != kNone) {
            model = pair.b.model[node.parent] * to_affine(node.rest);
        }
    }
    return pair;
}

// Only poses in which a bake holds its tolerance: those of the clips, or generated bends if there are none.
std::vector<PosePair> deforming_poses(const Scene& a, const Scene& b, const Pairing& pairing, const PosePair& rest) {
    std::vector<Moment> moments = all_moments(a);
    std::erase_if(moments, [&](const Moment& each) { return each.clip != kNone && pairing.clips[each.clip] == kNone; });
    std::vector<ModelPose> examples = example_poses(a, moments);
    if (!a.clips.empty() || !b.clips.empty()) examples.resize(examples.size() - kBentExamples);
    size_t vertices = 1;
    for (const Mesh& mesh : a.meshes) vertices += mesh.positions.size();
    const size_t most = std::max(kFewestComparedPoses, kComparedVertexBudget / vertices);

    std::vector<PosePair> poses;
    for (size_t i = 1; i < examples.size() && i <= most; ++i) {
        poses.push_back(follow_pose(b, pairing, rest, std::move(examples[i].model)));
    }
    if (a.morphs.empty()) return poses;
    PosePair& morphed = poses.emplace_back(rest);
    for (size_t morph = 0; morph < a.morphs.size(); ++morph) {
        if (pairing.morphs[morph] != kNone) morphed.a.morphs[morph] = morphed.b.morphs[pairing.morphs[morph]] = 1;
    }
    return poses;
}

// For each point of one cloud, the nearest of the other at rest.
std::vector<uint32_t> neighbours_at_rest(const MeshCloud& cloud, const MeshCloud& other) {
    std::vector<uint32_t> nearest;
    nearest.reserve(cloud.vertices.size());
    for (const Vec3 point : cloud.at_rest->points()) nearest.push_back(other.at_rest->nearest(point));
    return nearest;
}

struct Neighbours {
    std::vector<uint32_t> of_was, of_now;
};

Movement cloud_movement(const Scene& a, const MeshCloud& was, const Scene& b, const MeshCloud& now,
                        const Neighbours& neighbours, const PosePair& pose) {
    const PointCloud from = was.at_rest->moved_to(was.points(a, pose.a));
    const PointCloud to = now.at_rest->moved_to(now.points(b, pose.b));
    const auto lost = to.furthest_of(from.points(), 0, neighbours.of_was);
    const auto gained = from.furthest_of(to.points(), lost.distance, neighbours.of_now);
    return {"mesh", was.name, gained.distance,
            gained.distance > lost.distance ? now.joint_behind(b, gained.point) : was.joint_behind(a, lost.point)};
}

}  // namespace

uint32_t joint_behind_vertex(const Scene& scene, const Mesh& mesh, size_t vertex) {
    if (mesh.skin == kNone) return mesh.node;
    const auto influences =
        std::span(mesh.influences).subspan(vertex * mesh.influences_per_vertex, mesh.influences_per_vertex);
    const Influence heaviest = *std::ranges::max_element(influences, {}, &Influence::weight);
    return heaviest.weight > 0 ? scene.skins[mesh.skin].joints[heaviest.joint] : mesh.node;
}

double cloud_distance(const std::vector<Vec3>& a, const std::vector<Vec3>& b) {
    return PointCloud(a).furthest_of(b, PointCloud(b).furthest_of(a).distance).distance;
}

void compare_meshes(const Scene& a, const Scene& b, const Pairing& pairing, bool deformed, const Context& context,
                    Comparison& comparison) {
    const PosePair rest{model_at_rest(a), model_at_rest(b)};
    const std::vector<MeshCloud> was = mesh_clouds(a, rest.a), now = mesh_clouds(b, rest.b);
    const std::vector<uint32_t> partners = partners_by_name("mesh", names_of(was), names_of(now), comparison);
    if (was.empty() || now.empty()) return;
    deformed &= std::ranges::any_of(was, &MeshCloud::deforms) || std::ranges::any_of(now, &MeshCloud::deforms);
    std::vector<PosePair> poses = deformed ? deforming_poses(a, b, pairing, rest) : std::vector<PosePair>{};
    poses.insert(poses.begin(), rest);

    std::vector<std::optional<Movement>> worst(was.size());
    context.parallel_for(was.size(), [&](size_t cloud) {
        if (partners[cloud] == kNone) return;
        const MeshCloud &own = was[cloud], &other = now[partners[cloud]];
        std::vector<Movement> found(own.deforms || other.deforms ? poses.size() : 1);
        Neighbours neighbours;
        if (found.size() > 1) neighbours = {neighbours_at_rest(own, other), neighbours_at_rest(other, own)};
        context.parallel_for(found.size(), [&](size_t pose) {
            found[pose] = cloud_movement(a, own, b, other, neighbours, poses[pose]);
        });
        worst[cloud] = *std::ranges::max_element(found, {}, &Movement::metres);
    });
    for (const std::optional<Movement>& each : worst) {
        if (each) comparison.movements.push_back(*each);
    }
}

}  // namespace rigbake
