// Skins the vertices of one draw into buffers. It follows skin.glsl. Dispatch (vertex_count + 63) / 64 groups.
layout(local_size_x = 64) in;

// The mesh's vertex_bytes, and its whole palette.
layout(std430, binding = 0) readonly buffer RbkStored { uint rbk_stored[]; };
layout(std430, binding = 1) readonly buffer RbkPalette { vec4 rbk_palette[]; };
// An rbk_vertex for each vertex of the mesh, and a tangent for each if the mesh has them.
layout(std430, binding = 2) buffer RbkVertices { mat2x4 rbk_vertices[]; };
layout(std430, binding = 3) writeonly buffer RbkTangents { vec4 rbk_tangents[]; };

// Of the mesh's rbk_attributes. An attribute that it does not have has 0 for its offset and its format.
uniform int rbk_stride;
uniform ivec4 rbk_offsets;  // The byte_offset of the normal, the tangent, the joints and the weights.
uniform int rbk_position_format;
uniform int rbk_weight_format;
uniform vec3 rbk_position_bias;
uniform vec3 rbk_position_scale;

// Of the rbk_draw.
uniform int rbk_first_vertex;
uniform int rbk_vertex_count;
uniform int rbk_first_matrix;

// RbkVertices holds what rbk_mesh_morph wrote, to be skinned in place of the stored positions and normals.
uniform bool rbk_morphed;

const int RBK_FORMAT_FLOAT32 = 1, RBK_FORMAT_UNORM8 = 2;

vec4 rbk_palette_part(int entry, int part) { return rbk_palette[(rbk_first_matrix + entry) * RBK_PARTS + part]; }

vec3 rbk_read_floats(int word) {
    return uintBitsToFloat(uvec3(rbk_stored[word], rbk_stored[word + 1], rbk_stored[word + 2]));
}

vec4 rbk_read_shorts(int word) { return vec4(unpackUnorm2x16(rbk_stored[word]), unpackUnorm2x16(rbk_stored[word + 1])); }

// Not unpackUnorm4x8 and unpackSnorm4x8, whose results have only medium precision in OpenGL ES.
ivec4 rbk_read_signed_bytes(int word) { return (ivec4(int(rbk_stored[word])) << ivec4(24, 16, 8, 0)) >> 24; }
ivec4 rbk_read_bytes(int word) { return rbk_read_signed_bytes(word) & 255; }
vec4 rbk_read_direction(int word) { return max(vec4(rbk_read_signed_bytes(word)) / 127.0, -1.0); }

vec4 rbk_read_weights(int word) {
    if (rbk_weight_format == RBK_FORMAT_UNORM8) return vec4(rbk_read_bytes(word)) / 255.0;
    if (rbk_weight_format != RBK_FORMAT_FLOAT32) return rbk_read_shorts(word);
    return vec4(rbk_read_floats(word), uintBitsToFloat(rbk_stored[word + 3]));
}

void main() {
    if (int(gl_GlobalInvocationID.x) >= rbk_vertex_count) return;
    int index = rbk_first_vertex + int(gl_GlobalInvocationID.x);
    int first_word = index * (rbk_stride / 4);
    ivec4 words = first_word + rbk_offsets / 4;
    bvec4 has = greaterThan(rbk_offsets, ivec4(0));

    RbkVertex vertex = RbkVertex(vec3(0.0), vec3(0.0), vec4(0.0));
    if (rbk_morphed) {
        vertex.position = rbk_vertices[index][0].xyz;
        vertex.normal = rbk_vertices[index][1].xyz;
    } else {
        bool is_float = rbk_position_format == RBK_FORMAT_FLOAT32;
        vec3 stored = is_float ? rbk_read_floats(first_word) : rbk_read_shorts(first_word).xyz;
        vertex.position = rbk_position_bias + rbk_position_scale * stored;
        if (has[0]) vertex.normal = rbk_read_direction(words[0]).xyz;
    }
    if (has[1]) vertex.tangent = rbk_read_direction(words[1]);
    ivec4 entries = has[2] ? rbk_read_bytes(words[2]) : ivec4(0);
    vec4 weights = has[3] ? rbk_read_weights(words[3]) : vec4(1.0, 0.0, 0.0, 0.0);

    vertex = rbk_skin(vertex, entries, weights);
    rbk_vertices[index] = mat2x4(vec4(vertex.position, 0.0), vec4(vertex.normal, 0.0));
    if (has[1]) rbk_tangents[index] = vertex.tangent;
}
