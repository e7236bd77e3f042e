// Skins instances from the texture of rbk/crowd.h, each at its own place, clip and time. It follows attributes.glsl.
#ifdef RBK_DUAL
#error The crowd texture holds matrices, not dual quaternions.
#endif

// The fields of an rbk_crowd_instance, each with a divisor of 1.
layout(location = 11) in mat3x4 rbk_world_from_model;  // One row at each of 11, 12 and 13.
layout(location = 14) in vec3 rbk_frames;
layout(location = 15) in vec2 rbk_clock;

uniform highp sampler2D rbk_crowd;  // With nearest filtering.
uniform int rbk_column_count;       // Of the rbk_crowd_info.
uniform ivec4 rbk_columns[64];      // What rbk_crowd_columns wrote for the draw.
uniform float rbk_seconds;          // One clock for all instances.

// The first texels of the frames on either side of the instance's time, and how far it lies between them.
ivec2 rbk_frame_before = ivec2(0), rbk_frame_after = ivec2(0);
float rbk_frame_share = 0.0;

vec4 rbk_palette_part(int entry, int part) {
    ivec2 offset = ivec2(RBK_PARTS * rbk_columns[entry >> 2][entry & 3] + part, 0);
    return mix(texelFetch(rbk_crowd, rbk_frame_before + offset, 0), texelFetch(rbk_crowd, rbk_frame_after + offset, 0),
               rbk_frame_share);
}

ivec2 rbk_frame_texel(int frame) {
    int width = RBK_PARTS * rbk_column_count;
    int frames_in_row = textureSize(rbk_crowd, 0).x / width;
    return ivec2(frame % frames_in_row * width, frame / frames_in_row);
}

// As rbk_wrap_value.
float rbk_wrap(float value, float end, int wrap) {
    if (wrap == 1 && end > 0.0) value = mod(value, end);
    if (wrap == 2 && end > 0.0) value = end - abs(mod(value, 2.0 * end) - end);
    return clamp(value, 0.0, end);
}

// In world space.
RbkVertex rbk_skinned_vertex() {
    int first = int(rbk_frames.x), last = first + int(rbk_frames.y);
    float frame = rbk_wrap(rbk_clock.x + rbk_clock.y * rbk_seconds, rbk_frames.y, int(rbk_frames.z));
    rbk_frame_before = rbk_frame_texel(first + int(frame));
    rbk_frame_after = rbk_frame_texel(min(first + int(frame) + 1, last));
    rbk_frame_share = fract(frame);
    return rbk_transform(rbk_world_from_model, rbk_skin_attributes());
}
