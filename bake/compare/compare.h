// What differs between two assets. Objects are paired by name.
#pragma once

#include <span>

#include "bake/context.h"
#include "formats/scene/scene.h"
#include "rbk/core.h"

namespace rigbake {

/// A difference that is not a distance.
struct Change {
    enum class Kind : uint8_t { kAdded, kLost, kChanged };

    Kind kind = Kind::kChanged;
    std::string object;  ///< "joint", "clip", "body" and so on.
    std::string name;
    std::string detail;  ///< For a changed object: "mass 2 became 3".
};

/// The furthest that anything in one object moved.
struct Movement {
    std::string object;  ///< "rest_pose", "clip", "mesh", "path", or a part of the physics.
    std::string name;
    double metres = 0;
    std::string joint;                   ///< Of a clip, the rest pose or a mesh.
    std::optional<double> seconds;       ///< In a clip.
    std::optional<double> metres_along;  ///< On the first path.
};

struct Comparison {
    std::vector<Change> changes;
    std::vector<Movement> movements;  ///< One for each pair of objects, even if it is zero.
};

/// For each object of the first scene, the index of its partner in the second, or `kNone`.
struct Pairing {
    std::span<const uint32_t> joints, morphs, clips;
};

/// A joint's turning counts as the movement of points this far along its axes, as in the clips' error bound.
inline constexpr double kCompareReachMetres = 0.03;

/// Joints, morphs, the rest pose, clips and meshes of two canonical scenes. With `at_vertices`, poses are also compared
/// at the vertices of the first scene that has any.
void compare_scenes(const Scene& a, const Scene& b, bool at_vertices, const Context& context, Comparison& comparison);
/// The meshes' part of that, whatever the order of their vertices: their shapes at rest and, if `deformed`, posed.
void compare_meshes(const Scene& a, const Scene& b, const Pairing& pairing, bool deformed, const Context& context,
                    Comparison& comparison);
void compare_paths(const rbk_asset& a, const rbk_asset& b, Comparison& comparison);
void compare_physics(const rbk_asset& a, const rbk_asset& b, Comparison& comparison);

/// For each of `a`, the index of the same name in `b`, or `kNone`. Adds those without a partner as lost or added.
std::vector<uint32_t> partners_by_name(std::string_view object, std::span<const std::string> a,
                                       std::span<const std::string> b, Comparison& comparison);
/// The joint that a vertex follows most.
uint32_t joint_behind_vertex(const Scene& scene, const Mesh& mesh, size_t vertex);
/// Adds a change unless the two numbers agree to within the rounding of float32 arithmetic.
void compare_figure(Change change, double a, double b, Comparison& comparison);
/// The furthest that a point of either set is from the nearest of the other. Neither may be empty.
double cloud_distance(const std::vector<Vec3>& a, const std::vector<Vec3>& b);

}  // namespace rigbake
