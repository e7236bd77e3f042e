/* Meshes, their skins and materials, and skinning on the CPU.
 *
 * Once, for each mesh: upload its vertex and index bytes as they are, and point the shader at its attributes.
 * Each frame: rbk_local_to_model, then rbk_mesh_palette, then either issue the mesh's draws or call rbk_mesh_skin.
 * A vertex is decoded, morphed and then skinned, which leaves it in model space. */
#ifndef RBK_MESH_H
#define RBK_MESH_H

#include "core.h"

#define RBK_MESH RBK_KIND('M', 'E', 'S', 'H')
#define RBK_SKIN RBK_KIND('S', 'K', 'I', 'N')
#define RBK_MATERIAL RBK_KIND('M', 'A', 'T', 'L')
#define RBK_IMAGE RBK_KIND('I', 'M', 'A', 'G')

/* The joints that some meshes are bound to, parents first. An index into these arrays is a "slot". */
typedef struct rbk_skin_info {
    uint32_t size;
    uint32_t slot_count;
    const uint16_t* joints;
    const rbk_matrix* inverse_binds; /* Joint from mesh. */
} rbk_skin_info;
RBK_API rbk_status rbk_skin_describe(const rbk_asset* asset, uint32_t skin, rbk_skin_info* info);

/* The part of a model that has one material. */
typedef struct rbk_mesh {
    rbk_private private_;
} rbk_mesh;
RBK_API rbk_status rbk_mesh_get(const rbk_asset* asset, uint32_t index, rbk_mesh* mesh);
/* The lowest index from `first` on of a mesh that has this name, or whose joint has it; RBK_NONE if there is none.
 * Artists mostly name the node, and a node has a mesh for each material. */
RBK_API uint32_t rbk_mesh_find(const rbk_asset* asset, const char* name, uint32_t first);

/* Plain lists. The front of a triangle is anticlockwise, unless rbk_mesh_winding says that a mirror has turned it. */
typedef uint32_t rbk_topology;
enum { RBK_TOPOLOGY_TRIANGLES = 0, RBK_TOPOLOGY_LINES = 1, RBK_TOPOLOGY_POINTS = 2 };

/* Distances in metres from the source's vertices, over the rest pose and the clips. */
typedef struct rbk_mesh_error {
    float rms;
    float worst;
} rbk_mesh_error;

typedef struct rbk_mesh_info {
    uint32_t size;
    rbk_topology topology;
    uint32_t joint;    /* The joint that carried the mesh. Without a skin the mesh follows it. */
    uint32_t skin;     /* Or RBK_NONE. */
    uint32_t material; /* Or RBK_NONE. */
    uint32_t vertex_count;
    uint32_t index_count;   /* Of all levels together. */
    uint32_t index_size;    /* 2 or 4 bytes. No index is the one that restarts a primitive. */
    uint32_t influences;    /* The most that any vertex has: 1 to 4. */
    uint32_t draw_count;    /* The same at every level. 1 unless the mesh has more joints than a palette may hold. */
    uint32_t palette_count; /* Matrices of all draws together, at any level. */
    uint32_t dual_capacity; /* What rbk_mesh_dual_palette needs. */
    uint32_t target_count;
    uint32_t vertex_byte_count;
    const void* vertex_bytes;
    const void* index_bytes;
    /* What baking cost. */
    uint64_t source_byte_count;    /* Vertices, targets and indices of the source, with floats for its numbers. */
    float quantisation_error;      /* The furthest that rounding and pruning move a vertex, in metres. */
    uint32_t limited_count;        /* Source vertices that had too many influences. */
    rbk_mesh_error limit_error;    /* Of those vertices, with the weights that were chosen. */
    rbk_mesh_error heaviest_error; /* Of the same, had the heaviest weights been kept and normalised. */
    /* The first mesh with the same vertex, index and target bytes: this one's own index, unless it is a further
     * placement. Upload each original once, and draw its placements as instances. */
    uint32_t original;
} rbk_mesh_info;
RBK_API rbk_status rbk_mesh_describe(const rbk_mesh* mesh, rbk_mesh_info* info);

/* The type of one component. UNORM is read as 0 to 1, and SNORM as -1 to 1, as a GPU does. */
typedef uint32_t rbk_format;
enum {
    RBK_FORMAT_NONE = 0,
    RBK_FORMAT_FLOAT32 = 1,
    RBK_FORMAT_UNORM8 = 2,
    RBK_FORMAT_SNORM8 = 3,
    RBK_FORMAT_UINT8 = 4,
    RBK_FORMAT_UNORM16 = 5,
    RBK_FORMAT_SNORM16 = 6
};

