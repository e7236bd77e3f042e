// The studio: one warm key light with a shadow, a sky, and a fill from the camera.
precision highp float;

uniform vec3 eye;
uniform vec3 towards_light;
uniform mat4 shadow_projection;
uniform float shadow_texel;  // In metres.
uniform highp sampler2DShadow shadow_map;

out vec4 pixel;

// The share of the key light that reaches a point. `blur` is in texels.
float sunlit(vec3 position, vec3 normal, float blur) {
    vec3 lifted = position + (normal * (1.0 + 1.5 * blur) + towards_light) * shadow_texel;
    vec3 at = (shadow_projection * vec4(lifted, 1.0)).xyz * 0.5 + 0.5;
    if (any(greaterThan(abs(at.xy - 0.5), vec2(0.5)))) return 1.0;
    vec2 reach = blur / vec2(textureSize(shadow_map, 0));
    float sum = 0.0;
    for (float i = 0.5; i < 12.0; ++i) {
        vec2 offset = sqrt(i / 12.0) * vec2(cos(2.4 * i), sin(2.4 * i));  // A golden-angle spiral.
        sum += textureLod(shadow_map, vec3(at.xy + offset * reach, min(at.z, 1.0)), 0.0);
    }
    return sum / 12.0;
}

vec3 sky(float up) { return mix(vec3(0.27, 0.26, 0.26), vec3(0.50, 0.54, 0.62), up * 0.5 + 0.5); }

vec3 shade(vec3 position, vec3 normal, vec3 albedo, float metallic, float roughness, float occlusion, float lit) {
    vec3 view = normalize(eye - position);
    float facing = clamp(dot(normal, view), 0.0, 1.0), incidence = max(dot(normal, towards_light), 0.0);
    vec3 diffuse = albedo * (1.0 - metallic), mirror = mix(vec3(0.04), albedo, metallic);
    // GGX, with Kelemen's visibility term.
    vec3 half_way = normalize(view + towards_light);
    float spread = pow(max(roughness, 0.1), 4.0), peak = max(dot(normal, half_way), 0.0);
    float falloff = peak * peak * (spread - 1.0) + 1.0, grazing = max(dot(view, half_way), 0.3);
    float highlight = spread / (falloff * falloff * 4.0 * grazing * grazing);
    vec3 key = (diffuse + mirror * highlight) * vec3(0.80, 0.74, 0.64) * incidence * lit;
    vec3 edge = mix(mirror, vec3(1.0), pow(1.0 - facing, 4.0) * (0.6 - 0.45 * roughness));
    vec3 ambient = diffuse * (0.75 * sky(normal.y) + 0.2 * facing) + 1.4 * edge * sky(reflect(-view, normal).y);
    return key + ambient * occlusion;
}

// Rolls off the brightest values alone, so that colours stay as they were painted. The result is premultiplied sRGB.
vec4 display(vec3 linear, float alpha) {
    float peak = max(linear.r, max(linear.g, linear.b));
    if (peak > 0.8) linear *= (1.0 - 0.04 / (peak - 0.6)) / peak;
    vec3 encoded = mix(12.92 * linear, 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, linear));
    return vec4(encoded * alpha, alpha);
}
