/* What the artist put in the scene for the engine: cameras, lights, named curves, custom properties and copyright. */
#ifndef RBK_SCENE_H
#define RBK_SCENE_H

#include "core.h"

#define RBK_CAMERA RBK_KIND('C', 'A', 'M', 'R')
#define RBK_LIGHT RBK_KIND('L', 'G', 'H', 'T')
#define RBK_CURVE RBK_KIND('C', 'U', 'R', 'V')

/* A camera looks down its -Z with +Y up, and a light shines down its -Z. To place one, take its joint's model matrix
 * without the scale, and multiply by `aim` on the right. */

typedef uint32_t rbk_projection;
enum { RBK_PERSPECTIVE = 0, RBK_ORTHOGRAPHIC = 1 };

typedef struct rbk_camera {
    uint32_t size;
    uint32_t joint;
    float aim[4];
    rbk_projection projection;
    float yfov;                    /* Perspective: from the picture's bottom to its top. */
    float aspect_ratio;            /* Perspective: width over height, or 0 for the window's. */
    float half_width, half_height; /* Orthographic. */
    float znear, zfar;             /* A zfar of 0 is no limit. */
} rbk_camera;
RBK_API rbk_status rbk_camera_describe(const rbk_asset* asset, uint32_t index, rbk_camera* camera);

typedef uint32_t rbk_light_type;
enum { RBK_LIGHT_POINT = 0, RBK_LIGHT_DIRECTIONAL = 1, RBK_LIGHT_SPOT = 2 };

typedef struct rbk_light {
    uint32_t size;
    uint32_t joint;
    float aim[4];
    rbk_light_type type;
    float colour[3];                /* Linear. */
    float intensity;                /* From glTF: candela, or lux if it is directional. From FBX: 1 for 100%. */
    float range;                    /* 0 is no limit. */
    float inner_angle, outer_angle; /* From a spot's axis: where it starts to fade, and where it ends. */
} rbk_light;
RBK_API rbk_status rbk_light_describe(const rbk_asset* asset, uint32_t index, rbk_light* light);

/* A number that clips animate. It is named after its property; several joints may have curves of one name. */
typedef uint32_t rbk_curve_type;
enum {
    RBK_CURVE_PROPERTY = 0, /* A custom property of the joint. */
    RBK_CURVE_YFOV = 1,     /* The yfov of the joint's camera. */
    RBK_CURVE_INTENSITY = 2 /* The intensity of the joint's light. */
};

typedef struct rbk_curve_info {
    uint32_t size;
    uint32_t joint;
    rbk_curve_type type;
    float rest; /* Its value in a clip that does not animate it. */
} rbk_curve_info;
RBK_API rbk_status rbk_curve_describe(const rbk_asset* asset, uint32_t curve, rbk_curve_info* info);
/* The value at `seconds` of a clip of the same asset. The end keys hold, and NaN counts as zero. */
RBK_API rbk_status rbk_curve_sample(const rbk_asset* asset, uint32_t curve, uint32_t clip, double seconds,
                                    float* value);

/* Keys are joined by straight lines. Two at one time are a jump, and the later holds from then. */
typedef struct rbk_curve_key {
    float seconds;
    float value;
} rbk_curve_key;
/* The keys inside the file; `*count` is 0 if the clip does not animate the curve. */
RBK_API rbk_status rbk_curve_keys(const rbk_asset* asset, uint32_t curve, uint32_t clip, const rbk_curve_key** keys,
                                  uint32_t* count);

/* For rbk_extras: the parts of the file as a whole that glTF gives extras to. */
#define RBK_DOCUMENT RBK_KIND('D', 'O', 'C', 'U')
enum { RBK_DOCUMENT_SCENE = 0, RBK_DOCUMENT_ASSET = 1, RBK_DOCUMENT_ROOT = 2 };

/* The custom properties of a joint, mesh, clip, camera, light or document part, as JSON text; null if it has none. */
RBK_API const char* rbk_extras(const rbk_asset* asset, rbk_kind kind, uint32_t index);
/* The copyright notices of the sources. Never null; may be empty. */
RBK_API const char* rbk_copyright(const rbk_asset* asset);

#endif
