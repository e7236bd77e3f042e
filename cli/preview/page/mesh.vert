// The page's main(), which follows the shipped palette.glsl or crowd.glsl.
layout(location = 5) in vec4 colour;
layout(location = 6) in vec2 first_uv;
layout(location = 7) in vec2 second_uv;

uniform mat4 projection;
uniform mat3x4 world;
uniform vec4 uv_bias;  // Of both sets.
uniform vec4 uv_scale;
uniform bool has_colour;
uniform int heat_entry;  // The chosen joint's place in the draw's palette, or -1.

out vec3 v_position;
out vec3 v_normal;
out vec4 v_uv;
out vec4 v_colour;
out float v_heat;

void main() {
    RbkVertex vertex = rbk_transform(world, rbk_skinned_vertex());
    v_position = vertex.position;
    v_normal = vertex.normal;
    v_uv = uv_bias + uv_scale * vec4(first_uv, second_uv);
    v_colour = has_colour ? colour : vec4(1.0);
    vec4 weights = rbk_weights.x > 0.0 ? rbk_weights : vec4(1.0, 0.0, 0.0, 0.0);
    v_heat = dot(weights, vec4(equal(ivec4(rbk_joints), ivec4(heat_entry))));
    gl_Position = projection * vec4(vertex.position, 1.0);
    gl_PointSize = 3.0;
}
