#include "bake/motion/retarget/linkage.h"

#include <algorithm>

#include "bake/motion/retarget/likeness.h"
#include "bake/rig/bind_pose.h"
#include "formats/scene/evaluate.h"

namespace rigbake::retarget {
namespace {

// A joint in a chain, and how far along the chain the middle of its bone is.
struct Stop {
    double share;
    uint32_t joint;
};

// The stops of a chain whose last bone ends at `end`, as shares of its length.
std::vector<Stop> stops_along(const Body& body, const Chain& chain, uint32_t end) {
    std::vector<Stop> stops;
    double total = 0;
    for (size_t i = 0; i < chain.size(); ++i) {
        // Bones of no length still get shares of their own.
        const double bone =
            distance(body.at(chain[i]), body.at(i + 1 < chain.size() ? chain[i + 1] : end)) + 1e-3 * body.leg_metres;
        stops.push_back({total + bone / 2, chain[i]});
        total += bone;
    }
    for (Stop& stop : stops) stop.share /= total;
    return stops;
}

// The chest is the end of the spine in both rigs, however long its own bone is.
std::vector<Stop> spine_stops(const Body& body) {
    std::vector<Stop> stops = stops_along(body, body.spine, body.neck.empty() ? body.roles.head : body.neck.front());
    for (Stop& stop : stops) stop.share /= stops.back().share;
    return stops;
}

// Of the joints that hold the thighs, the one that turns with them: not Biped's first bone of the spine.
uint32_t pelvis_of(const Body& body) {
    const auto last = std::find_if(body.pelvis.rbegin(), body.pelvis.rend() - 1,
                                   [&](uint32_t joint) { return body.words[joint].part != BodyWord::kSpine; });
    return *last;
}

// The joints of a finger that bend: at most three, and not its tip.
size_t finger_bones(const Body& body, const Chain& finger) {
    return std::min<size_t>(finger.size() - (!finger.empty() && body.words[finger.back()].tip ? 1 : 0), 3);
}

Slide slide_of(std::span<const Affine> joints, std::span<const Affine> nodes, const Scene& source, uint32_t joint,
               uint32_t node, uint32_t anchor) {
    const Vec3 held = anchor == kNone ? nodes[node].origin : local_point(nodes[anchor], nodes[node].origin);
    const Quat axes = conjugate(decompose(nodes[node]).rotation) * decompose(joints[joint]).rotation;
    return {joint, node, anchor, held, source.nodes[node].rest.scale, axes};
}

class HumanoidLinker {
public:
    HumanoidLinker(const Body& target, const Body& source) : target_(target), source_(source) {
        linkage_.aims.assign(source.model.size(), {kNone, kNone});
        linkage_.drives.resize(target.model.size());
        linkage_.turn = target.facing * conjugate(source.facing);
        linkage_.scale = target.leg_metres / source.leg_metres;
        in_body_.resize(target.model.size());
        for (uint32_t joint = 0; joint < in_body_.size(); ++joint) {
            const Node& node = target.rig.scene.nodes[joint];
            in_body_[joint] = joint == target.roles.hips || target.carriers[joint] != kNone ||
                              (node.parent != kNone && in_body_[node.parent]);
            linkage_.locals.push_back(in_body_[joint] ? target.stance[joint] : node.rest);
        }
    }

    Linkage link(std::span<const uint32_t> node_of_joint) && {
        link_trunk();
        for (size_t side = 0; side < 2; ++side) {
            const BodySide &ours = target_.roles.sides[side], &theirs = source_.roles.sides[side];
            link_limb(ours.leg, theirs.leg);
            drive(ours.toes, theirs.toes);
            if (!ours.arm.has_bones() || !theirs.arm.has_bones()) continue;
            drive(ours.collar, theirs.collar);
            link_limb(ours.arm, theirs.arm);
            if (ours.arm.whole() && theirs.arm.whole()) link_fingers(side);
        }
        link_the_rest(node_of_joint);
        return std::move(linkage_);
    }

private:
    void drive(uint32_t joint, uint32_t node) {
        if (joint != kNone) linkage_.drives[joint] = {node};
    }
    bool is_driven(uint32_t joint) const { return joint != kNone && linkage_.drives[joint].from != kNone; }

    void link_chain(std::span<const Stop> ours, std::span<const Stop> theirs) {
        for (const Stop& stop : ours) {
            const auto after = std::lower_bound(theirs.begin() + 1, theirs.end() - 1, stop.share,
                                                [](const Stop& each, double share) { return each.share < share; });
            const Stop& before = *(after - 1);
            const double share = (stop.share - before.share) / (after->share - before.share);
            linkage_.drives[stop.joint] =
                share > 0.999 ? Drive{after->joint} : Drive{before.joint, after->joint, share};
        }
    }

