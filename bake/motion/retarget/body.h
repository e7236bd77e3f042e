// A humanoid rig as retargeting needs it, measured once for all of its clips.
#pragma once

#include "bake/motion/retarget/underside.h"
#include "bake/rig/humanoid.h"

namespace rigbake::retarget {

using Chain = std::vector<uint32_t>;

struct Body {
    /// `found` must be understood. The rig must outlive this.
    Body(const RestScene& posed, const Humanoid& found);

    Vec3 at(uint32_t joint) const { return model[joint].origin; }
    /// The point between the hip joints.
    Vec3 centre(std::span<const Affine> pose) const;
    bool has_knuckles(size_t side) const;
    /// How far a joint is above the floor in the reference pose, judged from the joints alone.
    double height_of(uint32_t joint) const;

    const RestScene& rig;
    Humanoid roles;
    std::vector<JointWords> words;
    /// For a joint that does not hang from the part that it belongs to, such as a foot under the root, that part.
    std::vector<uint32_t> carriers;

    /// The reference pose: the bind pose, or the rest pose if only that stands.
    std::vector<Transform> stance;
    std::vector<Affine> model;
    bool stands = false;  ///< It is symmetric with the feet down, as T, A and I poses are.
    Quat upright;         ///< The trunk's frame in it.
    Quat facing;          ///< The quarter turns from +Z to the way that the rest pose faces.
    double leg_metres = 0;

    Chain pelvis;  ///< The hips, and what lies between them and the thighs.
    Chain spine;   ///< From there up to the chest, which is the last. It may be empty.
    Chain neck;    ///< Between the chest and the head.
    std::array<std::array<Chain, kFingers>, 2> fingers;  ///< Up to three bones each, and a tip if there is one.

    std::array<Underside, 2> soles;  ///< Empty without a mesh.
    Underside trunk;                 ///< With the head. Likewise.
};

}  // namespace rigbake::retarget
