#include "bake/mesh/weights/bones.h"

#include <algorithm>

#include "bake/geometry/surface.h"
#include "bake/rig/names.h"
#include "bake/rig/rest.h"
#include "formats/base/text.h"

namespace rigbake::weights {
namespace {

// A child lies along an axis above this cosine, and a rig has a bone axis if this share of its only children do.
constexpr double kAlongAxis = 0.95, kAxisMajority = 0.6;

// "kneeIK.l", "IKFoot" and "ik_hand" all hold the word "ik".
bool names_a_control(std::string_view name) {
    constexpr std::string_view kWords[] = {"ik",  "pole", "target", "control", "ctrl",
                                           "drv", "mch",  "socket", "slot",    "handslot"};
    const auto is_upper = [&](size_t i) { return i < name.size() && name[i] >= 'A' && name[i] <= 'Z'; };
    const auto is_lower = [&](size_t i) { return i < name.size() && name[i] >= 'a' && name[i] <= 'z'; };
    for (size_t start = 0, end = 0; start < name.size(); start = std::max(end, start + 1)) {
        end = start + (is_upper(start) ? 1 : 0);
        if (is_lower(end)) {
            while (is_lower(end)) ++end;
        } else {
            while (is_upper(end) && !is_lower(end + 1)) ++end;
        }
        if (std::ranges::count(kWords, lower_case(name.substr(start, end - start))) > 0) return true;
    }
    return false;
}

// Some of a rig's joints, each hanging from the nearest of them above it.
struct JointTree {
    std::vector<uint32_t> joints;
    std::vector<uint32_t> parent;  ///< These two go by node.
    std::vector<std::vector<uint32_t>> children;

    JointTree(const Scene& rig, const std::vector<bool>& kept) : children(kept.size()) {
        for (uint32_t node = 0; node < kept.size(); ++node) {
            const uint32_t above = rig.nodes[node].parent;
            parent.push_back(above == kNone || kept[above] ? above : parent[above]);
            if (!kept[node]) continue;
            joints.push_back(node);
            if (parent[node] != kNone) children[parent[node]].push_back(node);
        }
    }
};

// A root on the ground would otherwise have a bone that runs up between the legs.
void drop_outer_roots(const JointTree& tree, const std::function<bool(uint32_t)>& is_inside, std::vector<bool>& kept) {
    if (std::ranges::none_of(tree.joints, is_inside)) return;
    for (uint32_t joint : tree.joints) {
        if (tree.parent[joint] != kNone) continue;
        for (; !is_inside(joint); joint = tree.children[joint].front()) {
            kept[joint] = false;
            if (tree.children[joint].size() != 1) break;
        }
    }
}

double cosine_to_axis(std::span<const Affine> pose, uint32_t joint, Vec3 axis, uint32_t child) {
    return dot(normalised(transform_vector(pose[joint], axis), {}),
               normalised(pose[child].origin - pose[joint].origin, {}));
}

// The local direction in which the rig's bones point, if it has one.
std::optional<Vec3> bone_axis(const JointTree& tree, std::span<const Affine> pose) {
    for (const Vec3 axis : {Vec3{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}) {
        double along = 0, all = 0;
        for (const uint32_t joint : tree.joints) {
            if (tree.children[joint].size() != 1) continue;
            all += 1;
            along += cosine_to_axis(pose, joint, axis, tree.children[joint].front()) > kAlongAxis ? 1 : 0;
        }
        if (along > kAxisMajority * all) return axis;
    }
    return std::nullopt;
}

std::vector<Bone> bones_of(const JointTree& tree, std::span<const Affine> pose) {
    const std::optional<Vec3> axis = bone_axis(tree, pose);
    std::vector<Bone> bones;
    for (const uint32_t joint : tree.joints) {
        const Vec3 start = pose[joint].origin;
        std::vector<uint32_t> ends = tree.children[joint];
        if (ends.empty()) {
            const Vec3 before = tree.parent[joint] == kNone ? Vec3{} : start - pose[tree.parent[joint]].origin;
            const Vec3 way = normalised(axis ? transform_vector(pose[joint], *axis) : before, {});
            bones.push_back({joint, start, start + way * (length(before) / 2), true});
        } else if (axis) {
            const auto cosine = [&](uint32_t child) { return cosine_to_axis(pose, joint, *axis, child); };
            if (const uint32_t best = *std::ranges::max_element(ends, {}, cosine); cosine(best) > kAlongAxis)
                ends = {best};
        }
        for (const uint32_t end : ends) bones.push_back({joint, start, pose[end].origin});
    }
    return bones;
}

}  // namespace

std::vector<Bone> find_bones(const Scene& rig, std::span<const uint32_t> joints, std::span<const Affine> pose,
                             const Shell& shell) {
    // A joint that an artist gave weight to deforms, whatever its name and place.
    const std::vector<bool> painted = RestScene(rig).weighted;
    std::vector<bool> kept(rig.nodes.size());
    for (const uint32_t joint : joints)
        kept[joint] = painted[joint] || !names_a_control(without_namespace(rig.nodes[joint].name));
    if (std::ranges::count(kept, true) == 0) {
        for (const uint32_t joint : joints) kept[joint] = true;
    }
    const auto is_inside = [&](uint32_t joint) {
        return painted[joint] || surrounds(shell.points, shell.triangles, pose[joint].origin);
    };
    drop_outer_roots(JointTree(rig, kept), is_inside, kept);
    return bones_of(JointTree(rig, kept), pose);
}

Vec3 nearest_on_bones(std::span<const Bone> bones, Vec3 point) {
    Vec3 best = bones.front().from;
    for (const Bone& bone : bones) {
        const Vec3 found = closest_on_segment(point, bone.from, bone.to);
        if (squared_distance(found, point) < squared_distance(best, point)) best = found;
    }
    return best;
}

}  // namespace rigbake::weights
