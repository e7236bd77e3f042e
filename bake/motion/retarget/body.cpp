#include "bake/motion/retarget/body.h"

#include <algorithm>

#include "bake/rig/bind_pose.h"
#include "formats/base/trig.h"
#include "formats/scene/evaluate.h"

namespace rigbake::retarget {
namespace {

// A sole decides whether a foot is on the floor, and is worth more points than a trunk, which only lies down.
constexpr size_t kSoleDirections = 96, kTrunkDirections = 24;

bool within(Vec3 a, Vec3 b, double angle_degrees) {
    return dot(normalised(a, {}), normalised(b, {})) > trig::cos(radians(angle_degrees));
}

// The joints below `top`, down to `bottom`. If that is no descendant, from where their lines part.
Chain joints_down_to(const RestScene& rig, uint32_t top, uint32_t bottom) {
    Chain chain;
    for (; bottom != kNone && !rig.descends(top, bottom); bottom = rig.scene.nodes[bottom].parent) {
        if (!rig.scene.nodes[bottom].is_helper) chain.push_back(bottom);
    }
    std::ranges::reverse(chain);
    return chain;
}

Chain finger_chain(const Body& body, uint32_t first, uint32_t wrist, size_t finger) {
    Chain chain;
    for (uint32_t joint = first; joint != kNone;) {
        if (!body.rig.scene.nodes[joint].is_helper) chain.push_back(joint);
        const std::vector<uint32_t>& children = body.rig.children[joint];
        const auto next = std::ranges::find_if(
            children, [&](uint32_t child) { return !body.words[child].control && body.rig.meshes[child].empty(); });
        joint = next == children.end() ? kNone : *next;
    }
    // Some rigs number the bone in the palm as the finger's first.
    const bool starts_in_palm = finger != kThumb && chain.size() > 3 &&
                                distance(body.at(first), body.at(wrist)) < distance(body.at(first), body.at(chain[1]));
    if (starts_in_palm) chain.erase(chain.begin());
    chain.resize(std::min<size_t>(chain.size(), 4));
    return chain;
}

void find_chains(Body& body) {
    const Humanoid& roles = body.roles;
    const RestScene& rig = body.rig;
    body.pelvis = {roles.hips};
    for (const uint32_t joint : joints_down_to(rig, roles.hips, roles.chest)) {
        const bool holds_leg = rig.descends(roles.sides[0].leg.upper, joint);
        (holds_leg ? body.pelvis : body.spine).push_back(joint);
    }
    const uint32_t legs = rig.common_ancestor(roles.sides[0].leg.upper, roles.sides[1].leg.upper);
    for (const uint32_t joint : joints_down_to(rig, body.pelvis.back(), legs)) body.pelvis.push_back(joint);
    body.neck = joints_down_to(rig, roles.chest, rig.scene.nodes[roles.head].parent);
}

void find_carriers(Body& body) {
    const Humanoid& roles = body.roles;
    body.carriers.assign(body.rig.model.size(), kNone);
    const auto link = [&](std::initializer_list<uint32_t> line) {
        uint32_t above = kNone;
        for (const uint32_t joint : line) {
            if (joint == kNone) continue;
            if (above != kNone && !body.rig.descends(joint, above) && !body.rig.descends(above, joint))
                body.carriers[joint] = above;
            above = joint;
        }
    };
    link({roles.hips, body.spine.empty() ? kNone : body.spine.front()});
    link({roles.chest, body.neck.empty() ? roles.head : body.neck.front()});
    for (const BodySide& side : roles.sides) {
        link({roles.hips, side.leg.upper, side.leg.lower, side.leg.end, side.toes});
        link({roles.chest, side.collar, side.arm.upper, side.arm.lower, side.arm.end});
        for (const uint32_t finger : side.fingers) {
            const Chain palm = side.arm.end == kNone ? Chain{} : joints_down_to(body.rig, side.arm.end, finger);
            if (!palm.empty()) link({side.arm.end, palm.front()});
        }
    }
}

// Takes up a pose, and judges it.
void take_stance(Body& body, std::vector<Transform> locals) {
    body.stance = std::move(locals);
    body.model = model_pose(body.rig.scene, body.stance);
    const auto& [left, right] = body.roles.sides;
    const Vec3 hips = body.at(left.leg.upper) - body.at(right.leg.upper), centre = body.centre(body.model);
    const Vec3 feet = (body.at(left.leg.end) + body.at(right.leg.end)) / 2;
    const Vec3 up = nearest_axis(body.at(body.roles.head) - feet), level = normalised(hips - up * dot(hips, up));
    // Hips are seldom quite square, and the axis is what the artist meant.
    const Vec3 across = within(level, nearest_axis(level), 10) ? nearest_axis(level) : level;
    body.upright = frame_of(across, cross(across, up));
    body.stands =
        within(hips, across, 20) && within(centre - feet, up, 25) && within(body.at(body.roles.head) - centre, up, 50);
    const auto mirrors = [&](uint32_t left_start, uint32_t left_end, uint32_t right_start, uint32_t right_end) {
        const Vec3 bone = body.at(left_end) - body.at(left_start);
        return within(bone - across * (2 * dot(bone, across)), body.at(right_end) - body.at(right_start), 15);
    };
    for (const auto& [a, b] : {std::pair(left.leg, right.leg), std::pair(left.arm, right.arm)}) {
        if (!a.whole() || !b.whole()) continue;
        body.stands &= mirrors(a.upper, a.lower, b.upper, b.lower) && mirrors(a.lower, a.end, b.lower, b.end);
    }
}

void find_stance(Body& body) {
    const Scene& scene = body.rig.scene;
    std::vector<Transform> bound = bind_pose(scene);
    // Bones keep the lengths that they are seen to have. A loose joint's place is part of the pose.
    for (size_t joint = 0; joint < bound.size(); ++joint) {
        if (body.carriers[joint] == kNone && joint != body.roles.hips)
            bound[joint].translation = scene.nodes[joint].rest.translation;
    }
    take_stance(body, bound);
    if (!body.stands) take_stance(body, rest_pose(scene).joints);
}

void find_undersides(Body& body) {
    const RestScene& rig = body.rig;
    const auto marked = [&](const auto& belongs) {
        std::vector<bool> part(rig.model.size());
        for (uint32_t joint = 0; joint < part.size(); ++joint) part[joint] = belongs(joint);
        return part;
    };
    for (size_t side = 0; side < 2; ++side) {
        const uint32_t foot = body.roles.sides[side].leg.end;
        body.soles[side] = {rig, marked([&](uint32_t joint) { return rig.descends(joint, foot); }), kSoleDirections};
    }
    if (body.soles[0].empty() || body.soles[1].empty()) body.soles = {};
    const auto in_trunk = [&](uint32_t joint) {
        return rig.descends(body.roles.head, joint) && rig.descends(joint, body.roles.hips);
    };
    // Rigid meshes on a skinned trunk are capes and swords. Without such a skin they are the trunk.
    body.trunk = {rig, marked(in_trunk), kTrunkDirections};
    if (!body.trunk.empty()) return;
    const auto is_plate = [&](uint32_t joint) { return in_trunk(rig.scene.nodes[joint].parent); };
    body.trunk = {rig, marked([&](uint32_t joint) { return rig.children[joint].empty() && is_plate(joint); }),
                  kTrunkDirections};
}

}  // namespace

Body::Body(const RestScene& posed, const Humanoid& found) : rig(posed), roles(found) {
    for (const Node& node : rig.scene.nodes) words.push_back(read_joint_name(node.name));
    find_chains(*this);
    find_carriers(*this);
    find_stance(*this);
    find_undersides(*this);
    for (size_t side = 0; side < 2; ++side) {
        const BodySide& own = roles.sides[side];
        leg_metres +=
            (distance(at(own.leg.upper), at(own.leg.lower)) + distance(at(own.leg.lower), at(own.leg.end))) / 2;
        for (size_t finger = 0; finger < kFingers && own.arm.whole(); ++finger)
            fingers[side][finger] = finger_chain(*this, own.fingers[finger], own.arm.end, finger);
    }
    const Vec3 hips = rig.model[roles.sides[0].leg.upper].origin - rig.model[roles.sides[1].leg.upper].origin;
    const Vec3 left = nearest_axis({hips.x, 0, hips.z});
    facing = frame_of(left, cross(left, kY));
}

Vec3 Body::centre(std::span<const Affine> pose) const {
    return (pose[roles.sides[0].leg.upper].origin + pose[roles.sides[1].leg.upper].origin) / 2;
}

bool Body::has_knuckles(size_t side) const {
    return !fingers[side][kIndexFinger].empty() && !fingers[side][kLittleFinger].empty();
}

double Body::height_of(uint32_t joint) const {
    const Vec3 up = rotate(upright, kY);
    const BodySide& side = roles.sides[0];
    const double lowest = std::min(dot(at(side.leg.end), up), side.toes == kNone ? HUGE_VAL : dot(at(side.toes), up));
    const bool on_the_floor = lowest > -0.05 * leg_metres && lowest < 0.3 * leg_metres;
    return dot(at(joint), up) - (on_the_floor ? 0 : lowest);
}

}  // namespace rigbake::retarget
