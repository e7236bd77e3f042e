#include "tests/bake/retarget/dancer.h"

#include <algorithm>
#include <stdexcept>

#include "bake/rig/rest.h"
#include "formats/scene/edit.h"
#include "formats/scene/evaluate.h"

namespace rigbake::test {

uint32_t joint_named(const Scene& scene, std::string_view name) {
    const auto found = std::ranges::find(scene.nodes, name, &Node::name);
    if (found == scene.nodes.end()) throw std::runtime_error("no joint " + std::string(name));
    return found - scene.nodes.begin();
}

Scene make_dancer(const DancerBuild& build) {
    Scene scene{.file = build.file, .metres_per_unit = 1, .nodes = {{"root"}}};
    std::vector<Affine> model(1);
    const auto add = [&](const std::string& name, uint32_t parent, Vec3 place) {
        const auto seed = static_cast<double>(model.size());
        const Quat axes =
            from_rotation_vector(build.odd_axes ? Vec3{std::sin(seed), 2 * std::cos(3 * seed), 1} : Vec3{});
        model.push_back(to_affine({place * build.size, axes}));
        scene.nodes.push_back({name, parent, decompose(inverse(model[parent]).value_or(Affine{}) * model.back())});
        return static_cast<uint32_t>(model.size() - 1);
    };
    const double height = build.ankle + build.shin + build.thigh;
    const uint32_t hips = add("hips", 0, {0, height, 0});
    uint32_t chest = hips;
    for (int i = 0; i < build.spine; ++i)
        chest = add("spine" + std::to_string(i + 1), chest, {0, height + 0.05 + 0.45 * i / build.spine, 0});
    add("head", add("neck", chest, {0, height + 0.5, 0}), {0, height + 0.6, 0});
    for (const double side : {1.0, -1.0}) {
        const std::string suffix = side > 0 ? "_l" : "_r";
        const auto on_arm = [&](double along, double ahead = 0) {
            return Vec3{side * (0.2 + along * std::cos(build.arm_drop)),
                        height + 0.45 - along * std::sin(build.arm_drop), ahead};
        };
        const uint32_t collar = add("clavicle" + suffix, chest, {side * 0.05, height + 0.45, 0});
        const uint32_t elbow = add("forearm" + suffix, add("upperarm" + suffix, collar, on_arm(0)), on_arm(0.3));
        if (build.twist_bones) add("forearm_twist" + suffix, elbow, on_arm(0.43));
        const uint32_t hand = add("hand" + suffix, elbow, on_arm(0.56));
        double ahead = 0.06;
        for (const std::string finger : {"thumb", "index", "middle", "ring", "pinky"}) {
            uint32_t joint = hand;
            for (int i = 1; i <= 3; ++i) {
                const double along = (finger == "thumb" ? 0.55 : 0.62) + 0.03 * i;
                joint = add(std::string(finger).append(std::to_string(i)).append(suffix), joint, on_arm(along, ahead));
            }
            ahead -= 0.024;
        }
        const double x = side * build.hip_width;
        const uint32_t knee =
            add("calf" + suffix, add("thigh" + suffix, hips, {x, height, 0}), {x, height - build.thigh, 0});
        add("ball" + suffix, add("foot" + suffix, build.loose_feet ? 0 : knee, {x, build.ankle, 0}), {x, 0.02, 0.15});
    }
    return scene;
}

void give_soles(Scene& dancer) {
    const std::vector<Affine> model = rest_model(dancer);
    Skin& skin = dancer.skins.emplace_back();
    for (uint32_t joint = 0; joint < model.size(); ++joint) {
        skin.joints.push_back(joint);
        skin.inverse_bind.push_back(inverse(model[joint]).value_or(Affine{}));
    }
    Mesh& mesh = dancer.meshes.emplace_back(Mesh{.skin = 0, .indices = {0, 1, 2, 1, 2, 3}, .influences_per_vertex = 1});
    for (const char* name : {"foot_l", "ball_l", "foot_r", "ball_r"}) {
        const uint32_t joint = joint_named(dancer, name);
        mesh.positions.push_back(narrow(scaled(model[joint].origin, {1, 0, 1})));
        mesh.influences.push_back({joint, 1});
    }
}

void add_dance(Scene& scene, const Choreography& dance, int frame_rate) {
    Clip& clip = scene.clips.emplace_back(Clip{"dance", scene.file, 1, static_cast<double>(frame_rate)});
    for (uint32_t joint = 0; joint < scene.nodes.size(); ++joint) {
        for (const Property property : {Property::kTranslation, Property::kRotation})
            clip.tracks.push_back({joint, property});
    }
    for (int frame = 0; frame <= frame_rate; ++frame) {
        const double share = 1.0 * frame / frame_rate;
        std::vector<Transform> pose = rest_pose(scene).joints;
        dance(share, [&](std::string_view name) -> Transform& { return pose[joint_named(scene, name)]; });
        for (Track& track : clip.tracks) append_key(track, share, pose[track.target]);
    }
}

}  // namespace rigbake::test
