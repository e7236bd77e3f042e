// One instance is a segment with round ends, of a width in pixels.
layout(location = 0) in vec3 from;
layout(location = 1) in vec3 to;
layout(location = 2) in vec4 colour;
layout(location = 3) in float width;

uniform mat4 projection;
uniform vec2 half_view;  // In the canvas's pixels.
uniform float pixel_ratio;

flat out vec4 v_colour;
flat out vec4 v_ends;
flat out float v_radius;

void main() {
    vec4 a = projection * vec4(from, 1.0), b = projection * vec4(to, 1.0);
    // What lies behind the near plane is cut off first, as it has no place on the screen.
    float a_inside = a.z + a.w, b_inside = b.z + b.w;
    if (a_inside < 0.0 && b_inside > 0.0) a = mix(a, b, a_inside / (a_inside - b_inside));
    if (b_inside < 0.0 && a_inside > 0.0) b = mix(b, a, b_inside / (b_inside - a_inside));
    v_colour = colour;
    v_ends = (vec4(a.xy / a.w, b.xy / b.w) + 1.0) * half_view.xyxy;
    v_radius = 0.5 * width * pixel_ratio;
    vec2 along = v_ends.zw - v_ends.xy;
    along = length(along) > 1e-3 ? normalize(along) : vec2(1.0, 0.0);
    vec2 corner = vec2(gl_VertexID >> 1, gl_VertexID & 1) * 2.0 - 1.0;
    gl_Position = corner.x < 0.0 ? a : b;
    gl_Position.xy += (along * corner.x + vec2(-along.y, along.x) * corner.y) * (v_radius + 1.0) / half_view * gl_Position.w;
}
