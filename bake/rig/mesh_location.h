#pragma once

#include "formats/base/diagnostics.h"
#include "formats/scene/scene.h"

namespace rigbake {

/// "mesh 'Body'", or "mesh 'Cube.003' of 'Sword'" if its node has another name, in the file that it came from.
inline Location mesh_location(const Scene& rig, const Mesh& mesh) {
    const std::string& node = rig.nodes[mesh.node].name;
    return {mesh.part_file.empty() ? rig.file : mesh.part_file,
            "mesh '" + (mesh.name.empty() || mesh.name == node ? node : mesh.name + "' of '" + node) + "'"};
}

inline Location mesh_location(const Scene& rig, const Mesh& mesh, size_t vertex) {
    Location where = mesh_location(rig, mesh);
    where.place += ", vertex " + std::to_string(vertex);
    return where;
}

}  // namespace rigbake
