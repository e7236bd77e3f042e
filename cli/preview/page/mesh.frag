// glTF's metallic-roughness materials, or the heat map of a joint's weights. It follows light.glsl.
in vec3 v_position;
in vec3 v_normal;
in vec4 v_uv;
in vec4 v_colour;
in float v_heat;

uniform vec4 base_colour;
uniform vec3 emissive;
uniform vec4 finish;  // Metallic, roughness, normal scale and occlusion strength.
uniform float alpha_cutoff;
uniform bool is_blended;
uniform bool is_unlit;
uniform bool shows_heat;
uniform bool is_edge;

// The maps, in the order of rbk_material.
uniform sampler2D map0, map1, map2, map3, map4;
uniform int map_sets[5];  // 0 or 1 for the UV set; -1 if there is no such map.
uniform mat3x2 map_transforms[5];

vec2 uv_of(int map) { return map_transforms[map] * vec3(map_sets[map] == 1 ? v_uv.zw : v_uv.xy, 1.0); }
vec4 read_map(sampler2D image, int map) { return map_sets[map] < 0 ? vec4(1.0) : texture(image, uv_of(map)); }

// The tangent frame comes from derivatives, since few meshes store one. Green points towards lower v.
vec3 bumped(vec3 normal) {
    vec2 uv = uv_of(2);
    vec3 across_y = cross(dFdy(v_position), normal), across_x = cross(normal, dFdx(v_position));
    vec3 tangent = across_y * dFdx(uv.x) + across_x * dFdy(uv.x);
    vec3 bitangent = -(across_y * dFdx(uv.y) + across_x * dFdy(uv.y));
    float size = max(length(tangent), length(bitangent));
    vec3 bump = texture(map2, uv).xyz * 2.0 - 1.0;
    if (bump.z < -0.99) bump.z = sqrt(max(1.0 - dot(bump.xy, bump.xy), 0.0));  // BC5 stores no z.
    return size > 0.0 ? normalize((tangent * bump.x + bitangent * bump.y) * finish.z / size + normal * bump.z) : normal;
}

// The same stops as the legend in page.css.
vec3 heat(float weight) {
    vec3 colour = mix(vec3(0.2, 0.3, 0.6), vec3(0.15, 0.65, 0.7), clamp(3.0 * weight, 0.0, 1.0));
    colour = mix(colour, vec3(0.95, 0.85, 0.3), clamp(3.0 * weight - 1.0, 0.0, 1.0));
    return pow(mix(colour, vec3(0.9, 0.25, 0.18), clamp(3.0 * weight - 2.0, 0.0, 1.0)), vec3(2.2));
}

void main() {
    vec4 base = base_colour * v_colour * read_map(map0, 0);
#ifndef SHADOW
    if (is_edge) {
        pixel = vec4(0.07, 0.09, 0.15, 1.0) * 0.4;
        return;
    }
    vec3 flat_normal = cross(dFdx(v_position), dFdy(v_position));
    vec3 normal = dot(v_normal, v_normal) > 0.0 ? normalize(gl_FrontFacing ? v_normal : -v_normal)
                                                : normalize(flat_normal + 1e-18 * towards_light);
    float lit = sunlit(v_position, normal, 2.0);
    if (shows_heat) {
        pixel = display(shade(v_position, normal, heat(v_heat), 0.0, 0.9, 1.0, 1.0), 1.0);
        return;
    }
    if (map_sets[2] >= 0) normal = bumped(normal);
    vec2 surface = finish.xy * read_map(map1, 1).bg;
    float occlusion = mix(1.0, read_map(map3, 3).r, finish.w);
    vec3 glow = emissive * read_map(map4, 4).rgb;
    vec3 shaded = shade(v_position, normal, base.rgb, surface.x, surface.y, occlusion, lit) + glow;
    pixel = display(is_unlit ? base.rgb : shaded, is_blended ? base.a : 1.0);
#endif
    if (base.a < alpha_cutoff) discard;
}
