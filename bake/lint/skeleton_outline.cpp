#include "bake/lint/skeleton_outline.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "bake/motion/baked_feet.h"
#include "bake/rig/names.h"
#include "bake/rig/rest.h"
#include "formats/base/codes/lint.h"
#include "formats/base/codes/play.h"
#include "formats/base/text.h"
#include "formats/scene/evaluate.h"
#include "rbk/mesh.h"

namespace rigbake {
namespace {

/// A bone is of another length when it differs by this share of itself, and by this share of the longest bone.
constexpr double kLeastLengthChange = 0.02, kLeastLengthShare = 0.01;

using JointsByName = std::map<std::string_view, const OutlineJoint*>;

JointsByName joints_by_name(const SkeletonOutline& outline) {
    JointsByName joints;
    for (const OutlineJoint& joint : outline.joints) joints.emplace(joint.key, &joint);
    return joints;
}

/// Whether each joint is above or below a bone that the other skeleton has too. All are, if there is no such bone.
std::vector<bool> joined_to_shared(const SkeletonOutline& outline, const JointsByName& other) {
    const size_t count = outline.joints.size();
    std::vector<bool> below(count), above(count), joined(count, true);
    for (size_t i = 0; i < count; ++i) {
        const OutlineJoint& joint = outline.joints[i];
        const auto match = other.find(joint.key);
        above[i] = match != other.end() && match->second->is_bone;
        below[i] = above[i] || (joint.parent != kNone && below[joint.parent]);
    }
    if (std::find(above.begin(), above.end(), true) == above.end()) return joined;
    for (size_t i = count; i-- > 0;) {
        if (above[i] && outline.joints[i].parent != kNone) above[outline.joints[i].parent] = true;
        joined[i] = above[i] || below[i];
    }
    return joined;
}

std::vector<std::string> bones_not_in(const SkeletonOutline& outline, const JointsByName& other) {
    const std::vector<bool> joined = joined_to_shared(outline, other);
    std::vector<std::string> names;
    for (size_t i = 0; i < outline.joints.size(); ++i) {
        const OutlineJoint& joint = outline.joints[i];
        if (joint.is_bone && (outline.has_skin || joined[i]) && !other.contains(joint.key)) names.push_back(joint.name);
    }
    return names;
}

/// The nearest ancestor that the other skeleton has too, so that one added or missing joint is reported once.
const OutlineJoint& shared_parent(const SkeletonOutline& outline, const OutlineJoint& joint,
                                  const JointsByName& other) {
    for (uint32_t at = joint.parent; at != kNone; at = outline.joints[at].parent) {
        if (other.contains(outline.joints[at].key)) return outline.joints[at];
    }
    static const OutlineJoint kTop{"(the scene)"};
    return kTop;
}

/// Whether a joint's distance from its parent is a bone's length. Down to the first fork, which is usually the hips,
/// it is only where the character happens to stand.
std::vector<bool> has_fixed_length(const SkeletonOutline& outline) {
    std::vector<uint32_t> children(outline.joints.size());
    for (const OutlineJoint& joint : outline.joints) {
        if (joint.is_bone && joint.parent != kNone) ++children[joint.parent];
    }
    const bool forks = std::any_of(children.begin(), children.end(), [](uint32_t count) { return count > 1; });
    std::vector<bool> fixed;
    fixed.reserve(outline.joints.size());
    for (const OutlineJoint& joint : outline.joints) {
        fixed.push_back(joint.parent != kNone && (!forks || fixed[joint.parent] || children[joint.parent] > 1));
    }
    return fixed;
}

void compare_bones(const SkeletonOutline& skeleton, const SkeletonOutline& reference, Diagnostics& diagnostics) {
    const JointsByName ours = joints_by_name(skeleton), theirs = joints_by_name(reference);
    const std::vector<bool> fixed = has_fixed_length(reference);
    double longest = 0, worst = 0;
    for (const OutlineJoint& joint : reference.joints)
        longest = std::max(longest, joint.is_bone ? joint.length_metres : 0);

    std::vector<std::string> resized;
    std::string example;
    for (size_t i = 0; i < reference.joints.size(); ++i) {
        const OutlineJoint& wanted = reference.joints[i];
        const auto match = ours.find(wanted.key);
        if (!wanted.is_bone || match == ours.end() || theirs.at(wanted.key) != &wanted) continue;
        const OutlineJoint& found = *match->second;
        const OutlineJoint& parent = shared_parent(skeleton, found, theirs);
        const OutlineJoint& wanted_parent = shared_parent(reference, wanted, ours);
        if (parent.key != wanted_parent.key) {
            diagnostics.warn(codes::kSkeletonDiffers, {skeleton.file, "joint '" + found.name + "'"},
                             fmt::format("it hangs from '{}', but from '{}' in {}; give it that parent", parent.name,
                                         wanted_parent.name, reference.file));
            continue;
        }
        if (!fixed[i] || found.parent == kNone ||
            skeleton.joints[found.parent].key != reference.joints[wanted.parent].key) {
            continue;
        }
        const double change = std::abs(found.length_metres - wanted.length_metres);
        if (change <= std::max(kLeastLengthChange * wanted.length_metres, kLeastLengthShare * longest)) continue;
        resized.push_back(found.name);
        if (change <= worst) continue;
        worst = change;
        example = fmt::format("'{}' is {} from its parent, not {}", found.name, format_length(found.length_metres),
                              format_length(wanted.length_metres));
    }
    if (resized.empty()) return;
    diagnostics.warn(codes::kSkeletonDiffers, {skeleton.file},
                     fmt::format("the proportions differ from {} at {}: {}; check the export's scale, or retarget",
                                 reference.file, quoted_list(resized), example));
}

}  // namespace

SkeletonOutline outline_of(const Scene& rig) {
    SkeletonOutline outline{rig.file, !rig.skins.empty()};
    const std::vector<Affine> model = rest_model(rig);
    for (size_t i = 0; i < rig.nodes.size(); ++i) {
        const Node& node = rig.nodes[i];
        const double metres = node.parent == kNone ? 0 : distance(model[i].origin, model[node.parent].origin);
        outline.joints.push_back({node.name, bare_joint_name(node.name), node.parent, metres, rig.skins.empty()});
    }
    for (const Mesh& mesh : rig.meshes) outline.joints[mesh.node].is_bone = false;
    for (const Skin& skin : rig.skins) {
        for (const uint32_t joint : skin.joints) outline.joints[joint].is_bone = true;
    }
    for (size_t i = outline.joints.size(); i-- > 0;) {
        const OutlineJoint& joint = outline.joints[i];
        if (joint.is_bone && joint.parent != kNone) outline.joints[joint.parent].is_bone = true;
    }
    return outline;
}

SkeletonOutline outline_of(const rbk_asset& asset, const std::string& file) {
    Scene rig = joints_of(asset);
    rig.file = file;
    rbk_skin_info skin{sizeof skin};
    for (uint32_t i = 0; rbk_skin_describe(&asset, i, &skin) == RBK_OK; ++i) {
        rig.skins.emplace_back().joints.assign(skin.joints, skin.joints + skin.slot_count);
    }
    rbk_mesh mesh;
    rbk_mesh_info info{sizeof info};
    for (uint32_t i = 0; rbk_mesh_get(&asset, i, &mesh) == RBK_OK; ++i) {
        if (rbk_mesh_describe(&mesh, &info) == RBK_OK) rig.meshes.emplace_back().node = info.joint;
    }
    return outline_of(rig);
}

void compare_skeletons(const SkeletonOutline& skeleton, const SkeletonOutline& reference, Diagnostics& diagnostics) {
    const std::vector<std::string> missing = bones_not_in(reference, joints_by_name(skeleton));
    const std::vector<std::string> added = bones_not_in(skeleton, joints_by_name(reference));
    if (!missing.empty()) {
        diagnostics.warn(codes::kSkeletonDiffers, {skeleton.file},
                         fmt::format("it lacks {} of {}: {}; export the whole skeleton, with the same names",
                                     counted(missing.size(), "joint"), reference.file, quoted_list(missing)));
    }
    if (!added.empty()) {
        diagnostics.warn(codes::kSkeletonDiffers, {skeleton.file},
                         fmt::format("it has {} that {} lacks: {}; leave them out of the export",
                                     counted(added.size(), "joint"), reference.file, quoted_list(added)));
    }
    compare_bones(skeleton, reference, diagnostics);
}

void check_binding(const BakedFile& file, const SkeletonOutline& reference, bool is_baked, Diagnostics& diagnostics) {
    if (rbk_count(&file.asset, RBK_JOINT) == 0 || !reference.baked.bytes) return;
    const bool is_library = rbk_count(&file.asset, RBK_CLIP) > 0 || rbk_count(&reference.baked.asset, RBK_CLIP) == 0;
    const BakedFile &character = is_library ? reference.baked : file, &library = is_library ? file : reference.baked;
    const LibraryBinding binding(character, library);
    if (!binding.get()) {
        diagnostics.add({is_baked ? Severity::kError : Severity::kWarning,
                         codes::kCannotBind,
                         {file.name},
                         "the runtime will not bind them: " + binding.refusal});
        return;
    }
    const bool same = rbk_skeleton_hash(&character.asset) == rbk_skeleton_hash(&library.asset);
    diagnostics.merge(binding.remarks);
    // A folder of sources that are all alike needs no line for each.
    if (same && !is_baked) return;
    diagnostics.note(
        codes::kBinds, {file.name},
        fmt::format("clips of '{}' bind to '{}' at {}, through {}", library.name, character.name,
                    counted(binding.info.joint_count, "joint"),
                    same ? "rbk_clip_bind or rbk_binding_create" : "rbk_binding_create but not rbk_clip_bind"));
}

}  // namespace rigbake
