#include "bake/rig/rest.h"

#include <algorithm>

#include "formats/scene/evaluate.h"

namespace rigbake {
namespace {

void find_animated(RestScene& rest) {
    for (const Clip& clip : rest.scene.clips) {
        for (const Track& track : clip.tracks) {
            // Exporters key every node of an action, moving or not.
            const size_t width =
                component_count(track.property) * (track.interpolation == Interpolation::kCubic ? 3 : 1);
            const bool still = std::equal(track.values.begin() + width, track.values.end(), track.values.begin());
            if (track.property != Property::kWeight && !still) rest.animated[track.target] = true;
        }
    }
}

void find_what_shows(RestScene& rest) {
    const Scene& scene = rest.scene;
    Box box;
    for (uint32_t index = 0; index < scene.meshes.size(); ++index) {
        const Mesh& mesh = scene.meshes[index];
        if (mesh.topology == Topology::kTriangles) rest.meshes[mesh.node].push_back(index);
        for (const Vec3& point : deform_mesh(scene, mesh, rest.model, rest.weights)) box.add(point);
        if (mesh.skin == kNone) rest.shows[mesh.node] = true;
        for (const Influence& influence : mesh.influences) {
            if (influence.weight > 0) rest.weighted[scene.skins[mesh.skin].joints[influence.joint]] = true;
        }
    }
    for (size_t joint = scene.nodes.size(); joint-- > 0;) {
        if (scene.meshes.empty() || rest.weighted[joint]) {
            rest.shows[joint] = true;
            box.add(rest.model[joint].origin);
        }
        const uint32_t parent = scene.nodes[joint].parent;
        if (rest.shows[joint] && parent != kNone) rest.shows[parent] = rest.has_limbs[parent] = true;
    }
    rest.size_metres = longest_side(box);
}

}  // namespace

std::vector<Affine> rest_model(const Scene& scene) { return model_pose(scene, rest_pose(scene).joints); }

Box joint_bounds(std::span<const Affine> model) {
    Box box;
    for (const Affine& joint : model) box.add(joint.origin);
    return box;
}

double longest_side(const Box& box) { return std::max({box.size().x, box.size().y, box.size().z}); }

double mean_stretch(const Affine& matrix) { return (length(matrix.x) + length(matrix.y) + length(matrix.z)) / 3; }

RestScene::RestScene(const Scene& posed) : scene(posed), model(rest_model(posed)), weights(rest_pose(posed).weights) {
    children = meshes = std::vector<std::vector<uint32_t>>(model.size());
    animated = weighted = shows = has_limbs = std::vector<bool>(model.size());
    find_animated(*this);
    find_what_shows(*this);
    for (uint32_t joint = 0; joint < model.size(); ++joint) {
        by_name_.push_back(joint);
        const uint32_t parent = scene.nodes[joint].parent;
        if (parent == kNone) continue;
        children[parent].push_back(joint);
        if (animated[parent]) animated[joint] = true;
    }
    std::sort(by_name_.begin(), by_name_.end(),
              [&](uint32_t a, uint32_t b) { return scene.nodes[a].name < scene.nodes[b].name; });
}

bool RestScene::descends(uint32_t joint, uint32_t ancestor) const {
    while (joint != kNone && joint > ancestor) joint = scene.nodes[joint].parent;
    return joint == ancestor;
}

uint32_t RestScene::common_ancestor(uint32_t a, uint32_t b) const {
    while (a != b && a != kNone && b != kNone) (a > b ? a : b) = scene.nodes[std::max(a, b)].parent;
    return a == b ? a : kNone;
}

double RestScene::bone_length(uint32_t joint) const {
    const uint32_t parent = scene.nodes[joint].parent;
    return parent == kNone ? 0 : distance(model[joint].origin, model[parent].origin);
}

double RestScene::translation_unit(uint32_t joint) const {
    const uint32_t parent = scene.nodes[joint].parent;
    return parent == kNone ? 1 : mean_stretch(model[parent]);
}

uint32_t RestScene::find(const std::string& name) const {
    const auto found = std::partition_point(by_name_.begin(), by_name_.end(),
                                            [&](uint32_t joint) { return scene.nodes[joint].name < name; });
    return found != by_name_.end() && scene.nodes[*found].name == name ? *found : kNone;
}

}  // namespace rigbake
