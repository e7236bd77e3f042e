// A box around each clip. A linearly skinned vertex lies among the places that its joints would each take it to, so it
// is enough to follow one box for each joint, around all that the joint moves. The clips are played from the file.
#include <algorithm>

#include "bake/mesh/poses.h"
#include "bake/mesh/stages.h"
#include "bake/motion/excerpt.h"
#include "formats/rbk/convert.h"

namespace rigbake {
namespace {

// The longest step between two poses, and the most steps between two of a clip's motion times.
constexpr double kBoundsStepSeconds = 1.0 / 30;
constexpr double kMostBoundsSteps = 64;
// A step shorter than this crosses a jump, and has nothing in between.
constexpr double kJumpShare = 0x1p-20;
// For the codec's noise between poses, and float32 skinning: shares of the box's size and of its distance from zero.
constexpr double kBoundsSizeMargin = 0.002, kBoundsPlaceMargin = 0x1p-19;
// What compression may add to a morph's weight, as a share of its range.
constexpr double kMorphRangeMargin = 0.02;

Vec3 magnitudes(Vec3 v) { return max(v, -v); }

// Half the size of the box around a box of half size `half`, once `m` has turned it.
Vec3 turned_half_size(const Affine& m, Vec3 half) {
    return magnitudes(m.x) * half.x + magnitudes(m.y) * half.y + magnitudes(m.z) * half.z;
}

void add_turned_box(Box& sum, const Affine& m, const Box& box, Vec3 margin = {}) {
    const Vec3 centre = transform_point(m, box.centre()), half = turned_half_size(m, box.size() / 2) + margin;
    sum.add(centre - half);
    sum.add(centre + half);
}

Vec3 read_vector(const rbk_attribute& attribute, uint32_t index) {
    float value[4] = {};
    rbk_attribute_read(&attribute, index, value);
    return to_vec3(value);
}

// For each vertex, all the places that morphs can take it to before it is skinned.
std::vector<Box> morphed_vertex_boxes(const rbk_mesh& mesh, const BakedMesh& baked,
                                      std::span<const MorphRange> ranges) {
    rbk_attribute positions{};
    rbk_mesh_attribute(&mesh, RBK_POSITION, &positions);
    std::vector<Box> boxes(positions.count);
    for (uint32_t vertex = 0; vertex < positions.count; ++vertex) boxes[vertex].add(read_vector(positions, vertex));
    for (uint32_t i = 0; i < baked.targets.size(); ++i) {
        rbk_target target{sizeof(target)};
        rbk_mesh_target(&mesh, i, &target);
        const auto [low, high] = ranges[target.morph];
        const double margin = std::max(std::abs(low), std::abs(high)) * kMorphRangeMargin;
        for (uint32_t k = 0; k < target.count; ++k) {
            const Vec3 offset = read_vector(target.positions, k);
            const Vec3 least = offset * (low - margin), most = offset * (high + margin);
            Box& box = boxes[baked.targets[i].vertices[k]];
            box = {box.low + min(least, most), box.high + max(least, most)};
        }
    }
    return boxes;
}

// Adds the vertices of one draw to the boxes of the joints that they follow, each in its joint's own space.
void add_draw_to_joints(const rbk_mesh& mesh, const rbk_draw& draw, const BakedSkin& skin,
                        std::span<const Box> vertices, std::vector<Box>& joint_boxes) {
    rbk_attribute joints{}, weights{};
    rbk_mesh_attribute(&mesh, RBK_JOINTS, &joints);
    rbk_mesh_attribute(&mesh, RBK_WEIGHTS, &weights);
    for (uint32_t vertex = draw.first_vertex; vertex < draw.first_vertex + draw.vertex_count; ++vertex) {
        // An attribute that is absent leaves these as they are.
        float entry[4] = {}, weight[4] = {1};
        rbk_attribute_read(&joints, vertex, entry);
        rbk_attribute_read(&weights, vertex, weight);
        for (size_t i = 0; i < 4 && weight[i] > 0; ++i) {
            const uint16_t slot = draw.slots[static_cast<size_t>(entry[i])];
            add_turned_box(joint_boxes[skin.joints[slot]], from_runtime(skin.inverse_binds[slot]), vertices[vertex]);
        }
    }
}

std::vector<Box> boxes_by_joint(const rbk_asset& playable, const Scene& rig, const BakedMeshes& baked) {
    const std::vector<MorphRange> ranges = morph_ranges(rig);
    std::vector<Box> boxes(rig.nodes.size());
    for (uint32_t index = 0; index < baked.meshes.size(); ++index) {
        const BakedMesh& each = baked.meshes[index];
        rbk_mesh mesh;
        rbk_mesh_get(&playable, index, &mesh);
        const std::vector<Box> vertices = morphed_vertex_boxes(mesh, each, ranges);
        const BakedSkin rigid{.joints = {static_cast<uint16_t>(each.joint)}, .inverse_binds = {to_runtime(Affine{})}};
        for (uint32_t level = 0; level < baked.levels.size(); ++level) {
            rbk_draw draw{sizeof(draw)};
            for (uint32_t i = 0; rbk_mesh_draw(&mesh, level, i, &draw) == RBK_OK; ++i) {
                add_draw_to_joints(mesh, draw, each.skin == kNone ? rigid : baked.skins[each.skin], vertices, boxes);
            }
        }
    }
    return boxes;
}

class PoseBounds {
public:
    /// `joint_boxes` are for the whole rig. Those that the excerpt leaves out are in `still`.
    PoseBounds(const Excerpt& excerpt, std::span<const Box> joint_boxes, const Box& still)
        : excerpt_(excerpt), joint_boxes_(joint_boxes), sum_(still) {}

