#include "bake/mesh/instances.h"

#include <algorithm>
#include <map>

namespace rigbake {
namespace {

template <class T>
std::string_view raw_text(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// All that decides how a rigid mesh is baked.
struct RigidShape {
    std::array<uint32_t, 4> kind;
    std::vector<std::string_view> arrays;

    explicit RigidShape(const Mesh& mesh)
        : kind{static_cast<uint32_t>(mesh.topology), mesh.material, mesh.first_level, mesh.last_level},
          arrays{raw_text(mesh.positions), raw_text(mesh.indices), raw_text(mesh.normals), raw_text(mesh.tangents),
                 raw_text(mesh.colours)} {
        for (const auto& uvs : mesh.uv_sets) arrays.push_back(raw_text(uvs));
    }
    auto operator<=>(const RigidShape&) const = default;  // NOLINT(modernize-use-nullptr)
};

}  // namespace

std::vector<uint32_t> find_repeats(const Scene& rig) {
    std::vector<std::vector<uint32_t>> carried(rig.nodes.size());
    std::vector<uint32_t> nodes, repeats(rig.meshes.size(), kNone);
    for (uint32_t i = 0; i < rig.meshes.size(); ++i) {
        const Mesh& mesh = rig.meshes[i];
        if (mesh.skin != kNone || mesh.positions.empty()) continue;
        if (carried[mesh.node].empty()) nodes.push_back(mesh.node);
        carried[mesh.node].push_back(i);
    }
    std::map<std::vector<RigidShape>, uint32_t> first_nodes;
    for (const uint32_t node : nodes) {
        const std::vector<uint32_t>& own = carried[node];
        if (std::ranges::any_of(own, [&](uint32_t mesh) { return !rig.meshes[mesh].targets.empty(); })) continue;
        std::vector<RigidShape> shapes;
        shapes.reserve(own.size());
        for (const uint32_t mesh : own) shapes.emplace_back(rig.meshes[mesh]);
        const auto [first, is_new] = first_nodes.try_emplace(std::move(shapes), node);
        for (size_t i = 0; !is_new && i < own.size(); ++i) repeats[own[i]] = carried[first->second][i];
    }
    return repeats;
}

void list_placements(const Scene& rig, std::span<const uint32_t> repeats, std::span<Binding> bindings) {
    std::vector<std::vector<uint32_t>> nodes_of(rig.meshes.size());
    for (size_t mesh = 0; mesh < repeats.size(); ++mesh) {
        if (repeats[mesh] != kNone) nodes_of[repeats[mesh]].push_back(rig.meshes[mesh].node);
    }
    for (Binding& binding : bindings) binding.placements = std::move(nodes_of[binding.meshes[0] - rig.meshes.data()]);
}

BakedMesh placed_again(BakedMesh baked, const Scene& rig, const Mesh& repeat) {
    baked.name = repeat.name.empty() ? rig.nodes[repeat.node].name : repeat.name;
    baked.joint = repeat.node;
    return baked;
}

}  // namespace rigbake
