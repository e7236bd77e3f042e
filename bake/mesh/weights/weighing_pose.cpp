// A skin's inverse binds give its joints in the space of its mesh, and no file says where that space lay in the model.
#include <algorithm>

#include "bake/mesh/weights/bones.h"
#include "bake/rig/rest.h"

namespace rigbake::weights {
namespace {

// Two joints' views of where the mesh lay agree to this, as a share of the matrix's largest number.
constexpr double kSameView = 1e-4;
// A less likely pose is taken only if it at least halves the mean squared distance from the mesh to the bones.
constexpr double kClearlyBetterFit = 0.5;
constexpr size_t kMostViews = 64, kFitSamples = 500;

double largest_difference(const Affine& a, const Affine& b) {
    double most = 0;
    for (const Vec3 gap : {a.x - b.x, a.y - b.y, a.z - b.z, a.origin - b.origin})
        most = std::max({most, std::abs(gap.x), std::abs(gap.y), std::abs(gap.z)});
    return most;
}

struct MeshSpace {
    Affine model_from_mesh;
    bool agreed = false;  ///< Most joints rest as they were bound.
};

// Where the mesh lay according to the joint that is nearest to all the others in this.
MeshSpace typical_view(const Skin& skin, std::span<const Affine> rest) {
    std::vector<Affine> views;
    for (size_t slot = 0; slot < skin.joints.size(); slot += 1 + skin.joints.size() / kMostViews)
        views.push_back(rest[skin.joints[slot]] * skin.inverse_bind[slot]);
    MeshSpace best;
    double least = HUGE_VAL;
    for (const Affine& view : views) {
        std::vector<double> gaps(views.size());
        std::ranges::transform(views, gaps.begin(),
                               [&](const Affine& other) { return largest_difference(view, other); });
        std::ranges::sort(gaps);
        if (gaps[gaps.size() / 2] >= least) continue;
        least = gaps[gaps.size() / 2];
        best = {view, least < kSameView * largest_difference(view, {{}, {}, {}, {}})};
    }
    return best;
}

// `choose` says where a skin lay, given its typical view. One that shares a joint with a larger one goes by that.
std::vector<Affine> pose_as_bound(const Scene& rig, std::span<const Affine> rest,
                                  const std::function<Affine(const MeshSpace&)>& choose) {
    std::vector<const Skin*> skins;
    for (const Skin& skin : rig.skins) skins.push_back(&skin);
    std::ranges::stable_sort(skins, std::greater(), [](const Skin* skin) { return skin->joints.size(); });
    std::vector<Affine> pose(rest.size());
    std::vector<bool> bound(rest.size());
    for (const Skin* skin : skins) {
        const size_t shared = std::ranges::find_if(skin->joints, [&](uint32_t joint) -> bool { return bound[joint]; }) -
                              skin->joints.begin();
        const Affine place = shared < skin->joints.size() ? pose[skin->joints[shared]] * skin->inverse_bind[shared]
                                                          : choose(typical_view(*skin, rest));
        for (size_t slot = 0; slot < skin->joints.size(); ++slot) {
            const std::optional<Affine> bind = inverse(skin->inverse_bind[slot]);
            if (!bind || bound[skin->joints[slot]]) continue;
            pose[skin->joints[slot]] = place * *bind;
            bound[skin->joints[slot]] = true;
        }
    }
    for (size_t node = 0; node < pose.size(); ++node) {
        const uint32_t parent = rig.nodes[node].parent;
        if (!bound[node]) pose[node] = (parent == kNone ? Affine{} : pose[parent]) * to_affine(rig.nodes[node].rest);
    }
    return pose;
}

double misfit(const Scene& rig, std::span<const uint32_t> joints, std::span<const uint32_t> meshes,
              std::span<const Affine> pose) {
    std::vector<Bone> bones;
    for (const uint32_t joint : joints) {
        const uint32_t parent = rig.nodes[joint].parent;
        bones.push_back(
            {joint, pose[std::ranges::binary_search(joints, parent) ? parent : joint].origin, pose[joint].origin});
    }
    size_t count = 0;
    for (const uint32_t index : meshes) count += rig.meshes[index].positions.size();
    double sum = 0;
    for (const uint32_t index : meshes) {
        const Mesh& mesh = rig.meshes[index];
        for (size_t vertex = 0; vertex < mesh.positions.size(); vertex += 1 + count / kFitSamples) {
            const Vec3 point = transform_point(pose[mesh.node], widen(mesh.positions[vertex]));
            sum += squared_distance(point, nearest_on_bones(bones, point));
        }
    }
    return sum;
}

// Whether the skins can be taken to list the whole skeleton.
bool skins_are_whole(const Scene& rig, std::span<const uint32_t> meshes) {
    const std::vector<Affine> rest = rest_model(rig);
    std::vector<bool> in_use(rig.skins.size());
    Box skinned, bare;
    for (const Mesh& mesh : rig.meshes) {
        if (mesh.skin == kNone || in_use[mesh.skin]) continue;
        in_use[mesh.skin] = true;
        for (const uint32_t joint : rig.skins[mesh.skin].joints) skinned.add(rest[joint].origin);
    }
    for (const uint32_t index : meshes) {
        const Mesh& mesh = rig.meshes[index];
        for (const Vec3f position : mesh.positions) bare.add(transform_point(rest[mesh.node], widen(position)));
    }
    return std::ranges::count(in_use, false) > 0 || 2 * longest_side(skinned) > longest_side(bare);
}

}  // namespace

std::vector<uint32_t> candidate_joints(const Scene& rig, std::span<const uint32_t> meshes) {
    std::vector<bool> chosen(rig.nodes.size());
    if (!skins_are_whole(rig, meshes)) {
        std::vector<bool> holds_mesh(chosen.size());
        for (const Mesh& mesh : rig.meshes) holds_mesh[mesh.node] = true;
        for (size_t node = 0; node < chosen.size(); ++node) {
            const uint32_t parent = rig.nodes[node].parent;
            if (parent != kNone && !holds_mesh[node] && !holds_mesh[parent]) chosen[node] = chosen[parent] = true;
        }
    }
    for (const Skin& skin : rig.skins) {
        for (const uint32_t joint : skin.joints) chosen[joint] = true;
    }
    std::vector<uint32_t> joints;
    for (uint32_t node = 0; node < chosen.size(); ++node) {
        if (chosen[node]) joints.push_back(node);
    }
    return joints;
}

std::vector<Affine> weighing_pose(const Scene& rig, const Affine& file_axes, std::span<const uint32_t> joints,
                                  std::span<const uint32_t> meshes) {
    std::vector<Affine> rest = rest_model(rig);
    if (joints.empty()) return rest;
    const auto likeliest = [&](const MeshSpace& view) { return view.agreed ? view.model_from_mesh : file_axes; };
    const auto second = [&](const MeshSpace& view) { return view.agreed ? file_axes : view.model_from_mesh; };
    std::vector<Affine> best = pose_as_bound(rig, rest, likeliest);
    for (const std::vector<Affine>& other : {pose_as_bound(rig, rest, second), rest}) {
        if (misfit(rig, joints, meshes, other) < kClearlyBetterFit * misfit(rig, joints, meshes, best)) best = other;
    }
    return best;
}

}  // namespace rigbake::weights
