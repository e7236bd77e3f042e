// A polygon mesh as welded triangles, before any instance places it.
#pragma once

#include "formats/fbx/document.h"
#include "formats/scene/scene.h"

namespace rigbake::fbx {

/// The polygons that share a material slot.
struct Surface {
    int64_t slot = 0;
    Mesh mesh;                     ///< Indices, normals, tangents, UVs and colours.
    std::vector<uint32_t> points;  ///< The control point of each vertex; never decreasing.
};

struct Geometry {
    std::vector<Vec3> points;       ///< The control points, which skins and shapes refer to.
    std::vector<Surface> surfaces;  ///< By slot.
    std::vector<std::string> uv_names;
};

/// `place` names the mesh in diagnostics.
Geometry read_geometry(const Document& document, const Object& object, const std::string& place);

/// An array of x, y and z, all usable numbers.
std::vector<Vec3> read_vectors(const Record& record, const std::string& place);

}  // namespace rigbake::fbx
