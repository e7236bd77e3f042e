// A vertex shader's main(), to use as it is or to copy. It follows palette.glsl or crowd.glsl.
layout(location = 6) in vec2 rbk_uv;

// Of the UV set's rbk_attribute.
uniform vec2 rbk_uv_bias;
uniform vec2 rbk_uv_scale;
uniform mat4 rbk_projection;  // To clip space from model space, or for a crowd from world space.

out vec3 v_position;
out vec3 v_normal;
out vec4 v_tangent;
out vec2 v_uv;

void main() {
    RbkVertex vertex = rbk_skinned_vertex();
    v_position = vertex.position;
    v_normal = vertex.normal;
    v_tangent = vertex.tangent;
    v_uv = rbk_uv_bias + rbk_uv_scale * rbk_uv;
    gl_Position = rbk_projection * vec4(vertex.position, 1.0);
}
