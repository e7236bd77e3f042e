/* Opening a file, finding things in it, and the skeleton.
 *
 * Throughout the API:
 * - Units are metres, seconds and radians; space is right-handed with Y up; quaternions are x, y, z, w.
 * - The caller owns all memory. A handle is a small value that may be copied and needs no closing. It, and every
 *   pointer that a call returns, is valid for as long as the file's bytes stay alive and unchanged.
 * - Pointers must not be null unless a comment allows it. Indices, capacities and numbers are checked.
 * - A call that fails writes nothing.
 * - Any number of threads may read one asset at once.
 * - A struct that opens with `size` may grow: set `size` to its sizeof before the call. */
#ifndef RBK_CORE_H
#define RBK_CORE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define RBK_LINKAGE extern "C"
#else
#define RBK_LINKAGE
#endif
#if defined(__GNUC__) && !defined(_WIN32)
#define RBK_API RBK_LINKAGE __attribute__((visibility("default")))
#else
#define RBK_API RBK_LINKAGE
#endif

/* An index that refers to nothing. */
#define RBK_NONE 0xFFFFFFFFu

typedef int32_t rbk_status;
enum {
    RBK_OK = 0,
    RBK_ERROR_NOT_RBK = 1,   /* The bytes are some other kind of file. */
    RBK_ERROR_VERSION = 2,   /* The file, or this object in it, needs a newer runtime. */
    RBK_ERROR_DAMAGED = 3,   /* The file is cut short or inconsistent, or its checksum is wrong. */
    RBK_ERROR_ALIGNMENT = 4, /* A buffer is not aligned to RBK_ALIGNMENT. */
    RBK_ERROR_CAPACITY = 5,  /* A buffer is too small. */
    RBK_ERROR_NOT_FOUND = 6, /* There is no such object. */
    RBK_ERROR_ARGUMENT = 7,  /* An argument is out of range. */
    RBK_ERROR_SKELETON = 8,  /* Two objects were baked for different skeletons. */
    RBK_ERROR_PACKED = 9     /* The file was packed for download; see rbk_unpack. */
};

/* A short English phrase. Never null. */
RBK_API const char* rbk_status_text(rbk_status status);

/* A joint relative to its parent: scale, then rotate, then translate. A pose is an array of these, one a joint. */
typedef struct rbk_transform {
    float rotation[4];
    float translation[3];
    float scale[3];
} rbk_transform;

/* An affine matrix by rows, as three vec4s in a shader: x' = dot(rows[0], (x, y, z, 1)). */
typedef struct rbk_matrix {
    float rows[3][4];
} rbk_matrix;

/* The inside of every handle. Private to the runtime. */
typedef struct rbk_private {
    const uint8_t* file;
    const uint8_t* chunk;
    const uint8_t* skeleton;
    const uint8_t* pointers[2];
    uint32_t backend;
    uint32_t index;
    uint32_t words[4];
} rbk_private;

typedef struct rbk_asset {
    rbk_private private_;
} rbk_asset;

enum { RBK_ALIGNMENT = 8 };
enum { RBK_OPEN_CHECKSUM = 1 }; /* Also verify the CRC-32, which reads every byte. */

/* Checks the whole structure of the file and fills in `asset`. After it succeeds no call reads outside the bytes,
 * whatever they hold. `bytes` must be aligned to RBK_ALIGNMENT, as malloc and mmap give. `flags` is 0 or RBK_OPEN_*. */
RBK_API rbk_status rbk_open(const void* bytes, size_t size, uint32_t flags, rbk_asset* asset);

/* Every back end gives the same bits. rbk_open picks the fastest that the CPU has. */
typedef uint32_t rbk_backend;
enum {
    RBK_BACKEND_SCALAR = 0,
    RBK_BACKEND_SIMD128 = 1, /* SSE 4.1, NEON or WebAssembly SIMD. */
    RBK_BACKEND_AVX2 = 2,
    RBK_BACKEND_AVX512 = 3 /* With VBMI2 and VNNI, on x86-64. */
};
RBK_API rbk_backend rbk_get_backend(const rbk_asset* asset);
/* Applies to handles taken from `asset` afterwards. RBK_ERROR_ARGUMENT if this build or CPU lacks the back end. */
RBK_API rbk_status rbk_set_backend(rbk_asset* asset, rbk_backend backend);

/* A kind of named object. Objects of one kind are numbered from 0. Each header names its own kinds. */
typedef uint32_t rbk_kind;
#define RBK_KIND(a, b, c, d) ((rbk_kind)(a) | (rbk_kind)(b) << 8 | (rbk_kind)(c) << 16 | (rbk_kind)(d) << 24)
#define RBK_JOINT RBK_KIND('J', 'O', 'I', 'N')
#define RBK_MORPH RBK_KIND('M', 'R', 'P', 'H')

RBK_API uint32_t rbk_count(const rbk_asset* asset, rbk_kind kind);
/* UTF-8, or null if there is no such object. */
RBK_API const char* rbk_name(const rbk_asset* asset, rbk_kind kind, uint32_t index);
/* The index of the object with exactly this name, or RBK_NONE. A linear search: keep the result. */
RBK_API uint32_t rbk_find(const rbk_asset* asset, rbk_kind kind, const char* name);

/* One entry of the file's directory, for tools and for chunks of your own (those with lower-case tags). */
typedef struct rbk_chunk {
    rbk_kind tag;
    uint32_t version;
    const char* name;
    const void* bytes;
    size_t byte_count;
} rbk_chunk;
RBK_API uint32_t rbk_chunk_count(const rbk_asset* asset);
RBK_API rbk_status rbk_chunk_get(const rbk_asset* asset, uint32_t index, rbk_chunk* chunk);

/* Always a lower index than `joint`; RBK_NONE for a root, or if there is no such joint. */
RBK_API uint32_t rbk_joint_parent(const rbk_asset* asset, uint32_t joint);
/* The index of the node in the source file that became this joint, or RBK_NONE. */
RBK_API uint32_t rbk_joint_source_node(const rbk_asset* asset, uint32_t joint);
/* The joint whose meshes the morph deforms, or RBK_NONE if there is no such morph. */
RBK_API uint32_t rbk_morph_joint(const rbk_asset* asset, uint32_t morph);
/* One transform a joint, and one weight a morph, inside the file. */
RBK_API const rbk_transform* rbk_rest_pose(const rbk_asset* asset);
RBK_API const float* rbk_rest_morphs(const rbk_asset* asset);
/* Equal for two assets whose joints and morphs have the same names, order and parents, so that a pose from one fits
 * the other. */
RBK_API uint64_t rbk_skeleton_hash(const rbk_asset* asset);

/* What happens past the end of a clip or path. */
typedef uint32_t rbk_wrap;
enum { RBK_WRAP_CLAMP = 0, RBK_WRAP_LOOP = 1, RBK_WRAP_PING_PONG = 2 };
/* Brings a time or a distance into 0 to `length`. NaN, and a length that is not positive, give 0. */
RBK_API double rbk_wrap_value(double value, double length, rbk_wrap wrap);

#endif
