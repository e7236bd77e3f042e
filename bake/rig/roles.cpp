#include "bake/rig/roles.h"

#include "bake/rig/humanoid.h"
#include "bake/rig/names.h"

namespace rigbake {

void assign_roles(std::span<const NamePair> roles, std::span<Source> sources, Diagnostics& diagnostics) {
    for (const auto& [role, name] : roles) {
        bool found = false;
        for (Source& source : sources) {
            std::vector<Node>& nodes = source.scene.nodes;
            const std::vector<uint32_t> joints = find_names(name, nodes);
            if (joints.empty()) continue;
            found = true;
            if (role != kNoRole) {
                if (!resolve_name({name, {source.scene.file, "roles." + role}}, nodes, "joint", diagnostics)) continue;
                for (Node& node : nodes) {
                    if (node.role == role) node.role.clear();
                }
            }
            for (const uint32_t joint : joints) nodes[joint].role = role;
        }
        if (!found)
            resolve_names({name, {sources[0].scene.file, "roles." + role}}, node_names(sources), "joint", diagnostics);
    }
}

}  // namespace rigbake
