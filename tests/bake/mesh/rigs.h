// Rigs for the mesh tests, and their bakes as the runtime sees them.
#pragma once

#include <string>
#include <vector>

#include "bake/mesh/stages.h"
#include "bake/rig/sampling.h"
#include "rbk/mesh.h"
#include "tests/support/random.h"

namespace rigbake::test {

/// An open tube up the Y axis from the origin, around a chain of joints named "j0", "j1" and so on. Ring r, side s is
/// vertex r * sides + s. It has normals and tangents, and no clips.
struct Tube {
    uint32_t joints = 2, rings = 9, sides = 8;
    double bone = 0.5, radius = 0.1;
    /// A joint's weight falls to nothing this many bones from the middle of its own, so 1 blends two joints at most.
    double spread = 1;
};
Scene tube_rig(const Tube& tube);

/// A clip of one second that turns one joint from rest.
Clip turning_clip(const std::string& name, uint32_t joint, Vec3 axis, double angle_degrees);
/// Each joint turned from its rest pose about a random axis, by up to the angle.
Pose random_bends(const Scene& rig, Random& random, double most_degrees);

/// A source file, canonical, with its weights as authored.
Scene load_rig(const std::string& path, Diagnostics& diagnostics);
/// Replaces the first UV set with each vertex's index, so that `BakedRig::source_vertices` can tell them apart.
void number_vertices(Scene& rig);

enum class Skinning { kLinear, kDual };

/// The meshes of a rig in a file, with its skeleton and no clips.
class BakedRig {
public:
    /// Repairs the weights and bakes. Throws if the runtime refuses the file.
    explicit BakedRig(Scene source, const MeshSettings& settings = {}, const Context& context = {});
    BakedRig(const BakedRig&) = delete;
    BakedRig& operator=(const BakedRig&) = delete;

    rbk_mesh mesh(uint32_t index = 0) const;
    rbk_mesh_info info(uint32_t index = 0) const;
    std::vector<rbk_draw> draws(uint32_t index = 0, uint32_t level = 0) const;
    std::vector<uint32_t> indices(uint32_t index = 0, uint32_t level = 0) const;
    rbk_format format(rbk_semantic semantic, uint32_t index = 0) const;
    std::array<float, 4> read(rbk_semantic semantic, size_t vertex, uint32_t index = 0) const;
    std::vector<uint32_t> source_vertices(uint32_t index = 0) const;

    /// `tangents` receives four floats a vertex, if it is given.
    std::vector<rbk_vertex> skin(const Pose& pose, Skinning method = Skinning::kLinear, uint32_t index = 0,
                                 uint32_t level = 0, std::vector<float>* tangents = nullptr) const;
    /// The distance of each baked vertex from its source, skinned in double precision with all of its influences.
    std::vector<double> errors(const Pose& pose, uint32_t index = 0) const;

    Scene rig;  ///< With its weights repaired.
    Diagnostics diagnostics;
    Bytes bytes;
    rbk_asset asset{};
};

inline Vec3 position_of(const rbk_vertex& v) { return {v.position[0], v.position[1], v.position[2]}; }
inline Vec3 normal_of(const rbk_vertex& v) { return {v.normal[0], v.normal[1], v.normal[2]}; }
double largest(const std::vector<double>& values);

}  // namespace rigbake::test