typedef uint32_t rbk_semantic;
enum {
    RBK_POSITION = 0, /* UNORM16 x 4, of which the last is zero, or FLOAT32 x 3. Always there. */
    RBK_NORMAL = 1,   /* SNORM8 x 4, of which the last is zero. */
    RBK_TANGENT = 2,  /* SNORM8 x 4, of which the last is the handedness. */
    RBK_JOINTS = 3,   /* UINT8 x 4: indices into the draw's palette, heaviest first. If absent, all are 0. */
    RBK_WEIGHTS = 4,  /* UNORM8, UNORM16 or FLOAT32 x 4, which sum to exactly 1. If absent: 1, 0, 0, 0. */
    RBK_COLOUR = 5,   /* UNORM8, UNORM16 or FLOAT32 x 4: linear RGBA. */
    RBK_UV = 6        /* UNORM16 or FLOAT32 x 2, from the image's top left. Set n is RBK_UV + n. */
};
enum { RBK_MAX_UV_SETS = 8 };

/* Element i lies at `bytes + byte_offset + i * stride`, and component c of it means `bias[c] + scale[c] * stored`.
 * Offsets and strides are multiples of 4. Only positions, UVs and targets have a bias or a scale other than 0 and 1. */
typedef struct rbk_attribute {
    const void* bytes; /* For a vertex attribute, the mesh's vertex_bytes. */
    uint32_t byte_offset;
    uint32_t stride;
    uint32_t count;
    rbk_format format;
    uint32_t components;
    float bias[4];
    float scale[4];
} rbk_attribute;
/* RBK_ERROR_NOT_FOUND if the mesh does not have it. */
RBK_API rbk_status rbk_mesh_attribute(const rbk_mesh* mesh, rbk_semantic semantic, rbk_attribute* attribute);
/* Decodes one element. Components that it lacks are zero. */
RBK_API rbk_status rbk_attribute_read(const rbk_attribute* attribute, uint32_t index, float value[4]);

/* Levels of detail belong to the whole asset: every mesh has them all, and level 0 is the full one. */
typedef struct rbk_level {
    uint32_t size;
    float error;            /* Metres from the full surface, at worst, as measured in animated poses. */
    uint32_t joint_count;   /* The reduced skeleton: the joints that this level's palettes read, */
    const uint16_t* joints; /* with their ancestors, ascending. */
} rbk_level;
/* 0 if the asset has no meshes. */
RBK_API uint32_t rbk_level_count(const rbk_asset* asset);
RBK_API rbk_status rbk_level_describe(const rbk_asset* asset, uint32_t index, rbk_level* level);
/* As rbk_local_to_model, but it reads and writes only the elements of the level's joints. */
RBK_API rbk_status rbk_level_local_to_model(const rbk_asset* asset, uint32_t level, const rbk_transform* pose,
                                            rbk_matrix* model, uint32_t capacity);

enum { RBK_MAX_PALETTE = 256 };

/* One draw call. Indices count from the mesh's first vertex, so no base vertex is needed. Draws share no vertices;
 * at level 0 their vertex ranges cover the mesh in order, and at other levels they are shorter. */
typedef struct rbk_draw {
    uint32_t size;
    uint32_t first_index;
    uint32_t index_count; /* May be 0. */
    uint32_t first_vertex;
    uint32_t vertex_count;
    uint32_t first_matrix; /* The draw's part of the mesh's palette: RBK_JOINTS counts from here. */
    uint32_t matrix_count; /* 1 to RBK_MAX_PALETTE, and within the limit that the mesh was baked with. */
    const uint16_t* slots; /* The skin's slot for each of those matrices; 0 without a skin. */
} rbk_draw;
RBK_API rbk_status rbk_mesh_draw(const rbk_mesh* mesh, uint32_t level, uint32_t index, rbk_draw* draw);

/* What one morph adds to some vertices at weight 1, before skinning. */
typedef struct rbk_target {
    uint32_t size;
    uint32_t morph;
    uint32_t count;
    uint32_t index_size;     /* 2 or 4 bytes. */
    const void* vertices;    /* `count` indices, ascending. */
    rbk_attribute positions; /* `count` elements, SNORM16 or FLOAT32 x 3. These are for the CPU, and not padded. */
    rbk_attribute normals;   /* SNORM8 x 3, or RBK_FORMAT_NONE. */
} rbk_target;
RBK_API rbk_status rbk_mesh_target(const rbk_mesh* mesh, uint32_t index, rbk_target* target);

/* Writes `palette_count` model-from-mesh matrices. `model` needs one element a joint. */
RBK_API rbk_status rbk_mesh_palette(const rbk_mesh* mesh, uint32_t level, const rbk_matrix* model, uint32_t joint_count,
                                    rbk_matrix* palette, uint32_t capacity);

/* Which way round the front of the mesh's triangles runs in this pose. A negative scale on its joint, or above it,
 * makes that clockwise, and a clip may change it. To cull back faces, pass it to glFrontFace or the like for each mesh;
 * instances of both kinds need a draw call each. A skinned mesh goes with most of its joints. Normals and tangents
 * need nothing, but under a clockwise winding the bitangent is -handedness * cross(normal, tangent).
 * `model` needs one element a joint; with fewer the answer is anticlockwise. */
typedef uint32_t rbk_winding;
enum { RBK_WINDING_ANTICLOCKWISE = 0, RBK_WINDING_CLOCKWISE = 1 };
RBK_API rbk_winding rbk_mesh_winding(const rbk_mesh* mesh, const rbk_matrix* model, uint32_t joint_count);

