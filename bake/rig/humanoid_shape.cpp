// Roles for joints whose names say nothing: the lowest tips are feet, toes point forward, and a limb is the two
// longest bones in a row.
#include <algorithm>

#include "bake/rig/humanoid.h"

namespace rigbake {
namespace {

// The two limbs of a pair differ in length by less than this ratio.
constexpr double kMostLimbImbalance = 1.3;
// An arm is at least this share of a leg, which ears and locks of hair seldom are.
constexpr double kShortestArmInLegs = 0.35;

using JointChain = std::vector<uint32_t>;

// A bone that moves skin, or the tip of one.
bool is_in_body(const RoleClues& clues, uint32_t joint) {
    const uint32_t parent = clues.parent(joint);
    return clues.is_bone[joint] && (clues.rig.shows[joint] || (parent != kNone && clues.rig.weighted[parent]));
}

JointChain body_children(const RoleClues& clues, uint32_t joint) {
    JointChain children = clues.rig.children[joint];
    std::erase_if(children, [&](uint32_t child) { return !is_in_body(clues, child); });
    return children;
}

JointChain body_tips(const RoleClues& clues) {
    JointChain tips;
    for (uint32_t joint = 0; joint < clues.model.size(); ++joint) {
        if (is_in_body(clues, joint) && clues.parent(joint) != kNone && body_children(clues, joint).empty())
            tips.push_back(joint);
    }
    return tips;
}

// From below `fork` down to `tip`, without the joints that only split a bone.
JointChain chain_to(const RoleClues& clues, uint32_t fork, uint32_t tip) {
    JointChain chain;
    for (uint32_t joint = tip; joint != fork; joint = clues.parent(joint)) {
        if (clues.is_bone[joint] && !clues.words[joint].twist) chain.push_back(joint);
    }
    std::ranges::reverse(chain);
    return chain;
}

double limb_length(const RoleClues& clues, const Limb& limb) {
    return distance(clues.at(limb.upper), clues.at(limb.lower)) + distance(clues.at(limb.lower), clues.at(limb.end));
}

Limb longest_pair(const RoleClues& clues, const JointChain& chain) {
    Limb best;
    double largest = 0;
    for (size_t i = 0; i + 2 < chain.size(); ++i) {
        const Vec3 middle = clues.at(chain[i + 1]);
        const double product = distance(clues.at(chain[i]), middle) * distance(middle, clues.at(chain[i + 2]));
        if (product > largest) largest = product, best = {chain[i], chain[i + 1], chain[i + 2]};
    }
    return best;
}

// The limbs that end in two tips, if they are alike.
std::optional<std::array<Limb, 2>> limb_pair(const RoleClues& clues, uint32_t a, uint32_t b, double shortest) {
    const uint32_t fork = clues.rig.common_ancestor(a, b);
    if (fork == kNone) return std::nullopt;
    const std::array<Limb, 2> limbs{longest_pair(clues, chain_to(clues, fork, a)),
                                    longest_pair(clues, chain_to(clues, fork, b))};
    if (!limbs[0].whole() || !limbs[1].whole()) return std::nullopt;
    const auto [less, more] = std::minmax({limb_length(clues, limbs[0]), limb_length(clues, limbs[1])});
    return less > shortest && more < less * kMostLimbImbalance ? std::optional(limbs) : std::nullopt;
}

void fill_limb(Limb& limb, const Limb& found) {
    if (limb.upper == kNone) limb.upper = found.upper;
    if (limb.lower == kNone) limb.lower = found.lower;
    if (limb.end == kNone) limb.end = found.end;
}

// For each joint, the weight of the vertices that it moves; without skins, 1.
std::vector<double> skin_loads(const Scene& scene) {
    std::vector<double> loads(scene.nodes.size(), scene.skins.empty() ? 1 : 0);
    for (const Mesh& mesh : scene.meshes) {
        for (const Influence& influence : mesh.influences) {
            if (influence.weight > 0) loads[scene.skins[mesh.skin].joints[influence.joint]] += influence.weight;
        }
    }
    return loads;
}

}  // namespace

void find_legs_by_shape(const RoleClues& clues, Humanoid& body) {
    constexpr size_t kMostTips = 24;  // ten toes, two heels, and room for a tail
    JointChain tips = body_tips(clues);
    if (tips.empty()) return;
    std::ranges::stable_sort(tips, {}, [&](uint32_t tip) { return clues.at(tip).y; });
    const double height = clues.at(tips.back()).y - clues.at(tips.front()).y;
    const double knee_high = clues.at(tips.front()).y + height / 4;
    std::erase_if(tips, [&](uint32_t tip) { return clues.at(tip).y > knee_high; });
    tips.resize(std::min(tips.size(), kMostTips));
    for (size_t second = 1; second < tips.size(); ++second) {
        for (size_t first = 0; first < second; ++first) {
            const auto legs = limb_pair(clues, tips[first], tips[second], height / 6);
            if (!legs) continue;
            const auto& [a, b] = *legs;
            // Without toes the knees tell, and without a bend in those the convention does.
            const Vec3 toes = clues.at(tips[first]) - clues.at(a.end) + clues.at(tips[second]) - clues.at(b.end);
            const Vec3 knee = clues.at(a.lower) - (clues.at(a.upper) + clues.at(a.end)) / 2;
            const Vec3 left = cross({0, 1, 0}, toes + knee * 0.1 + Vec3{0, 0, height * 1e-4});
            const int named = clues.words[a.upper].side;
            const bool is_left = named >= 0 ? named == 0 : dot(clues.at(a.upper) - clues.at(b.upper), left) > 0;
            fill_limb(body.sides[is_left ? 0 : 1].leg, a);
            fill_limb(body.sides[is_left ? 1 : 0].leg, b);
            return;
        }
    }
}

void find_arms_by_shape(const RoleClues& clues, Humanoid& body) {
    BodySide &left = body.sides[0], &right = body.sides[1];
    if (left.arm.has_bones() && right.arm.has_bones()) return;
    JointChain tips = body_tips(clues);
    std::erase_if(tips, [&](uint32_t tip) {
        return std::ranges::any_of(std::array{left.leg.upper, right.leg.upper, left.leg.end, right.leg.end, body.head},
                                   [&](uint32_t joint) { return joint != kNone && clues.rig.descends(tip, joint); });
    });
    if (tips.empty()) return;
    const Vec3 across = clues.at(left.leg.upper) - clues.at(right.leg.upper);
    const auto [least, most] = std::ranges::minmax(tips, {}, [&](uint32_t tip) { return dot(clues.at(tip), across); });
    if (const auto arms = limb_pair(clues, most, least, kShortestArmInLegs * limb_length(clues, left.leg))) {
        fill_limb(left.arm, (*arms)[0]);
        fill_limb(right.arm, (*arms)[1]);
    }
}

void find_head_by_shape(const RoleClues& clues, Humanoid& body) {
    if (body.head != kNone) return;
    const BodySide &left = body.sides[0], &right = body.sides[1];
    const auto leads_to_limb = [&](uint32_t joint) {
        return std::ranges::any_of(std::array{left.arm.upper, right.arm.upper, left.leg.upper, right.leg.upper},
                                   [&](uint32_t limb) { return limb != kNone && clues.rig.descends(limb, joint); });
    };
    // The highest tip that is on no limb is on the head, or on a hat.
    JointChain neck;
    for (const uint32_t tip : body_tips(clues)) {
        const Vec3 hips = clues.at(left.leg.upper), offset = clues.at(tip) - (hips + clues.at(right.leg.upper)) / 2;
        if (offset.y <= 0 || std::abs(dot(offset, normalised(hips - clues.at(right.leg.upper)))) > offset.y / 3)
            continue;
        if (!neck.empty() && clues.at(tip).y <= clues.at(neck.back()).y) continue;
        uint32_t fork = tip;
        while (fork != kNone && !leads_to_limb(fork)) fork = clues.parent(fork);
        const bool on_limb = fork == left.arm.upper || fork == right.arm.upper;
        if (fork == kNone || !on_limb) neck = chain_to(clues, fork, tip);
    }
    if (neck.empty()) return;
    // The head is where the chain forks into a face, or else its last bone that is more than a marker.
    const std::vector<double> loads = skin_loads(clues.rig.scene);
    while (neck.size() > 1 && (clues.words[neck.back()].tip || loads[neck.back()] == 0)) neck.pop_back();
    const auto face =
        std::ranges::find_if(neck, [&](uint32_t joint) { return body_children(clues, joint).size() > 1; });
    if (clues.rig.scene.skins.empty()) {
        body.head = face == neck.end() ? neck.back() : *face;
    } else {
        body.head = *std::ranges::max_element(neck.begin(), face == neck.end() ? face : face + 1, {},
                                              [&](uint32_t joint) { return loads[joint]; });
    }
}

void find_fingers_by_shape(const RoleClues& clues, BodySide& side) {
    JointChain roots = body_children(clues, side.arm.end);
    std::erase_if(roots, [&](uint32_t root) { return body_children(clues, root).empty(); });
    if (roots.size() != kFingers || std::ranges::count(side.fingers, kNone) != kFingers) return;
    const auto sort_from = [&](size_t first, uint32_t joint) {
        std::ranges::stable_sort(roots.begin() + static_cast<ptrdiff_t>(first), roots.end(), {},
                                 [&](uint32_t root) { return distance(clues.at(root), clues.at(joint)); });
    };
    sort_from(0, side.arm.end);
    sort_from(1, body_children(clues, roots[kThumb]).front());
    std::ranges::copy(roots, side.fingers.begin());
}

}  // namespace rigbake
