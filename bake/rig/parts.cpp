// Finds out how a part's joints stand to the rig's.
#include "bake/rig/parts.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "bake/rig/names.h"
#include "bake/rig/parts_graft.h"
#include "bake/rig/rest.h"
#include "formats/base/codes/parts.h"
#include "formats/base/codes/rig.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

// Joints whose axes differ more in length are in other units: centimetres below a scaled root, say.
constexpr double kOtherUnitsRatio = 3;
// As a share of the skeleton's size. A garment shows gaps if many of its joints are further out.
constexpr double kPartSlack = 0.01;

// A node that only holds a mesh is the part's own, even if the rig has a "Cube" too.
std::vector<uint32_t> shared_joints(const Scene& rig, const Scene& part) {
    std::vector<bool> only_holds(part.nodes.size());
    for (const Mesh& mesh : part.meshes) only_holds[mesh.node] = true;
    for (const Node& node : part.nodes) {
        if (node.parent != kNone) only_holds[node.parent] = false;
    }
    for (const Skin& skin : part.skins) {
        for (const uint32_t joint : skin.joints) only_holds[joint] = false;
    }
    std::vector<uint32_t> partner = pair_by_name(names_of(part.nodes), names_of(rig.nodes), bare_joint_name);
    for (size_t node = 0; node < partner.size(); ++node) {
        if (only_holds[node]) partner[node] = kNone;
    }
    return partner;
}

double at_share(std::vector<double> values, double share, double if_empty) {
    std::ranges::sort(values);
    return values.empty() ? if_empty : values[static_cast<size_t>(share * static_cast<double>(values.size()))];
}

// Two files of one armature may rest in different poses, with the same bones; or in one pose, with the joints' axes
// turned by different exporters. In the first case a joint simply replaces its partner. In the second the part must
// stay where it stands.
class PartFit {
public:
    PartFit(const Scene& rig, const Scene& part)
        : rig_(rig),
          part_(part),
          ours_(rest_model(rig)),
          theirs_(rest_model(part)),
          partner_(shared_joints(rig, part)) {
        std::vector<double> ratios;
        for (size_t node = 0; node < partner_.size(); ++node) {
            const uint32_t parent = part.nodes[node].parent;
            anchor_.push_back(parent == kNone || partner_[parent] != kNone ? parent : anchor_[parent]);
            if (partner_[node] == kNone || mean_stretch(ours_[partner_[node]]) == 0) continue;
            ratios.push_back(mean_stretch(theirs_[node]) / mean_stretch(ours_[partner_[node]]));
        }
        const double ratio = at_share(ratios, 0.5, 1);
        if (ratio > 0 && std::max(ratio, 1 / ratio) > kOtherUnitsRatio)
            units_ = to_affine({{}, {}, {ratio, ratio, ratio}});
    }

    Graft graft(Diagnostics& diagnostics) const {
        std::vector<double> by_bone, by_place;
        for (uint32_t node = 0; node < partner_.size(); ++node) {
            const uint32_t anchor = anchor_[node];
            if (partner_[node] == kNone || anchor == kNone || is_wrapper(anchor)) continue;
            const Vec3 wanted = ours_[partner_[node]].origin;
            const Affine moved = ours_[partner_[anchor]] * units_ * inverse(theirs_[anchor]).value_or(Affine{});
            by_bone.push_back(distance(wanted, transform_point(moved, theirs_[node].origin)));
            by_place.push_back(distance(wanted, theirs_[node].origin));
        }
        const auto total = [](const std::vector<double>& gaps) {
            return std::accumulate(gaps.begin(), gaps.end(), 0.0);
        };
        const double slack = kPartSlack * longest_side(joint_bounds(ours_));
        const bool stays = total(by_bone) > 2 * total(by_place) + slack / 10;
        if (const double gap = at_share(stays ? by_place : by_bone, 0.75, 0); gap > slack) {
            diagnostics.warn(
                codes::kPartMisfit, {part_.file},
                fmt::format("a quarter of its joints are {} or more from those of '{}', so it is stretched "
                            "to fit; export both from one skeleton, or give the part its own \"scale\"",
                            format_length(gap), rig_.file));
        }
        Graft graft{partner_, std::vector<Affine>(partner_.size(), units_)};
        for (uint32_t node = 0; node < partner_.size(); ++node) {
            if (partner_[node] == kNone || !(stays || is_wrapper(node))) continue;
            if (const auto undo = inverse(ours_[partner_[node]])) graft.partner_from_node[node] = *undo * theirs_[node];
        }
        return graft;
    }

