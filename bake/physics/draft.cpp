#include "bake/physics/draft.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/base/codes/input.h"
#include "formats/base/text.h"
#include "formats/scene/evaluate.h"

namespace rigbake::physics {
namespace {

// Going to model space and back leaves errors in the last bits, which would make each placement's collider a
// different one.
Affine without_dust(Affine m) {
    constexpr int kKeptBits = 32;
    int exponent = 0;
    std::frexp(std::max({length(m.x), length(m.y), length(m.z)}) * 0.75, &exponent);
    const auto round = [](Vec3& v, int power) {
        for (size_t i = 0; i < 3; ++i) v[i] = std::ldexp(std::round(std::ldexp(v[i], -power)), power);
    };
    for (Vec3* axis : {&m.x, &m.y, &m.z}) round(*axis, exponent - kKeptBits);
    round(m.origin, -kKeptBits);
    return m;
}

}  // namespace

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
            const bool rigid = mesh.skin == kNone;
            TriangleMesh part{rigid ? morph_mesh(mesh, rig.weights)
                                    : deform_mesh(rig.scene, mesh, rig.model, rig.weights)};
            for (size_t k = 0; k + 2 < mesh.indices.size(); k += 3)
                part.triangles.push_back({mesh.indices[k], mesh.indices[k + 1], mesh.indices[k + 2]});
            const Affine from_model = into * *joint_from_model;
            append(all, transformed(std::move(part), rigid ? without_dust(from_model * rig.model[next]) : from_model));
        }
    }
    return all;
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
