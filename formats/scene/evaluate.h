// What a checked scene means at any time, in double precision. Errors are measured against this.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "formats/scene/scene.h"

namespace rigbake {

struct Pose {
    std::vector<Transform> joints;  ///< Each relative to its parent.
    std::vector<double> weights;    ///< One for each of the scene's morphs.
};

/// Which value is wanted where a track jumps: the one that holds from that time on, or the one that led up to it.
enum class Side : uint8_t { kAfter, kBefore };

/// The first `component_count` numbers are the track's value; a rotation has unit length.
std::array<double, 4> evaluate_track(const Track& track, double seconds, Side side = Side::kAfter);

Pose rest_pose(const Scene& scene);
/// Model-from-joint matrices. Parents must come before their children.
std::vector<Affine> model_pose(const Scene& scene, std::span<const Transform> local);
/// The mesh's vertices in its own space, morphed by `weights`.
std::vector<Vec3> morph_mesh(const Mesh& mesh, std::span<const double> weights);
/// The mesh's vertices in model space, morphed by `weights` and skinned with all of their influences, normalised.
/// A vertex without any weight stays as it is stored.
std::vector<Vec3> deform_mesh(const Scene& scene, const Mesh& mesh, std::span<const Affine> model,
                              std::span<const double> weights);

/// Every time at which the clip has a key, with 0 and its duration: ascending, distinct and within the clip.
std::vector<double> key_times(const Clip& clip);

}  // namespace rigbake
