// It follows light.glsl.
in vec3 v_position;
in vec3 v_normal;

uniform vec4 colour;  // sRGB.
uniform bool is_shadowed;

void main() {
#ifndef SHADOW
    vec3 normal = normalize(gl_FrontFacing ? v_normal : -v_normal);
    float lit = is_shadowed ? sunlit(v_position, normal, 2.0) : 1.0;
    // A see-through shape is denser at its outline, which shows its form.
    float outline = pow(1.0 - min(abs(dot(normal, normalize(eye - v_position))), 1.0), 2.0);
    pixel = display(shade(v_position, normal, pow(colour.rgb, vec3(2.2)), 0.0, 0.6, 1.0, lit),
                    mix(colour.a, 1.0, 0.7 * outline));
#endif
}
