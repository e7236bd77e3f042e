#include "formats/fbx/skin.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/base/codes/input.h"
#include "formats/base/codes/mesh.h"
#include "formats/base/codes/scene.h"

namespace rigbake::fbx {
namespace {

std::optional<Affine> cluster_matrix(const Record& record, const std::string& place) {
    if (!record) return std::nullopt;
    const std::vector<double> m = record.reals();
    if (m.size() != 16) {
        fail(codes::kMalformed, place, "a bind matrix does not have 16 numbers; export the file again", record.line());
    }
    if (!std::all_of(m.begin(), m.end(), [](double number) { return is_sane(number); })) {
        fail(codes::kNotFinite, place, "a bind matrix holds an unusable number; bind the skin again", record.line());
    }
    return Affine{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
}

bool uses_dual_quaternions(const Record& skin) {
    const std::string_view type = skin["SkinningType"].text();
    if (type != "Blend") return type == "DualQuaternion";
    const std::vector<double> shares = skin["BlendWeights"].reals();
    return std::any_of(shares.begin(), shares.end(), [](double share) { return share != 0; });
}

// Returns whether the cluster weights any point.
bool add_cluster_weights(const Document& document, const Record& cluster, uint32_t joint, const std::string& place,
                         std::vector<std::vector<Influence>>& points) {
    const std::vector<int64_t> indices = cluster["Indexes"].integers();
    const std::vector<double> weights = cluster["Weights"].reals();
    if (indices.size() != weights.size()) {
        fail(codes::kMalformed, place, "its weights do not match its indices; export the file again", cluster.line());
    }
    size_t added = 0;
    for (size_t i = 0; i < indices.size(); ++i) {
        if (static_cast<uint64_t>(indices[i]) >= points.size()) continue;
        points[indices[i]].push_back({joint, narrow(weights[i])});
        ++added;
    }
    if (added < indices.size()) {
        document.warn(codes::kBadIndex, place,
                      "weights of vertices that the mesh lacks are left out; bind the skin again");
    }
    return added > 0;
}

// Modelling tools leave a vertex that no cluster weights with its mesh's node, so a mesh may be painted in part.
void leave_unweighted_with_node(const Document& document, const Geometry& geometry, const std::string& place,
                                PointWeights& weights) {
    const auto slot = static_cast<uint32_t>(weights.skin.joints.size());
    const auto is_zero = [](const Influence& influence) { return influence.weight == 0; };
    size_t count = 0;
    uint32_t first = kNone;
    for (const Surface& surface : geometry.surfaces) {
        for (const uint32_t point : surface.points) {
            std::vector<Influence>& own = weights.points[point];
            if (!std::all_of(own.begin(), own.end(), is_zero)) continue;
            own = {{slot, 1}};
            first = std::min(first, point);
            ++count;
        }
    }
    if (count == 0) return;
    weights.skin.joints.push_back(kNone);
    weights.skin.inverse_bind.emplace_back();
    document.warn(codes::kUnweightedVertex, fmt::format("{}, vertex {}", place, first),
                  fmt::format("{} with the mesh's node, whatever the joints do; paint weights there",
                              count == 1 ? "it has no weight and stays"
                                         : fmt::format("{} vertices have no weight and stay", count)));
}

}  // namespace

PointWeights read_skin(const Document& document, const Rig& rig, const Object& object, const Geometry& geometry,
                       std::span<const Affine> world, const Affine& mesh_world, const std::string& place) {
    const std::vector<const Object*> skins = document.children(object, "Deformer", "Skin");
    if (skins.empty()) return {};
    const auto unsupported = [&](const char* message) { document.warn(codes::kUnsupportedFeature, place, message); };
    if (skins.size() > 1) unsupported("only the first of its skins is read; merge them into one");
    if (uses_dual_quaternions(skins[0]->record)) {
        unsupported(
            "its dual quaternion skinning is baked as linear, which differs at bent joints; switch the skin "
            "to linear to see what will play");
    }
    PointWeights result{{skins[0]->name}, std::vector<std::vector<Influence>>(geometry.points.size())};
    bool weighted = false;
    for (const Object* cluster : document.children(*skins[0], "Deformer", "Cluster")) {
        const std::vector<const Object*> bones = document.children(*cluster, "Model");
        const uint32_t node = bones.empty() ? kNone : rig.node_of[bones[0]->index];
        if (node == kNone) {
            if (cluster->record["Indexes"].integers().empty()) continue;
            document.warn(
                codes::kBadIndex, place,
                "weights for a joint that is not in the file are left out; export the skeleton with the mesh");
            continue;
        }
        if (cluster->record["Mode"].text() == "Additive") {
            unsupported("its additive clusters are baked as ordinary weights; bind it with normalised weights");
        }
        const std::string where = place + ", " + label("joint", bones[0]->name);
        document.budget().mesh_bytes.spend(sizeof(Affine) + where.size());
        const std::optional<Affine> stored = cluster_matrix(cluster->record["Transform"], where);
        const auto joint = static_cast<uint32_t>(result.skin.joints.size());
        result.skin.joints.push_back(node);
        result.skin.inverse_bind.push_back(stored ? *stored : inverse(world[node]).value_or(Affine{}) * mesh_world);
        weighted = add_cluster_weights(document, cluster->record, joint, where, result.points) || weighted;
    }
    // A skin that weights nothing leaves its mesh to follow the node.
    if (!weighted) return {};
    leave_unweighted_with_node(document, geometry, place, result);
    return result;
}

}  // namespace rigbake::fbx
