// Skins one vertex as rbk_mesh_skin does, or as rbk_mesh_skin_dual does if RBK_DUAL is defined.
//
// A shader is these files joined in order, after your #version line and any #defines:
//   vertex shader    skin.glsl, attributes.glsl, palette.glsl, main.vert    GLSL 3.30 or GLSL ES 3.00
//   instanced crowd  skin.glsl, attributes.glsl, crowd.glsl, main.vert      the same
//   compute shader   skin.glsl, skin.comp                                   GLSL 4.30 or GLSL ES 3.10
// For other inputs and outputs, put your own main() in place of main.vert.

// Normals and tangents go through the same matrix as positions, and are not brought back to unit length.
struct RbkVertex {
    vec3 position;
    vec3 normal;
    vec4 tangent;  // w is the handedness.
};

// One vec4 of an entry of the draw's palette. A later file defines it, and so chooses where the palette is kept.
vec4 rbk_palette_part(int entry, int part);

// The columns of `rows` are the rows of an rbk_matrix, so vectors go on its left.
RbkVertex rbk_transform(mat3x4 rows, RbkVertex vertex) {
    return RbkVertex(vec4(vertex.position, 1.0) * rows, vec4(vertex.normal, 0.0) * rows,
                     vec4(vec4(vertex.tangent.xyz, 0.0) * rows, vertex.tangent.w));
}

mat3x4 rbk_palette_matrix(int entry, int part) {
    return mat3x4(rbk_palette_part(entry, part), rbk_palette_part(entry, part + 1), rbk_palette_part(entry, part + 2));
}

#ifdef RBK_DUAL

const int RBK_PARTS = 5;  // An rbk_dual_quaternion: real, dual, and the three rows of the stretch.

vec3 rbk_rotate(vec4 q, vec3 v) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }

// The heaviest influence comes first. An entry whose weight is zero is not read.
RbkVertex rbk_skin(RbkVertex vertex, ivec4 entries, vec4 weights) {
    vec4 heaviest = rbk_palette_part(entries[0], 0);
    vec4 real = heaviest * weights[0];
    vec4 dual = rbk_palette_part(entries[0], 1) * weights[0];
    mat3x4 stretch = rbk_palette_matrix(entries[0], 2) * weights[0];
    for (int i = 1; i < 4; ++i) {
        if (weights[i] > 0.0) {
            // q and -q are one rotation, so each is blended with the sign that lies nearer to the heaviest joint's.
            vec4 rotation = rbk_palette_part(entries[i], 0);
            float signed_weight = dot(rotation, heaviest) < 0.0 ? -weights[i] : weights[i];
            real += rotation * signed_weight;
            dual += rbk_palette_part(entries[i], 1) * signed_weight;
            stretch += rbk_palette_matrix(entries[i], 2) * weights[i];
        }
    }
    float to_unit = inversesqrt(dot(real, real));
    real *= to_unit;
    dual *= to_unit;
    vec3 move = 2.0 * (dual.xyz * real.w - real.xyz * dual.w + cross(real.xyz, dual.xyz));
    RbkVertex stretched = rbk_transform(stretch, vertex);
    return RbkVertex(rbk_rotate(real, stretched.position) + move, rbk_rotate(real, stretched.normal),
                     vec4(rbk_rotate(real, stretched.tangent.xyz), stretched.tangent.w));
}

#else

const int RBK_PARTS = 3;  // The rows of an rbk_matrix.

// The heaviest influence comes first. An entry whose weight is zero is not read.
RbkVertex rbk_skin(RbkVertex vertex, ivec4 entries, vec4 weights) {
    mat3x4 rows = rbk_palette_matrix(entries[0], 0) * weights[0];
    for (int i = 1; i < 4; ++i) {
        if (weights[i] > 0.0) rows += rbk_palette_matrix(entries[i], 0) * weights[i];
    }
    return rbk_transform(rows, vertex);
}

#endif
