// The bytes of a mesh's vertices, and which vertices are the same.
#pragma once

#include "bake/mesh/quantise.h"
#include "formats/rbk/mesh.h"

namespace rigbake {

/// One mesh of a binding whose weights are rounded.
struct BoundMesh {
    const Binding& binding;
    const Mesh& mesh;
    std::span<const uint32_t> site_of;

    const Site& site(size_t vertex) const { return binding.sites[site_of[vertex]]; }
};

/// All by source vertex. The joints are left as zeros, since they depend on the draw that a vertex falls in.
struct PackedVertices {
    std::vector<rbk::layout::AttributeRecord> attributes;
    uint32_t vertex_size = 0;
    uint32_t joints_offset = kNone;
    uint32_t influences = 1;
    Bytes bytes;
    std::vector<BakedTarget> targets;
    std::vector<uint32_t> welded_to;  ///< The first vertex that is the same in every way, once quantised.
};

/// By UV set, how far rounding may move a coordinate of the mesh: half a texel of its finest texture.
std::vector<double> uv_tolerances(const Scene& rig, const Mesh& mesh);

PackedVertices pack_vertices(const BoundMesh& bound, const MeshWidths& widths, std::span<const double> uv_tolerances);

/// The bytes of the mesh's vertices, sparse morph targets and indices, with floats for all but joints and indices,
/// which are as narrow as glTF allows. Indices that merely count up are left out.
uint64_t source_mesh_bytes(const Mesh& mesh, size_t slot_count);

}  // namespace rigbake
