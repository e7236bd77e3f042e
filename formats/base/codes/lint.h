// Judgements of the art, and budgets.
#pragma once

#include "formats/base/code.h"

namespace rigbake::codes {

inline constexpr Code kPop{
    "pop",
    "A joint or a morph jumps between two frames, far faster than it moves before and after. Fix or delete "
    "the key, or give the track stepped keys if the cut is meant."};
inline constexpr Code kStrayWeight{"stray_weight",
                                   "Vertices have weight on a joint in a distant part of the body, which will pull "
                                   "them out as spikes. Paint that weight away."};
inline constexpr Code kBindPoseMismatch{"bind_pose_mismatch",
                                        "Two skins were bound to the same joints in different poses, or a joint was "
                                        "moved after binding. Return to one pose and bind again."};
inline constexpr Code kNonUniformScale{"non_uniform_scale",
                                       "A joint is scaled by different amounts along its axes. That shears its "
                                       "children, and neither dual quaternions nor colliders can follow it. Apply the "
                                       "scale, or allow this code if squash and stretch is meant."};
inline constexpr Code kFeetSlide{"feet_slide",
                                 "The planted feet of a walk or run skate, because its travel does not match its "
                                 "steps. Correct the travel, or use `--lock-feet`."};
inline constexpr Code kOffGround{
    "off_ground", "The planted feet of a clip are below the ground or above it. Move the clip, or use `--on-ground`."};
inline constexpr Code kSkeletonDiffers{"skeleton_differs",
                                       "Joints are missing, added, under another parent or of another length than in "
                                       "the reference skeleton. Export from the same rig."};
inline constexpr Code kOverBudget{"over_budget",
                                  "The baked asset has more joints, vertices, bytes or error than its budget. Reduce "
                                  "the asset as the message suggests, or raise the budget."};
inline constexpr Code kNoAssets{"no_assets",
                                "A recipe has nothing to bake, or a folder or manifest given to `validate` holds no "
                                "asset. Check its inputs and paths."};

}  // namespace rigbake::codes
