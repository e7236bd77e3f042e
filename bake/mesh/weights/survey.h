// What lies round each point of a shell: the bone that warms it, a larger piece close by, and a skinned body.
#pragma once

#include "bake/mesh/weights/bones.h"
#include "bake/mesh/weights/field.h"

namespace rigbake::weights {

/// Pieces within this share of the shell's size hold on to each other.
inline constexpr double kTieShare = 0.02;

struct PointSurvey {
    Weights nearest;           ///< The nearest joint, or several alike.
    double bone_distance = 0;  ///< To it; more if it lies off the normal, or in another piece.
    bool bone_is_hidden = false;

    uint32_t tie = kNone;  ///< The nearest triangle of a larger piece, if one is within reach.
    Vec3 tie_shares;       ///< Of that triangle's corners.
    double tie_gap = 0;

    Weights copied;             ///< The body's at its nearest point. Empty if there is no body.
    bool matches_body = false;  ///< It is near to that point, and parallel with the body there.
    bool touches_body = false;  ///< It lies on it, as at a seam.
    bool is_over_body = false;  ///< The body is nearer than any bone, and its own bone is not bare.
};

struct Survey {
    std::vector<PointSurvey> points;
    std::vector<bool> holds_bone;  ///< By piece.
};

/// The triangles that already have weights, in the pose of the shell.
struct Body {
    TriangleMesh mesh;
    std::vector<Weights> weights;  ///< By vertex; each sums to 1.
};

Body skinned_body(const Scene& rig, std::span<const Affine> pose);
Survey survey_shell(const Shell& shell, std::span<const Bone> bones, const Body& body, const Context& context);

}  // namespace rigbake::weights
