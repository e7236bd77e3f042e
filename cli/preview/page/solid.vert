// A shape of one colour, or the ground.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;

uniform mat4 projection;
uniform mat3x4 world;

out vec3 v_position;
out vec3 v_normal;

void main() {
    v_position = vec4(position, 1.0) * world;
    v_normal = normal * transpose(inverse(mat3(world)));
    gl_Position = projection * vec4(v_position, 1.0);
}