    bool follows_rig(uint32_t node) const { return partner_[node] != kNone || anchor_[node] != kNone; }

private:
    // A root of both files that no skin lists, such as "Armature", carries an exporter's axes and not a pose.
    bool is_wrapper(uint32_t node) const {
        return part_.nodes[node].parent == kNone && rig_.nodes[partner_[node]].parent == kNone &&
               std::ranges::none_of(part_.skins,
                                    [&](const Skin& skin) { return std::ranges::count(skin.joints, node); }) &&
               std::ranges::none_of(rig_.skins,
                                    [&](const Skin& skin) { return std::ranges::count(skin.joints, partner_[node]); });
    }

    const Scene &rig_, &part_;
    std::vector<Affine> ours_, theirs_;
    std::vector<uint32_t> partner_;
    std::vector<uint32_t> anchor_;  ///< The nearest ancestor that has a partner.
    Affine units_;
};

bool check_part_follows(const Scene& rig, const Scene& part, const PartFit& fit, const AssemblySettings& settings,
                        Diagnostics& diagnostics) {
    std::vector<bool> follows;
    for (const Skin& skin : part.skins)
        follows.push_back(std::ranges::any_of(skin.joints, [&](uint32_t joint) { return fit.follows_rig(joint); }));
    Diagnostics reported_later;
    const std::vector<bool> to_weigh = named_meshes(part, settings.auto_skin, reported_later);
    std::set<std::string> loose;
    for (size_t index = 0; index < part.meshes.size(); ++index) {
        const Mesh& mesh = part.meshes[index];
        if (mesh.skin == kNone) {
            if (!fit.follows_rig(mesh.node) && !to_weigh[index]) loose.insert(part.nodes[mesh.node].name);
        } else if (!follows[mesh.skin]) {
            std::vector<std::string> joints;
            for (const uint32_t joint : part.skins[mesh.skin].joints) joints.push_back(part.nodes[joint].name);
            return diagnostics.error(
                codes::kNothingBound, {part.file, fmt::format("mesh '{}'", mesh.name)},
                fmt::format("none of its joints is in '{}': it has {}, and that file has {}; pair the names with "
                            "--joint-names, or attach it as a socket's \"file\"",
                            rig.file, quoted_list(joints, 3), quoted_list(names_of(rig.nodes), 3)));
        }
    }
    if (loose.empty()) return true;
    diagnostics.note(codes::kLoosePart, {part.file},
                     fmt::format("no joint of '{}' moves {}; to change that, use --sockets or --auto-skin", rig.file,
                                 quoted_list(std::vector(loose.begin(), loose.end()))));
    return true;
}

}  // namespace

void add_part(Scene& rig, Source part, const AssemblySettings& settings, Diagnostics& diagnostics) {
    const PartFit fit(rig, part.scene);
    if (!check_part_follows(rig, part.scene, fit, settings, diagnostics)) return;
    Graft graft = fit.graft(diagnostics);
    graft_part(rig, std::move(part), std::move(graft), diagnostics);
}

void report_clipless_input(const Source& later, bool gives_a_path, Diagnostics& diagnostics) {
    const Scene& scene = later.scene;
    std::set<std::string> drawn;
    for (const Mesh& mesh : scene.meshes) drawn.insert(scene.nodes[mesh.node].name);
    if (!drawn.empty()) {
        diagnostics.note(
            codes::kLeftOut, {scene.file},
            fmt::format("a later input's meshes are not drawn ({}); to add them, give the file with --parts",
                        quoted_list(std::vector(drawn.begin(), drawn.end()))));
    } else if (!gives_a_path && later.paths.empty() && later.physics.motions.empty() &&
               later.physics.colliders.empty() && later.physics.constraints.empty()) {
        diagnostics.note(codes::kLeftOut, {scene.file},
                         "it has no clip, path or physics, so it adds nothing" +
                             (scene.nodes.empty() ? "; remove it from the inputs"
                                                  : fmt::format("; to add its nodes ({}), give it with --parts",
                                                                quoted_list(names_of(scene.nodes)))));
    }
}

}  // namespace rigbake
