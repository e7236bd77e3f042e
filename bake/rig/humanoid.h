// The roles of a humanoid's joints. Any of them may be kNone.
#pragma once

#include "bake/rig/joint_words.h"
#include "bake/rig/rest.h"

namespace rigbake {

struct Limb {
    uint32_t upper = kNone, lower = kNone, end = kNone;

    bool has_bones() const { return upper != kNone && lower != kNone; }
    bool whole() const { return has_bones() && end != kNone; }
};

inline constexpr size_t kThumb = 0, kIndexFinger = 1, kLittleFinger = 4, kFingers = 5;

struct BodySide {
    uint32_t collar = kNone, toes = kNone;
    Limb arm, leg;
    std::array<uint32_t, kFingers> fingers{kNone, kNone, kNone, kNone, kNone};  ///< Their first joints.
};

struct Humanoid {
    uint32_t hips = kNone, chest = kNone, neck = kNone, head = kNone;
    std::array<BodySide, 2> sides;  ///< Left, then right.
    bool on_all_fours = false;      ///< It has the joints, but not the posture.

    /// In the order of `role_names`.
    std::vector<uint32_t*> slots();
    std::vector<uint32_t> joints() const;
    /// The roles that it cannot do without and lacks: the hips, the head and the legs.
    std::vector<std::string> missing() const;
    bool understood() const { return missing().empty() && !on_all_fours; }
};

/// "hips", "left_upper_arm" and so on, as `Node::role` and recipes spell them.
const std::vector<std::string>& role_names();
/// As a `Node::role`, it keeps the joint from being given one.
inline constexpr std::string_view kNoRole = "none";

/// From `Node::role`, then names, then the hierarchy, then the shape of the bind pose.
Humanoid find_humanoid(const RestScene& rig);

/// A rig as the search for roles sees it.
struct RoleClues {
    explicit RoleClues(const RestScene& posed);

    uint32_t parent(uint32_t joint) const { return rig.scene.nodes[joint].parent; }
    Vec3 at(uint32_t joint) const { return model[joint].origin; }

    const RestScene& rig;
    std::vector<Affine> model;  ///< The bind pose.
    std::vector<JointWords> words;
    std::vector<bool> is_bone;  ///< It is no control, and no mere holder of a mesh.
};

/// Each fills the roles that it can and that are still open. They need a rig that stands upright, and the arms and the
/// head need the legs.
void find_legs_by_shape(const RoleClues& clues, Humanoid& body);
void find_arms_by_shape(const RoleClues& clues, Humanoid& body);
void find_head_by_shape(const RoleClues& clues, Humanoid& body);
void find_fingers_by_shape(const RoleClues& clues, BodySide& side);

}  // namespace rigbake
