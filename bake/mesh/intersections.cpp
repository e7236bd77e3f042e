// Where a clip drives the skin through itself.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "bake/geometry/surface.h"
#include "bake/mesh/judge.h"
#include "formats/base/codes/mesh.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

constexpr double kIntersectionPosesPerSecond = 15;
constexpr size_t kMostIntersectionPoses = 256;
// An edge must reach this far out of both sides of a triangle, so that surfaces which only touch do not count.
constexpr double kPierceMetres = 0.001;

bool triangles_cross(const std::array<Vec3, 3>& p, const std::array<Vec3, 3>& q) {
    // Neighbours meet at a corner, and a crease between them is not a crossing.
    if (std::find_first_of(p.begin(), p.end(), q.begin(), q.end()) != p.end()) return false;
    for (size_t i = 0; i < 3; ++i) {
        if (edge_pierces(p[i], p[(i + 1) % 3], q, kPierceMetres) ||
            edge_pierces(q[i], q[(i + 1) % 3], p, kPierceMetres))
            return true;
    }
    return false;
}

// How many pairs of triangles cross, by the joints that the two mostly follow.
using Crossings = std::map<std::pair<uint32_t, uint32_t>, size_t>;

// The triangles of every skinned mesh, as one list.
class WholeSkin {
public:
    explicit WholeSkin(const Scene& rig) : rig_(rig) {
        uint32_t first = 0;
        for (const Mesh& mesh : rig.meshes) {
            if (mesh.skin == kNone || mesh.topology != Topology::kTriangles) continue;
            meshes_.push_back(&mesh);
            for (size_t i = 0; i < mesh.indices.size(); ++i) {
                indices_.push_back(first + mesh.indices[i]);
                if (i % 3 != 0) continue;
                joints_.push_back(rig.skins[mesh.skin].joints[vertex_influences(mesh, mesh.indices[i])[0].joint]);
            }
            first += static_cast<uint32_t>(mesh.positions.size());
        }
    }

    BoxTree tree(const Pose& pose) const { return BoxTree(triangle_boxes(indices_, points(pose))); }

    Crossings crossings(const Pose& pose, BoxTree& tree) const {
        const std::vector<Vec3> posed = points(pose);
        const std::vector<Box> boxes = triangle_boxes(indices_, posed);
        const auto corners = [&](size_t i) {
            return std::array{posed[indices_[3 * i]], posed[indices_[3 * i + 1]], posed[indices_[3 * i + 2]]};
        };
        tree.refit(boxes);
        Crossings found;
        for (uint32_t a = 0; a < boxes.size(); ++a) {
            tree.around(boxes[a], [&](uint32_t b) {
                if (b <= a || !boxes_meet(boxes[a], boxes[b]) || !triangles_cross(corners(a), corners(b))) return;
                ++found[std::minmax(joints_[a], joints_[b])];
            });
        }
        return found;
    }

private:
    std::vector<Vec3> points(const Pose& pose) const {
        const std::vector<Affine> model = model_pose(rig_, pose.joints);
        std::vector<Vec3> all;
        for (const Mesh* mesh : meshes_) {
            const std::vector<Vec3> some = deform_mesh(rig_, *mesh, model, pose.weights);
            all.insert(all.end(), some.begin(), some.end());
        }
        return all;
    }

    const Scene& rig_;
    std::vector<const Mesh*> meshes_;
    std::vector<uint32_t> indices_;
    std::vector<uint32_t> joints_;  ///< By triangle.
};

void judge_clip_intersections(const Scene& rig, const Clip& clip, const WholeSkin& skin, BoxTree tree,
                              const Crossings& at_rest, Diagnostics& diagnostics) {
    const auto steps = std::min(kMostIntersectionPoses - 1,
                                static_cast<size_t>(std::ceil(clip.duration * kIntersectionPosesPerSecond)));
    std::pair<uint32_t, uint32_t> joints;
    size_t most = 0;
    double when = 0;
    for (size_t step = 0; step <= steps; ++step) {
        const double seconds = step == 0 ? 0 : clip.duration * static_cast<double>(step) / static_cast<double>(steps);
        for (const auto& [pair, count] : skin.crossings(evaluate_clip(rig, clip, seconds), tree)) {
            if (count > most && !at_rest.contains(pair)) joints = pair, most = count, when = seconds;
        }
    }
    if (most == 0) return;
    const std::string other =
        joints.first == joints.second ? "itself" : "that of '" + rig.nodes[joints.first].name + "'";
    diagnostics.warn(
        codes::kSelfIntersection, {clip.file, fmt::format("clip '{}' ({:.3f} s)", clip.name, when)},
        fmt::format("the skin of joint '{}' passes through {} in {}; ease the pose, or adjust the weights",
                    rig.nodes[joints.second].name, other, counted(most, "pair of triangles", "pairs of triangles")));
}

}  // namespace

void judge_intersections(const Scene& rig, const Context& context, Diagnostics& diagnostics) {
    const WholeSkin skin(rig);
    BoxTree tree = skin.tree(rest_pose(rig));
    const Crossings at_rest = skin.crossings(rest_pose(rig), tree);
    context.for_each(rig.clips.size(), diagnostics, [&](size_t i, Diagnostics& found) {
        judge_clip_intersections(rig, rig.clips[i], skin, tree, at_rest, found);
    });
}

}  // namespace rigbake
