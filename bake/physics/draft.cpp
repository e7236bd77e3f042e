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

TriangleMesh rest_triangles(const RestScene& rig, uint32_t joint, bool descendants, const Affine& into) {
    TriangleMesh all;
    const std::optional<Affine> joint_from_model = inverse(rig.model[joint]);
    if (!joint_from_model) return all;
    std::vector<uint32_t> joints{joint};
    for (size_t i = 0; i < joints.size(); ++i) {
        const uint32_t next = joints[i];
        if (descendants) joints.insert(joints.end(), rig.children[next].begin(), rig.children[next].end());
        for (const uint32_t index : rig.meshes[next]) {
            const Mesh& mesh = rig.scene.meshes[index];
            TriangleMesh part{deform_mesh(rig.scene, mesh, rig.model, rig.weights)};
            const bool mirrored = mesh.skin == kNone && determinant(rig.model[next]) < 0;
            for (size_t corner = 0; corner + 2 < mesh.indices.size(); corner += 3) {
                const uint32_t* corners = &mesh.indices[corner];
                part.triangles.push_back({corners[0], corners[mirrored ? 2 : 1], corners[mirrored ? 1 : 2]});
            }
            append(all, part);
        }
    }
    return transformed(std::move(all), into * *joint_from_model);
}

std::vector<uint32_t> matching_clips(const Scene& rig, const std::vector<std::string>& patterns, const Location& where,
                                     Diagnostics& diagnostics) {
    std::vector<bool> chosen(rig.clips.size(), patterns.empty());
    for (const std::string& pattern : patterns) {
        const std::vector<uint32_t> found = resolve_names({pattern, where}, rig.clips, "clip", diagnostics);
        for (const uint32_t clip : found) chosen[clip] = true;
    }
    std::vector<uint32_t> clips;
    for (uint32_t clip = 0; clip < chosen.size(); ++clip) {
        if (chosen[clip]) clips.push_back(clip);
    }
    return clips;
}

}  // namespace rigbake::physics
