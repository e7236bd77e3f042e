#include "bake/rig/humanoid.h"

#include <algorithm>

#include "bake/rig/bind_pose.h"
#include "formats/scene/evaluate.h"

namespace rigbake {
namespace {

constexpr int kEitherSide = -2, kMiddle = -1;

struct LimbWords {
    BodyWord root, upper, either, lower, end;
};
constexpr LimbWords kArmWords{BodyWord::kShoulder, BodyWord::kUpperArm, BodyWord::kArm, BodyWord::kLowerArm,
                              BodyWord::kHand};
constexpr LimbWords kLegWords{BodyWord::kHip, BodyWord::kUpperLeg, BodyWord::kLeg, BodyWord::kLowerLeg,
                              BodyWord::kFoot};

void fill_role(uint32_t& role, uint32_t joint) {
    if (role == kNone) role = joint;
}

class RoleFinder {
public:
    explicit RoleFinder(const RestScene& rig) : clues_(rig), rig_(rig), parts_below_(rig.model.size()) {
        for (size_t joint = rig.model.size(); joint-- > 0;) {
            const uint32_t own = is_main_bone(joint) ? 1U << static_cast<int>(clues_.words[joint].part) : 0;
            if (clues_.parent(joint) != kNone) parts_below_[clues_.parent(joint)] |= parts_below_[joint] | own;
        }
    }

    Humanoid find() {
        const bool declared = take_declared();
        fill_role(body_.head, named(BodyWord::kHead, kMiddle));
        for (int side = 0; side < 2; ++side) {
            find_limb(kLegWords, side, body_.sides[side].leg);
            find_limb(kArmWords, side, body_.sides[side].arm);
        }
        const bool named_legs = has_legs(), named_arms = body_.sides[0].arm.whole();
        if (!named_legs) find_legs_by_shape(clues_, body_);
        if (!has_legs()) return body_;
        find_arms_by_shape(clues_, body_);
        find_head_by_shape(clues_, body_);
        if (body_.head == kNone) return body_;
        find_trunk();
        for (int side = 0; side < 2; ++side) find_extremities(side, body_.sides[side]);
        // Shape alone finds two legs on anything that forks, so it must find the arms too.
        if (!named_legs && !declared && !(body_.sides[0].arm.whole() && body_.sides[1].arm.whole())) return {};
        body_.on_all_fours = !declared && is_on_all_fours(named_arms);
        return body_;
    }

private:
    bool take_declared() {
        const std::vector<uint32_t*> slots = body_.slots();
        bool any = false;
        for (uint32_t joint = 0; joint < rig_.model.size(); ++joint) {
            const size_t role = std::ranges::find(role_names(), rig_.scene.nodes[joint].role) - role_names().begin();
            if (role == slots.size()) continue;
            *slots[role] = joint;
            clues_.words[joint].part = BodyWord::kUnknown;
            any = true;
        }
        return any;
    }

    bool has_legs() const { return body_.sides[0].leg.whole() && body_.sides[1].leg.whole(); }
    bool is_main_bone(size_t joint) const {
        return clues_.is_bone[joint] && !clues_.words[joint].twist && !clues_.words[joint].tip;
    }
    bool is_named(uint32_t joint, BodyWord part, int side = kEitherSide) const {
        const JointWords& words = clues_.words[joint];
        return words.part == part && (side == kEitherSide || words.side == side) && is_main_bone(joint);
    }

    // Of several, one that leads on to a `next` part, then one that moves skin, then the topmost.
    uint32_t named(BodyWord part, int side, uint32_t below = kNone, BodyWord next = BodyWord::kUnknown) const {
        uint32_t best = kNone;
        int best_rank = -1;
        for (uint32_t joint = below + 1; joint < rig_.model.size(); ++joint) {
            if (!is_named(joint, part, side) || (below != kNone && !rig_.descends(joint, below))) continue;
            const bool leads_on =
                next != BodyWord::kUnknown && (parts_below_[joint] >> static_cast<int>(next) & 1) != 0;
            const int rank = (leads_on ? 4 : 0) + (rig_.shows[joint] ? 2 : 0) + (rig_.weighted[joint] ? 1 : 0);
            if (rank > best_rank && (best == kNone || !rig_.descends(joint, best))) best = joint, best_rank = rank;
        }
        return best;
    }

    // The nearest ancestor of that name or, where a bone is split in several, the first of those.
    uint32_t named_above(uint32_t joint, BodyWord part, bool topmost) const {
        uint32_t found = kNone;
        while ((joint = clues_.parent(joint)) != kNone) {
            if (!is_named(joint, part)) continue;
            if (!topmost) return joint;
            if (found == kNone || rig_.weighted[joint] == rig_.weighted[found]) found = joint;
        }
        return found;
    }

