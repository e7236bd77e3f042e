#include "bake/physics/draft.h"

#include <fmt/core.h>

#include <algorithm>

#include "formats/base/codes/input.h"
#include "formats/base/text.h"
#include "formats/scene/evaluate.h"

namespace rigbake::physics {

uint32_t Draft::add(Body body) {
    body.name = claim_name(body.name, body_names);
    bodies.push_back(std::move(body));
    return bodies.size() - 1;
}

uint32_t Draft::add(Constraint constraint) {
    constraint.name = claim_name(constraint.name, constraint_names);
    constraints.push_back(std::move(constraint));
    return constraints.size() - 1;
}

void Draft::ignore(uint32_t a, uint32_t b) {
    if (a != b) ignored_pairs.insert({std::min(a, b), std::max(a, b)});
}

RestScene::RestScene(const Scene& posed)
    : scene(posed), children(posed.nodes.size()), meshes(posed.nodes.size()), animated(posed.nodes.size()) {
    Pose rest = rest_pose(scene);
    model = model_pose(scene, rest.joints);
    weights = std::move(rest.weights);
    for (const Clip& clip : scene.clips) {
        for (const Track& track : clip.tracks) {
            // Exporters key every node of an action, moving or not.
            const size_t width =
                component_count(track.property) * (track.interpolation == Interpolation::kCubic ? 3 : 1);
            const bool still = std::equal(track.values.begin() + width, track.values.end(), track.values.begin());
            if (track.property != Property::kWeight && !still) animated[track.target] = true;
        }
    }
    for (uint32_t joint = 0; joint < scene.nodes.size(); ++joint) {
        by_name_.push_back(joint);
        const uint32_t parent = scene.nodes[joint].parent;
        if (parent == kNone) continue;
        children[parent].push_back(joint);
        if (animated[parent]) animated[joint] = true;
    }
    for (uint32_t mesh = 0; mesh < scene.meshes.size(); ++mesh) {
        if (scene.meshes[mesh].topology == Topology::kTriangles) meshes[scene.meshes[mesh].node].push_back(mesh);
    }
    std::sort(by_name_.begin(), by_name_.end(),
              [&](uint32_t a, uint32_t b) { return scene.nodes[a].name < scene.nodes[b].name; });
}

TriangleMesh RestScene::triangles(uint32_t joint, bool descendants, const Affine& into) const {
    TriangleMesh all;
    const std::optional<Affine> joint_from_model = inverse(model[joint]);
    if (!joint_from_model) return all;
    std::vector<uint32_t> joints{joint};
    for (size_t i = 0; i < joints.size(); ++i) {
        const uint32_t next = joints[i];
        if (descendants) joints.insert(joints.end(), children[next].begin(), children[next].end());
        for (const uint32_t index : meshes[next]) {
            const Mesh& mesh = scene.meshes[index];
            TriangleMesh part{deform_mesh(scene, mesh, model, weights)};
            const bool mirrored = mesh.skin == kNone && determinant(model[next]) < 0;
            for (size_t corner = 0; corner + 2 < mesh.indices.size(); corner += 3) {
                const uint32_t* corners = &mesh.indices[corner];
                part.triangles.push_back({corners[0], corners[mirrored ? 2 : 1], corners[mirrored ? 1 : 2]});
            }
            append(all, part);
        }
    }
    return transformed(std::move(all), into * *joint_from_model);
}

bool RestScene::descends(uint32_t joint, uint32_t ancestor) const {
    while (joint != kNone && joint > ancestor) joint = scene.nodes[joint].parent;
    return joint == ancestor;
}

uint32_t RestScene::find(const std::string& name) const {
    const auto found = std::partition_point(by_name_.begin(), by_name_.end(),
                                            [&](uint32_t joint) { return scene.nodes[joint].name < name; });
    return found != by_name_.end() && scene.nodes[*found].name == name ? *found : kNone;
}

void report_unknown(const char* kind, const std::string& name, const std::vector<std::string>& known,
                    const Location& where, Diagnostics& diagnostics) {
    diagnostics.error(codes::kUnknownName, where,
                      fmt::format("there is no {} '{}'; {}", kind, name, suggestion(name, known)));
}

std::vector<uint32_t> matching_clips(const Scene& rig, const std::vector<std::string>& patterns, const Location& where,
                                     Diagnostics& diagnostics) {
    std::vector<bool> chosen(rig.clips.size(), patterns.empty());
    for (const std::string& pattern : patterns) {
        const std::vector<uint32_t> found = require_matches("clip", pattern, rig.clips, where, diagnostics);
        for (const uint32_t clip : found) chosen[clip] = true;
    }
    std::vector<uint32_t> clips;
    for (uint32_t clip = 0; clip < chosen.size(); ++clip) {
        if (chosen[clip]) clips.push_back(clip);
    }
    return clips;
}

}  // namespace rigbake::physics
