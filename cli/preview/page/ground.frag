// A grid and the shadows that fall on it, laid over the page's own backdrop. It follows light.glsl.
in vec3 v_position;
in vec3 v_normal;

uniform vec3 centre;
uniform float radius;
uniform float spacing;

float grid(float metres) {
    vec2 cell = v_position.xz / metres, width = fwidth(cell);
    vec2 pixels = abs(fract(cell - 0.5) - 0.5) / width;
    return (1.0 - min(min(pixels.x, pixels.y), 1.0)) * (1.0 - smoothstep(0.05, 0.3, max(width.x, width.y)));
}

void main() {
    float fade = 1.0 - smoothstep(0.1, 1.0, distance(v_position.xz, centre.xz) / radius);
    float lines = max(0.085 * grid(spacing / 4.0), 0.19 * grid(spacing));
    float shadow = 1.0 - sunlit(v_position, vec3(0.0, 1.0, 0.0), 4.5);
    float alpha = fade * (lines + 0.05) + 0.27 * shadow * min(4.0 * fade, 1.0);
    pixel = vec4(vec3(0.13, 0.18, 0.32) * alpha, alpha);
}