    // The start of the bone that ends at a joint, if that bone is no spoke of a fork such as the hips.
    uint32_t bone_above(uint32_t joint) const {
        uint32_t above = clues_.parent(joint);
        while (above != kNone && (!is_main_bone(above) || clues_.at(above) == clues_.at(joint)))
            above = clues_.parent(above);
        const bool in_trunk = above != kNone && clues_.words[above].side < 0 && clues_.words[joint].side >= 0;
        return in_trunk ? kNone : above;
    }

    uint32_t furthest_child(uint32_t joint) const {
        uint32_t best = kNone;
        double furthest = 0;
        for (const uint32_t child : rig_.children[joint]) {
            const double reach = distance(clues_.at(child), clues_.at(joint));
            if (clues_.is_bone[child] && reach > furthest) best = child, furthest = reach;
        }
        const bool passes_on = best != kNone && clues_.words[best].twist;
        return passes_on ? furthest_child(best) : best;
    }

    void find_limb(const LimbWords& words, int side, Limb& limb) const {
        fill_role(limb.lower, named(words.lower, side, kNone, words.end));
        if (const uint32_t upper = named(words.upper, side, kNone, words.either); upper != kNone)
            fill_role(limb.lower, named(words.either, side, upper, words.end));
        fill_role(limb.end, named(words.end, side, limb.lower));
        // Feet that were animated as IK targets hang from the root.
        if (words.end == BodyWord::kFoot) fill_role(limb.end, named(words.end, side));
        if (limb.end != kNone) fill_role(limb.lower, bone_above(limb.end));
        if (limb.lower == kNone) return;
        for (const BodyWord word : {words.upper, words.either, words.root})
            fill_role(limb.upper, named_above(limb.lower, word, word != words.root));
        fill_role(limb.upper, bone_above(limb.lower));
        // Where the fingers start at the forearm, the root of the middle one stands in for the wrist.
        uint32_t finger = limb.end == kNone ? named(BodyWord::kMiddle, side, limb.lower) : kNone;
        while (finger != kNone && clues_.parent(finger) != limb.lower && is_main_bone(clues_.parent(finger)))
            finger = clues_.parent(finger);
        fill_role(limb.end, finger);
        fill_role(limb.end, furthest_child(limb.lower));
    }

    void find_trunk() {
        const auto& [left, right] = body_.sides;
        const Vec3 centre = (clues_.at(left.leg.upper) + clues_.at(right.leg.upper)) / 2;
        const uint32_t fork = rig_.common_ancestor(rig_.common_ancestor(left.leg.upper, right.leg.upper), body_.head);
        if (fork != kNone) {
            // Biped's thighs hang from the spine, below the hips.
            if (!is_named(fork, BodyWord::kHips)) fill_role(body_.hips, named_above(fork, BodyWord::kHips, false));
            if (is_named(fork, BodyWord::kSpine)) fill_role(body_.hips, named_above(fork, BodyWord::kPelvis, false));
            const bool is_near = distance(clues_.at(fork), centre) < 0.6 * distance(centre, clues_.at(left.leg.end));
            if (is_near || is_named(fork, BodyWord::kHips) || is_named(fork, BodyWord::kPelvis))
                fill_role(body_.hips, fork);
        }
        uint32_t nearest = clues_.parent(body_.head);
        for (uint32_t joint = nearest; joint != kNone; joint = clues_.parent(joint)) {
            if (distance(clues_.at(joint), centre) <= distance(clues_.at(nearest), centre)) nearest = joint;
        }
        fill_role(body_.hips, nearest);
        if (body_.hips == kNone) return;

        fill_role(body_.neck, named_above(body_.head, BodyWord::kNeck, true));
        const uint32_t arms = rig_.common_ancestor(rig_.common_ancestor(left.arm.upper, right.arm.upper), body_.head);
        if (body_.neck == kNone && arms != kNone && rig_.descends(arms, body_.hips)) fill_role(body_.chest, arms);
        fill_role(body_.chest, clues_.parent(body_.neck == kNone ? body_.head : body_.neck));
        for (uint32_t joint = clues_.parent(body_.head); joint != kNone; joint = clues_.parent(joint)) {
            if (clues_.parent(joint) == body_.chest) fill_role(body_.neck, joint);
        }
    }

