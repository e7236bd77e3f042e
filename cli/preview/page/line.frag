// It follows light.glsl.
flat in vec4 v_colour;
flat in vec4 v_ends;
flat in float v_radius;

void main() {
    vec2 along = v_ends.zw - v_ends.xy, offset = gl_FragCoord.xy - v_ends.xy;
    float gap = length(offset - along * clamp(dot(offset, along) / max(dot(along, along), 1e-6), 0.0, 1.0));
    pixel = vec4(v_colour.rgb, 1.0) * v_colour.a * clamp(v_radius + 0.5 - gap, 0.0, 1.0);
}
