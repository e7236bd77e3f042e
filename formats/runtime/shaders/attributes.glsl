// Reads a vertex as the file holds it. It follows skin.glsl.
//
// Each location is the attribute's rbk_semantic. Point at all of them with glVertexAttribPointer, normalised for the
// UNORM and SNORM formats, and leave disabled those that the mesh does not have.
layout(location = 0) in vec3 rbk_position;
layout(location = 1) in vec3 rbk_normal;
layout(location = 2) in vec4 rbk_tangent;
layout(location = 3) in vec4 rbk_joints;
layout(location = 4) in vec4 rbk_weights;

// Of the position's rbk_attribute. They are 0 and 1 where locations 0 to 2 point at what rbk_mesh_morph wrote.
uniform vec3 rbk_position_bias;
uniform vec3 rbk_position_scale;

RbkVertex rbk_skin_attributes() {
    RbkVertex vertex = RbkVertex(rbk_position_bias + rbk_position_scale * rbk_position, rbk_normal, rbk_tangent);
    // A disabled attribute reads 0, 0, 0, 1. Stored weights never do, as the heaviest comes first.
    vec4 weights = rbk_weights.x > 0.0 ? rbk_weights : vec4(1.0, 0.0, 0.0, 0.0);
    return rbk_skin(vertex, ivec4(rbk_joints), weights);
}