    void find_extremities(int side, BodySide& own) const {
        fill_role(own.toes, named(BodyWord::kToes, side, own.leg.end));
        if (const uint32_t child = furthest_child(own.leg.end); child != kNone && !clues_.words[child].tip)
            fill_role(own.toes, child);
        if (!own.arm.has_bones()) return;
        for (const BodyWord word : {BodyWord::kCollar, BodyWord::kShoulder})
            fill_role(own.collar, named_above(own.arm.upper, word, false));
        const uint32_t above = clues_.parent(own.arm.upper);
        if (above != kNone && is_main_bone(above) && !rig_.descends(body_.head, above) &&
            !rig_.descends(body_.sides[1 - side].arm.upper, above)) {
            fill_role(own.collar, above);
        }
        if (own.arm.end == kNone) return;
        for (size_t finger = 0; finger < kFingers; ++finger) {
            const auto word = static_cast<BodyWord>(static_cast<size_t>(BodyWord::kThumb) + finger);
            fill_role(own.fingers[finger], named(word, kEitherSide, own.arm.lower));
        }
        find_fingers_by_shape(clues_, own);
    }

    // The trunk lies across the legs, and the arms, if they are called that, stand beside them.
    bool is_on_all_fours(bool named_arms) const {
        const auto& [left, right] = body_.sides;
        const auto along = [&](const Limb& limb) { return normalised(clues_.at(limb.end) - clues_.at(limb.upper)); };
        const Vec3 legs = normalised(along(left.leg) + along(right.leg));
        const Vec3 hips = (clues_.at(left.leg.upper) + clues_.at(right.leg.upper)) / 2;
        const uint32_t top = body_.neck == kNone ? body_.head : body_.neck;
        if (std::abs(dot(normalised(clues_.at(top) - hips), legs)) > 0.6) return false;
        return !named_arms || dot(along(left.arm), legs) > 0.8;
    }

    RoleClues clues_;
    const RestScene& rig_;
    std::vector<uint32_t> parts_below_;  ///< A bit for each BodyWord among the joint's descendants.
    Humanoid body_;
};

}  // namespace

RoleClues::RoleClues(const RestScene& posed) : rig(posed), model(model_pose(posed.scene, bind_pose(posed.scene))) {
    for (uint32_t joint = 0; joint < model.size(); ++joint) {
        const Node& node = rig.scene.nodes[joint];
        const bool holds_mesh = !rig.meshes[joint].empty() && !rig.weighted[joint] && rig.children[joint].empty();
        // Where there are no skins, the parts of a body may be all the joints that it has.
        const bool is_part = rig.scene.skins.empty() && node.parent != kNone && !rig.meshes[node.parent].empty();
        words.push_back(node.is_helper ? JointWords{.twist = true} : read_joint_name(node.name));
        is_bone.push_back(!words.back().control && node.role != kNoRole && (!holds_mesh || is_part));
    }
}

const std::vector<std::string>& role_names() {
    static const std::vector<std::string> kNames = [] {
        std::vector<std::string> names{"hips", "chest", "neck", "head"};
        for (const std::string side : {"left_", "right_"}) {
            for (const char* part : {"shoulder", "upper_arm", "lower_arm", "hand", "upper_leg", "lower_leg", "foot",
                                     "toes", "thumb", "index", "middle", "ring", "little"}) {
                names.push_back(side + part);
            }
        }
        return names;
    }();
    return kNames;
}

std::vector<uint32_t*> Humanoid::slots() {
    std::vector<uint32_t*> all{&hips, &chest, &neck, &head};
    for (BodySide& side : sides) {
        all.insert(all.end(), {&side.collar, &side.arm.upper, &side.arm.lower, &side.arm.end, &side.leg.upper,
                               &side.leg.lower, &side.leg.end, &side.toes});
        for (uint32_t& finger : side.fingers) all.push_back(&finger);
    }
    return all;
}

std::vector<uint32_t> Humanoid::joints() const {
    Humanoid copy = *this;
    std::vector<uint32_t> all;
    for (const uint32_t* slot : copy.slots()) all.push_back(*slot);
    return all;
}

std::vector<std::string> Humanoid::missing() const {
    const std::vector<uint32_t> found = joints();
    std::vector<std::string> names;
    for (size_t role = 0; role < found.size(); ++role) {
        const std::string& name = role_names()[role];
        const bool needed = name == "hips" || name == "head" || name.ends_with("leg") || name.ends_with("foot");
        if (needed && found[role] == kNone) names.push_back(name);
    }
    return names;
}

Humanoid find_humanoid(const RestScene& rig) { return RoleFinder(rig).find(); }

}  // namespace rigbake
