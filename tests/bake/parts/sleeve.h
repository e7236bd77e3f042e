// Chains of joints up the Y axis, and tubes round them.
#pragma once

#include "formats/scene/scene.h"

namespace rigbake::test {

struct Sleeve {
    double low = 0, high = 2, radius = 0.1;
    uint32_t rings = 41, sides = 12;
};

/// Joints "j0", "j1" and so on from the origin, with a skin that no mesh uses yet.
inline Scene chain_rig(uint32_t joints, double bone, const std::string& file = "body.glb") {
    Scene rig{.file = file, .metres_per_unit = 1, .skins = {{.name = "Skin"}}};
    for (uint32_t joint = 0; joint < joints; ++joint) {
        rig.nodes.push_back({"j" + std::to_string(joint), joint - 1, {{0, joint > 0 ? bone : 0, 0}}});
        rig.skins[0].joints.push_back(joint);
        rig.skins[0].inverse_bind.push_back({.origin = {0, -bone * joint, 0}});
    }
    return rig;
}

/// An open tube without a skin, on a new node. Ring r, side s is vertex r * sides + s.
inline Mesh& add_sleeve(Scene& rig, const std::string& name, const Sleeve& sleeve = {}, uint32_t parent = kNone) {
    Mesh mesh{.name = name + "_mesh", .node = static_cast<uint32_t>(rig.nodes.size())};
    rig.nodes.push_back({name, parent});
    for (uint32_t ring = 0; ring < sleeve.rings; ++ring) {
        const double y = sleeve.low + (sleeve.high - sleeve.low) * ring / (sleeve.rings - 1);
        for (uint32_t side = 0; side < sleeve.sides; ++side) {
            const double angle = 2 * kPi * side / sleeve.sides;
            mesh.positions.push_back(narrow({std::cos(angle) * sleeve.radius, y, std::sin(angle) * sleeve.radius}));
            mesh.normals.push_back(narrow({std::cos(angle), 0, std::sin(angle)}));
            if (ring + 1 == sleeve.rings) continue;
            const uint32_t a = ring * sleeve.sides + side, b = ring * sleeve.sides + (side + 1) % sleeve.sides;
            mesh.indices.insert(mesh.indices.end(), {a, a + sleeve.sides, b, b, a + sleeve.sides, b + sleeve.sides});
        }
    }
    return rig.meshes.emplace_back(std::move(mesh));
}

/// Skins the mesh to the first skin, going evenly from slot 0 at the height `low` to slot 1 at `high`.
inline void paint_ramp(Mesh& mesh, double low, double high) {
    mesh.skin = 0;
    mesh.influences_per_vertex = 2;
    for (const Vec3f position : mesh.positions) {
        const double upper = std::fmin(1, std::fmax(0, (position.y - low) / (high - low)));
        mesh.influences.insert(mesh.influences.end(), {{0, narrow(1 - upper)}, {1, narrow(upper)}});
    }
}

}  // namespace rigbake::test