    void link_trunk() {
        const uint32_t pelvis = pelvis_of(source_), chest = source_.spine.empty() ? pelvis : source_.spine.back();
        for (const uint32_t joint : target_.pelvis) drive(joint, pelvis);
        // Some animators turn the hips by sliding the thighs.
        const uint32_t left = source_.roles.sides[0].leg.upper, right = source_.roles.sides[1].leg.upper;
        if (stirs_[left].slides || stirs_[right].slides) linkage_.aims[pelvis] = {right, left};
        std::vector<Stop> spine = spine_stops(source_), neck = stops_along(source_, source_.neck, source_.roles.head);
        spine.insert(spine.begin(), {0, pelvis});
        if (spine.size() == 1) spine.push_back({1, pelvis});
        link_chain(spine_stops(target_), spine);
        neck.insert(neck.begin(), {0, chest});
        neck.push_back({1, source_.roles.head});
        link_chain(stops_along(target_, target_.neck, target_.roles.head), neck);
        // Biped's arms hang from the neck, which must then stay with the chest.
        for (const uint32_t joint : target_.neck) {
            if (target_.rig.descends(target_.roles.sides[0].arm.upper, joint)) drive(joint, chest);
        }
        drive(target_.roles.head, source_.roles.head);
    }

    void link_limb(const Limb& ours, const Limb& theirs) {
        linkage_.aims[theirs.upper] = {theirs.upper, theirs.lower};
        linkage_.aims[theirs.lower] = {theirs.lower, theirs.end};
        drive(ours.upper, theirs.upper);
        drive(ours.lower, theirs.lower);
        drive(ours.end, theirs.end);
        uint32_t root = target_.carriers[ours.upper];
        if (root == kNone) root = target_.rig.scene.nodes[ours.upper].parent;
        while (root != kNone && !is_driven(root)) root = target_.rig.scene.nodes[root].parent;
        if (root != kNone) link_twists(ours.upper, ours.lower, root);
        if (is_driven(ours.end)) link_twists(ours.lower, ours.end, kNone);
    }

    // An upper bone's twist bones hold back from its roll in its `root`; a lower one's lead up to its end's roll.
    void link_twists(uint32_t bone, uint32_t end, uint32_t root) {
        const Vec3 start = target_.at(bone), along = target_.at(end) - start;
        for (uint32_t joint = bone + 1; joint < in_body_.size(); ++joint) {
            if (!target_.rig.descends(joint, bone) || target_.rig.descends(joint, end)) continue;
            if (target_.rig.scene.nodes[joint].is_helper) continue;
            const bool in_line = target_.rig.descends(end, joint);
            const double share = dot(target_.at(joint) - start, along) / dot(along, along);
            const bool on_axis =
                distance(target_.at(joint), start + along * share) < (in_line ? 0.02 : 0.1) * length(along);
            if (!on_axis || !(in_line || target_.words[joint].twist) || target_.words[joint].tip) continue;
            const double part = std::clamp(share, 0.0, 1.0);
            linkage_.twists.push_back(root == kNone ? Twist{joint, bone, bone, end, part}
                                                    : Twist{joint, bone, root, bone, part - 1});
        }
    }

    void link_fingers(size_t side) {
        const std::array<Chain, kFingers>& theirs = source_.fingers[side];
        for (size_t finger = 0; finger < kFingers; ++finger) {
            // A mitten's one finger closes them all. A single joint, as in much capture, holds only noise.
            const Chain* leader = nullptr;
            for (size_t other = 0, nearest = kFingers; other < kFingers; ++other) {
                const size_t gap = std::max(other, finger) - std::min(other, finger);
                if (finger_bones(source_, theirs[other]) < 2 || (other == kThumb) != (finger == kThumb)) continue;
                if (gap < nearest) leader = &theirs[other], nearest = gap;
            }
            const Chain& ours = target_.fingers[side][finger];
            for (size_t i = 0; leader && i < std::min(finger_bones(target_, ours), finger_bones(source_, *leader)); ++i)
                drive(ours[i], (*leader)[i]);
        }
        const uint32_t hand = target_.roles.sides[side].arm.end;
        for (uint32_t joint = 0; joint < in_body_.size(); ++joint) {
            if (target_.carriers[joint] == hand && !is_driven(joint)) linkage_.drives[joint] = linkage_.drives[hand];
        }
    }

    // The joints that have a role, that lead to one, or that are part of a finger.
    static std::vector<bool> with_roles(const Body& body) {
        std::vector<bool> marked(body.model.size());
        Chain ends = body.roles.joints();
        for (const std::array<Chain, kFingers>& hand : body.fingers) {
            for (const Chain& finger : hand) ends.insert(ends.end(), finger.begin(), finger.end());
        }
        for (uint32_t joint : ends) {
            for (; joint != kNone && !marked[joint]; joint = body.rig.scene.nodes[joint].parent) marked[joint] = true;
        }
        return marked;
    }

    void link_the_rest(std::span<const uint32_t> node_of_joint) {
        std::vector<bool> ours = with_roles(target_);
        for (const Twist& twist : linkage_.twists) ours[twist.joint] = true;
        const std::vector<bool> theirs = with_roles(source_);
        for (uint32_t joint = 0; joint < ours.size(); ++joint) {
            const uint32_t node = node_of_joint[joint];
            if (node == kNone || ours[joint] || theirs[node] || target_.carriers[joint] != kNone) continue;
            if (stirs_[node].turns) drive(joint, node);
            if (!stirs_[node].slides && !stirs_[node].grows) continue;
            linkage_.slides.push_back(slide_of(target_.model, source_.model, source_.rig.scene, joint, node,
                                               source_.rig.scene.nodes[node].parent));
        }
    }

