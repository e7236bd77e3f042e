// Skins, meshes, levels of detail, materials and images as they lie in the file. docs/format/mesh.md describes them.
#pragma once

#include "../../include/rbk/mesh.h"
#include "../layout.h"

namespace rbk::layout {

/// At most one: what the meshes share.
inline constexpr uint32_t kMeshSetTag = RBK_KIND('M', 'S', 'E', 'T');
inline constexpr uint32_t kMaxInfluences = 4;

struct SlotRecord {
    uint32_t parent;  ///< The slot of the joint's nearest ancestor in the skin, or RBK_NONE.
    float pivot[3];   ///< Where the joint stood in the mesh when it was bound.
};
static_assert(sizeof(SlotRecord) == 16);

struct SkinHeader {
    uint32_t header_size;
    ArrayRef joints;         ///< uint16_t, packed
    ArrayRef inverse_binds;  ///< rbk_matrix, packed
    ArrayRef slots;          ///< SlotRecord
};
static_assert(sizeof(SkinHeader) == 40);

/// The type of an array's components, and what they mean.
struct Encoding {
    uint16_t format;
    uint16_t components;
    float bias[3];
    float scale[3];
};
static_assert(sizeof(Encoding) == 28);

struct AttributeRecord {
    uint16_t semantic;
    uint16_t offset;  ///< Within a vertex.
    Encoding encoding;
};
static_assert(sizeof(AttributeRecord) == 32);

/// Draws cover the vertices, and the palette, in order.
struct DrawRecord {
    uint32_t first_vertex;
    uint32_t first_matrix;
    uint32_t matrix_count;
};
static_assert(sizeof(DrawRecord) == 12);

/// One draw at one level.
struct RangeRecord {
    uint32_t first_index;
    uint32_t index_count;
    uint32_t vertex_count;
};
static_assert(sizeof(RangeRecord) == 12);

/// The vertices from the previous run's end to this one's use only their first `influences` weights.
struct RunRecord {
    uint32_t end;
    uint32_t influences;
};
static_assert(sizeof(RunRecord) == 8);

struct TargetRecord {
    uint32_t morph;
    ArrayRef vertices;   ///< Ascending; the stride is 2 or 4.
    ArrayRef positions;  ///< One for each of `vertices`.
    ArrayRef normals;    ///< Likewise, or none.
    Encoding position_encoding;
    Encoding normal_encoding;
};
static_assert(sizeof(TargetRecord) == 96);

struct MeshCost {
    uint64_t source_bytes;
    float quantisation_error;
    uint32_t limited_count;
    rbk_mesh_error limit_error;
    rbk_mesh_error heaviest_error;
};
static_assert(sizeof(MeshCost) == 32);

struct MeshHeader {
    uint32_t header_size;
    uint16_t topology;
    uint16_t influences;
    uint32_t joint;
    uint32_t skin;
    uint32_t material;
    uint32_t palette_count;
    MeshCost cost;
    ArrayRef attributes;  ///< AttributeRecord, by ascending semantic
    ArrayRef draws;       ///< DrawRecord
    ArrayRef ranges;      ///< RangeRecord, by level and then by draw
    ArrayRef slots;       ///< uint16_t, packed; `palette_count` for each level
    ArrayRef runs;        ///< RunRecord
    ArrayRef targets;     ///< TargetRecord
    ArrayRef vertices;    ///< The stride is the size of a vertex.
    ArrayRef indices;     ///< The stride is 2 or 4.
};
static_assert(sizeof(MeshHeader) == 152 && offsetof(MeshHeader, cost) == 24);

/// A mesh chunk of this version is a placement: the buffers of an earlier mesh, in another place.
inline constexpr uint16_t kPlacementVersion = 2;

struct PlacementHeader {
    uint32_t header_size;
    uint32_t original;  ///< An earlier mesh that is not a placement.
    uint32_t joint;
    uint32_t skin;  ///< With as many slots as the original's.
    uint32_t material;
    uint32_t morph_shift;  ///< Added to the morph of each target.
};
static_assert(sizeof(PlacementHeader) == 24);

/// The longer header of a placement whose cost is not the original's.
struct CostedPlacementHeader : PlacementHeader {
    MeshCost cost;
};
static_assert(sizeof(CostedPlacementHeader) == 56);

struct LevelRecord {
    float error;
    uint32_t first_joint;
    uint32_t joint_count;
};
static_assert(sizeof(LevelRecord) == 12);

struct MeshSetHeader {
    uint32_t header_size;
    ArrayRef levels;  ///< LevelRecord
    ArrayRef joints;  ///< uint16_t, packed
    ArrayRef bounds;  ///< rbk_box: the rest pose's, and then each clip's
};
static_assert(sizeof(MeshSetHeader) == 40 && sizeof(rbk_box) == 24);

/// Field for field an rbk_material, with `header_size` in place of its `size`.
struct MaterialHeader {
    uint32_t header_size;
    uint32_t flags;
    uint32_t alpha_mode;
    float alpha_cutoff;
    float base_colour[4];
    float emissive[3];
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    rbk_texture textures[5];
};
static_assert(sizeof(MaterialHeader) == 260 && sizeof(rbk_texture) == 40);

struct ImageHeader {
    uint32_t header_size;
    uint32_t mime_type;
    uint32_t reference;
    ArrayRef bytes;  ///< uint8_t, packed
};
static_assert(sizeof(ImageHeader) == 24);

/// Bytes in one component; 0 for a format that is not known.
constexpr uint32_t format_size(rbk_format format) {
    switch (format) {
        case RBK_FORMAT_FLOAT32: return 4;
        case RBK_FORMAT_UNORM8:
        case RBK_FORMAT_SNORM8:
        case RBK_FORMAT_UINT8: return 1;
        case RBK_FORMAT_UNORM16:
        case RBK_FORMAT_SNORM16: return 2;
        default: return 0;
    }
}

/// The stored number that means 1.
constexpr float format_unit(rbk_format format) {
    switch (format) {
        case RBK_FORMAT_UNORM8: return 255;
        case RBK_FORMAT_SNORM8: return 127;
        case RBK_FORMAT_UNORM16: return 65535;
        case RBK_FORMAT_SNORM16: return 32767;
        default: return 1;
    }
}

}  // namespace rbk::layout
