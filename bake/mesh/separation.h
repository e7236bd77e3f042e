// How far apart two joints carry one point of a mesh.
//
// If a vertex's weights change by d, and both sets sum to one, it moves by the sum of d[a] * P[a] * v. The squared
// length of that is minus half the sum of d[a] * d[b] * |P[a] * v - P[b] * v|^2 over all a and b. So a few figures for
// each pair of joints, gathered once over every pose, price any change of weights without playing the clips again.
#pragma once

#include <span>
#include <vector>

#include "bake/mesh/binding.h"
#include "bake/mesh/poses.h"

namespace rigbake {

/// Only a vertex's heaviest influences, up to this many, take part in choosing its weights.
inline constexpr size_t kModelledInfluences = 16;

/// Two slots of a skin. Points are in the mesh's space and distances in metres.
struct SlotPair {
    /// The mean over the clips of the squared distance between the two places that the slots give `point`.
    double mean_square(Vec3 point) const;
    /// The same mean for generated poses, in which each joint between the two is bent by `kBendRadians` about an axis
    /// of its own, over all such axes.
    double bent_square(Vec3 point) const;
    /// The distance is at most this in any clip, for any point within `reach` of `point`.
    double furthest(Vec3 point, double reach) const;
    /// What the distance comes to when the joints between the two bend by right angles, which stands for unseen poses.
    double furthest_unseen(Vec3 point, double reach) const;

    /// Sums and maxima over poses, of the difference D * (point - pivot) + t between the two slots.
    struct Gathered {
        Vec3 diagonal, off_diagonal;  ///< Of the transpose of D times D: xx, yy, zz, and xy, yz, zx.
        Vec3 linear;
        double constant = 0;
        double most_stretch_squared = 0, most_shift_squared = 0;
    };

    uint32_t first = 0, second = 0;
    Vec3 pivot;
    Gathered gathered;
    double scale = 1;
    /// Of the pivots of the joints between the two, relative to `pivot`.
    double path_count = 0, path_square_sum = 0;
    Vec3 path_sum;
};

struct Separations {
    bool has_clips = false;
    std::vector<double> scales;        ///< By slot: the most that it lengthens any vector, in any pose.
    std::vector<SlotPair> pairs;       ///< Those that share a vertex, in order.
    std::vector<uint32_t> first_pair;  ///< By slot, and one more: where the pairs that start with it begin.

    /// The slots must differ, and be among the modelled influences of one site.
    const SlotPair& pair(uint32_t a, uint32_t b) const;
};

/// One for each binding.
std::vector<Separations> measure_separations(const Scene& rig, std::span<const Binding> bindings,
                                             std::span<const Moment> moments, const Context& context);

}  // namespace rigbake