/* A palette entry for dual quaternion skinning, as five vec4s. Blend `stretch` linearly and apply it first: it holds
 * any scale, shear or mirror. Blend `real` and `dual` with each weight negated if its `real` has a negative dot
 * product with that of the vertex's first joint, divide both by the length of `real`, and apply that second. */
typedef struct rbk_dual_quaternion {
    float real[4];
    float dual[4];
    rbk_matrix stretch;
} rbk_dual_quaternion;
/* Writes `palette_count` entries. `capacity` must be `dual_capacity`: the rest is working space. */
RBK_API rbk_status rbk_mesh_dual_palette(const rbk_mesh* mesh, uint32_t level, const rbk_matrix* model,
                                         uint32_t joint_count, rbk_dual_quaternion* palette, uint32_t capacity);

/* The fourth numbers are padding. Normals are not brought back to unit length, and are zero if the mesh has none. */
typedef struct rbk_vertex {
    float position[4];
    float normal[4];
} rbk_vertex;

/* Zero it, then fill in what is wanted. Only the vertices that the level's draws use are written. */
typedef struct rbk_skin_job {
    uint32_t size;
    uint32_t level;
    const float* morphs; /* One weight a morph, or null to apply none. */
    uint32_t morph_count;
    uint32_t capacity; /* Of `vertices` and `tangents`: at least the mesh's vertex_count. */
    rbk_vertex* vertices;
    float (*tangents)[4]; /* May be null. The fourth number is the handedness. Zero if the mesh has none. */
} rbk_skin_job;

/* Linear blend skinning. Every back end gives the same bits. Uses about 16 KiB of stack. */
RBK_API rbk_status rbk_mesh_skin(const rbk_mesh* mesh, const rbk_matrix* palette, uint32_t palette_count,
                                 const rbk_skin_job* job);
/* Dual quaternion skinning, which keeps the volume of a twisted limb. */
RBK_API rbk_status rbk_mesh_skin_dual(const rbk_mesh* mesh, const rbk_dual_quaternion* palette, uint32_t palette_count,
                                      const rbk_skin_job* job);
/* Decodes and morphs but does not skin: float vertices for a shader to skin in place of the stored ones. */
RBK_API rbk_status rbk_mesh_morph(const rbk_mesh* mesh, const rbk_skin_job* job);

typedef struct rbk_box {
    float low[3];
    float high[3];
} rbk_box;
/* A box in model space around every linearly skinned vertex, at every level and every time of the clip.
 * RBK_NONE stands for the rest pose. RBK_ERROR_NOT_FOUND if the asset has no meshes. */
RBK_API rbk_status rbk_clip_bounds(const rbk_asset* asset, uint32_t clip, rbk_box* bounds);

typedef uint32_t rbk_address;
enum { RBK_ADDRESS_REPEAT = 0, RBK_ADDRESS_CLAMP = 1, RBK_ADDRESS_MIRROR = 2 };

typedef struct rbk_texture {
    uint32_t image; /* Or RBK_NONE. */
    uint32_t uv_set;
    rbk_address address[2]; /* Along u and v. */
    uint32_t nearest;       /* 1 if it is magnified without filtering. */
    float offset[2];        /* With `scale` and `rotation`, as in KHR_texture_transform. */
    float scale[2];
    float rotation;
} rbk_texture;

typedef uint32_t rbk_alpha_mode;
enum { RBK_ALPHA_OPAQUE = 0, RBK_ALPHA_MASK = 1, RBK_ALPHA_BLEND = 2 };
enum { RBK_MATERIAL_DOUBLE_SIDED = 1, RBK_MATERIAL_UNLIT = 2 };

/* glTF's metallic-roughness model. Colours are linear. */
typedef struct rbk_material {
    uint32_t size;
    uint32_t flags; /* RBK_MATERIAL_* */
    rbk_alpha_mode alpha_mode;
    float alpha_cutoff;
    float base_colour[4];
    float emissive[3];
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    rbk_texture base_colour_texture;
    rbk_texture metallic_roughness_texture;
    rbk_texture normal_texture;
    rbk_texture occlusion_texture;
    rbk_texture emissive_texture;
} rbk_material;
RBK_API rbk_status rbk_material_describe(const rbk_asset* asset, uint32_t index, rbk_material* material);

/* An image file, undecoded. */
typedef struct rbk_image {
    uint32_t size;
    uint32_t byte_count; /* 0 if it was left as a reference, or was missing. */
    const void* bytes;
    const char* mime_type; /* Never null; may be empty. */
    const char* reference; /* Its path from the source, or from this file if it was written beside; or empty. */
    uint32_t width;        /* In pixels; 0 if it is not known. */
    uint32_t height;
    float psnr; /* Decibels, if the baker encoded it; infinite if that lost nothing, and otherwise 0. */
} rbk_image;
RBK_API rbk_status rbk_image_describe(const rbk_asset* asset, uint32_t index, rbk_image* image);

#endif