    const Body &target_, &source_;
    std::vector<Stirs> stirs_ = find_stirs(source_.rig.scene);
    std::vector<bool> in_body_;
    Linkage linkage_;
};

// Two creatures in their reference poses.
struct CreaturePair {
    const RestScene &target, &source;
    std::span<const uint32_t> node_of_joint;
    std::vector<Affine> joints, nodes;

    // How much longer the target's legs are: the bones from its lowest joint up to the body, or else all of them.
    double size_ratio() const {
        const std::vector<uint32_t> bones = paired_bones(target, node_of_joint);
        if (bones.empty()) return 1;
        const auto lengths = [&](std::span<const uint32_t> chosen) {
            std::array<double, 2> sums{};
            for (const uint32_t joint : chosen) {
                const uint32_t above = paired_above(target.scene, node_of_joint, joint);
                sums[0] += distance(joints[joint].origin, joints[above].origin);
                sums[1] += distance(nodes[node_of_joint[joint]].origin, nodes[node_of_joint[above]].origin);
            }
            return sums;
        };
        const uint32_t lowest = std::ranges::min(bones, {}, [&](uint32_t joint) { return joints[joint].origin.y; });
        Chain leg = bones;
        std::erase_if(leg, [&](uint32_t joint) { return !target.descends(lowest, joint); });
        const auto [ours, theirs] = lengths(lengths(leg)[0] > 0.1 * target.size_metres ? leg : bones);
        return ours > 0 && theirs > 0 ? ours / theirs : 1;
    }

    // The quarter turn about Y under which the source's bones lie most like the target's.
    Quat facing() const {
        Vec3 agreement;
        for (const uint32_t joint : paired_bones(target, node_of_joint)) {
            const uint32_t above = paired_above(target.scene, node_of_joint, joint);
            const Vec3 a = joints[joint].origin - joints[above].origin;
            const Vec3 b = nodes[node_of_joint[joint]].origin - nodes[node_of_joint[above]].origin;
            agreement += {a.x * b.x + a.z * b.z, 0, a.z * b.x - a.x * b.z};
        }
        const Vec3 x = nearest_axis(agreement);
        return frame_of(x, cross(x, kY));
    }
};

}  // namespace

Linkage link_humanoids(const Body& target, const Body& source, std::span<const uint32_t> node_of_joint) {
    return HumanoidLinker(target, source).link(node_of_joint);
}

Linkage link_creatures(const RestScene& target, const RestScene& source, std::span<const uint32_t> node_of_joint,
                       bool same_bone_axes) {
    const std::vector<Transform> bound = bind_pose(target.scene);
    const CreaturePair pair{target, source, node_of_joint, model_pose(target.scene, bound),
                            model_pose(source.scene, bind_pose(source.scene))};
    // A file without a skin may be saved in mid-motion. With the same axes, the target's pose serves for both.
    const bool copies = same_bone_axes && source.scene.skins.empty();
    Linkage linkage{std::vector<Axes>(pair.nodes.size()), std::vector<Axes>(pair.joints.size()),
                    std::vector(pair.nodes.size(), std::array{kNone, kNone}), std::vector<Drive>(pair.joints.size())};
    linkage.locals = rest_pose(target.scene).joints;
    linkage.turn = copies ? Quat{} : pair.facing();
    linkage.scale = pair.size_ratio();
    const std::vector<Stirs> stirs = find_stirs(source.scene);
    for (uint32_t joint = 0; joint < pair.joints.size(); ++joint) {
        const uint32_t node = node_of_joint[joint], above = paired_above(target.scene, node_of_joint, joint);
        if (node == kNone || (above == kNone && !source.animated[node] && !target.weighted[joint])) continue;
        linkage.drives[joint] = {node};
        if (!copies) {
            linkage.node_axes[node] = axes_of(pair.nodes[node], {});
            linkage.joint_axes[joint] = axes_of(pair.joints[joint], linkage.turn);
        }
        const bool is_top = above == kNone || linkage.drives[above].from == kNone;
        const uint32_t anchor = is_top ? kNone : node_of_joint[above];
        if (!is_top && !stirs[node].slides && !stirs[node].grows) continue;
        Slide& slide =
            linkage.slides.emplace_back(slide_of(pair.joints, pair.nodes, source.scene, joint, node, anchor));
        if (copies) slide.axes = {};
        if (!source.scene.skins.empty()) linkage.locals[joint].translation = bound[joint].translation;
        // Where the source was saved says nothing of where it stands, so such a joint goes to the scaled place.
        const Vec3 place = target.model[joint].origin;
        if (is_top && source.scene.skins.empty()) slide.held = rotate(conjugate(linkage.turn), place) / linkage.scale;
    }
    return linkage;
}

}  // namespace rigbake::retarget