    /// Covers the motion through three evenly spaced poses. A smooth curve strays from its two chords by about a
    /// quarter as much as its middle does from the whole chord, and all of the latter is allowed for.
    void add(std::span<const rbk_matrix> from, std::span<const rbk_matrix> middle, std::span<const rbk_matrix> to) {
        for (uint32_t joint = 0; joint < from.size(); ++joint) {
            const Box& box = joint_boxes_[excerpt_.whole_joint(joint)];
            if (box.empty()) continue;
            const Affine a = from_runtime(from[joint]), m = from_runtime(middle[joint]), b = from_runtime(to[joint]);
            const Affine bow{m.x - (a.x + b.x) / 2, m.y - (a.y + b.y) / 2, m.z - (a.z + b.z) / 2,
                             m.origin - (a.origin + b.origin) / 2};
            const Vec3 margin = magnitudes(transform_point(bow, box.centre())) + turned_half_size(bow, box.size() / 2);
            for (const Affine& each : {a, m, b}) add_turned_box(sum_, each, box, margin);
        }
    }

    rbk_box result() const {
        const double margin = length(sum_.size()) * kBoundsSizeMargin +
                              length(max(magnitudes(sum_.low), magnitudes(sum_.high))) * kBoundsPlaceMargin;
        rbk_box box;
        store_floats(box.low, sum_.low - Vec3{margin, margin, margin});
        store_floats(box.high, sum_.high + Vec3{margin, margin, margin});
        return box;
    }

private:
    const Excerpt& excerpt_;
    std::span<const Box> joint_boxes_;
    Box sum_;
};

// Around the joints that an excerpt leaves out.
Box still_box(const Excerpt& excerpt, std::span<const Box> at_rest) {
    Box sum;
    for (uint32_t joint = 0, own = 0; joint < at_rest.size(); ++joint) {
        if (own < excerpt.rig().nodes.size() && excerpt.whole_joint(own) == joint) {
            ++own;
        } else {
            sum = {min(sum.low, at_rest[joint].low), max(sum.high, at_rest[joint].high)};
        }
    }
    return sum;
}

rbk_box clip_box(const rbk_asset& playable, uint32_t index, const Excerpt& excerpt, PoseBounds bounds) {
    const Clip& source = excerpt.whole().clips[index];
    rbk_clip clip;
    if (rbk_clip_get(&playable, index, &clip) != RBK_OK) return {};
    std::vector<rbk_transform> pose(excerpt.rig().nodes.size());
    const auto model_at = [&](double seconds) {
        std::vector<rbk_matrix> model(pose.size());
        excerpt.sample(clip, seconds, pose);
        excerpt.local_to_model(playable, pose.data(), model);
        return model;
    };
    std::vector<rbk_matrix> last = model_at(0);
    bounds.add(last, last, last);
    double start = 0;
    for (const double end : motion_times(source)) {
        const double steps = std::clamp(std::ceil((end - start) / kBoundsStepSeconds - 0.01), 1.0, kMostBoundsSteps);
        const double step = (end - start) / steps;
        for (int i = 1; i <= static_cast<int>(steps); ++i) {
            const double seconds = end - step * (steps - i);
            std::vector<rbk_matrix> next = model_at(seconds);
            if (step <= end * kJumpShare) {
                bounds.add(next, next, next);
            } else {
                bounds.add(last, model_at(seconds - step / 2), next);
            }
            last = std::move(next);
        }
        start = end;
    }
    return bounds.result();
}

}  // namespace

void measure_meshes(const rbk_asset& playable, const Scene& rig, const MeshSettings& /*settings*/, BakedMeshes& meshes,
                    const Context& context, Diagnostics& /*diagnostics*/) {
    if (meshes.meshes.empty()) return;
    const std::vector<Box> joint_boxes = boxes_by_joint(playable, rig, meshes);
    const Excerpt whole(rig);
    std::vector<rbk_matrix> rest(joint_boxes.size());
    whole.local_to_model(playable, rbk_rest_pose(&playable), rest);
    PoseBounds at_rest(whole, joint_boxes, {});
    at_rest.add(rest, rest, rest);
    std::vector<Box> rest_boxes(rest.size());
    for (size_t joint = 0; joint < rest.size(); ++joint) {
        if (!joint_boxes[joint].empty())
            add_turned_box(rest_boxes[joint], from_runtime(rest[joint]), joint_boxes[joint]);
    }
    std::vector<rbk_box> bounds(1 + rig.clips.size(), at_rest.result());
    for_each_excerpt(rig, context, [&](const Excerpt& excerpt, std::span<const uint32_t> clips) {
        const PoseBounds still(excerpt, joint_boxes, still_box(excerpt, rest_boxes));
        context.parallel_for(clips.size(),
                             [&](size_t i) { bounds[1 + clips[i]] = clip_box(playable, clips[i], excerpt, still); });
    });
    bounds.resize(1 + std::min<size_t>(rbk_count(&playable, RBK_CLIP), rig.clips.size()));
    meshes.bounds = std::move(bounds);
}

}  // namespace rigbake
