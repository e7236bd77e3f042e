#include "bake/rig/anatomy.h"

#include <algorithm>
#include <numeric>

#include "bake/rig/humanoid.h"
#include "bake/rig/names.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

bool has_any_word(const std::string& name, std::initializer_list<std::string_view> words) {
    return std::any_of(words.begin(), words.end(), [&](auto word) { return name.find(word) != std::string::npos; });
}

// The joint whose name is this one's with a left turned into a right.
uint32_t right_hand_namesake(const RestScene& rig, const std::string& name) {
    constexpr std::string_view kSides[][2] = {{"Left", "Right"}, {"left", "right"}, {"LEFT", "RIGHT"},
                                              {"左", "右"},      {"L", "R"},        {"l", "r"}};
    for (const auto& [left, right] : kSides) {
        for (size_t at = name.find(left); at != std::string::npos; at = name.find(left, at + 1)) {
            const uint32_t other = rig.find(std::string(name).replace(at, left.size(), right));
            if (other != kNone) return other;
        }
    }
    return kNone;
}

}  // namespace

std::vector<uint32_t> feet(const Scene& rig) {
    std::vector<uint32_t> found, controls;
    std::vector<bool> in_a_foot(rig.nodes.size());
    for (uint32_t joint = 0; joint < rig.nodes.size(); ++joint) {
        const std::string name = lower_case(rig.nodes[joint].name);
        const uint32_t parent = rig.nodes[joint].parent;
        in_a_foot[joint] = parent != kNone && in_a_foot[parent];
        if (in_a_foot[joint] || !has_any_word(name, {"foot", "ankle", "paw", "hoof"})) continue;
        in_a_foot[joint] = !has_any_word(name, {"ik", "control", "ctrl", "pole", "target", "roll", "step"});
        (in_a_foot[joint] ? found : controls).push_back(joint);
    }
    const bool declared = std::ranges::any_of(rig.nodes, [](const Node& node) { return node.role.ends_with("foot"); });
    if (!found.empty() && !declared) return found;
    const Humanoid body = find_humanoid(RestScene(rig));
    if (!body.understood() || !(declared || controls.empty())) return found.empty() ? controls : found;
    const auto [first, second] = std::minmax(body.sides[0].leg.end, body.sides[1].leg.end);
    return {first, second};
}

double leg_length(const Scene& rig, uint32_t foot) {
    const RestScene rest(rig);
    const std::vector<Affine>& model = rest.model;
    const Humanoid body = find_humanoid(rest);
    for (const BodySide& side : body.sides) {
        if (!body.understood() || !rest.descends(foot, side.leg.end)) continue;
        const Vec3 knee = model[side.leg.lower].origin;
        return distance(model[side.leg.upper].origin, knee) + distance(knee, model[side.leg.end].origin);
    }
    const uint32_t knee = rig.nodes[foot].parent, hip = knee == kNone ? kNone : rig.nodes[knee].parent;
    const double bones = hip == kNone ? 0
                                      : distance(model[foot].origin, model[knee].origin) +
                                            distance(model[knee].origin, model[hip].origin);
    return std::max(bones, joint_bounds(model).size().y / 2);
}

bool is_head(const Scene& rig, uint32_t joint) {
    return rig.nodes[joint].role == "head" || bare_joint_name(rig.nodes[joint].name).ends_with("head");
}

std::vector<uint32_t> mirror_twins(const Scene& rig) {
    const RestScene rest(rig);
    std::vector<uint32_t> twins(rig.nodes.size());
    std::iota(twins.begin(), twins.end(), 0);
    const auto pair = [&](uint32_t a, uint32_t b) {
        if (a != kNone && b != kNone && twins[a] == a && twins[b] == b) std::swap(twins[a], twins[b]);
    };
    if (Humanoid body = find_humanoid(rest); body.understood()) {
        const std::vector<uint32_t> left = body.joints();
        std::swap(body.sides[0], body.sides[1]);
        const std::vector<uint32_t> right = body.joints();
        for (size_t role = 0; role < left.size(); ++role) pair(left[role], right[role]);
    }
    for (uint32_t joint = 0; joint < twins.size(); ++joint)
        pair(joint, right_hand_namesake(rest, rig.nodes[joint].name));
    // What names leave over goes by shape, from the roots down.
    const Box body = joint_bounds(rest.model);
    for (uint32_t joint = 0; joint < twins.size(); ++joint) {
        const uint32_t parent = rig.nodes[joint].parent;
        if (twins[joint] != joint || parent == kNone || !rest.shows[joint]) continue;
        for (const uint32_t other : rest.children[twins[parent]]) {
            if (rest.shows[other] && look_like_twins(rest, body, joint, other)) pair(joint, other);
        }
    }
    return twins;
}

bool look_like_twins(const RestScene& rig, const Box& body, uint32_t a, uint32_t b) {
    const double middle = body.centre().x, size = longest_side(body);
    const Vec3 pivot = rig.model[a].origin;
    if (std::abs(pivot.x - middle) > size / 100 &&
        distance(rig.model[b].origin, {2 * middle - pivot.x, pivot.y, pivot.z}) < size / 200) {
        return true;
    }
    size_t links = 0;
    for (; a != b; a = rig.scene.nodes[a].parent, b = rig.scene.nodes[b].parent, ++links) {
        if (a == kNone || b == kNone) return false;
        if (std::abs(rig.bone_length(a) - rig.bone_length(b)) > 0.03 * rig.bone_length(a) + size / 10'000) return false;
    }
    return links > 1;
}

}  // namespace rigbake
