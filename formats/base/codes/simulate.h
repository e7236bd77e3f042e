// What `simulate` finds.
#pragma once

#include "formats/base/code.h"

namespace rigbake::codes {

inline constexpr Code kNoPhysics{"no_physics",
                                 "The asset has nothing to simulate. Give it bodies in its source or its recipe, or "
                                 "use --ragdoll."};
inline constexpr Code kExpectationMissed{"expectation_missed",
                                         "A simulation did not do what its scenario expects. Watch it with --record "
                                         "and `preview --replay`, then change the asset or the scenario."};
inline constexpr Code kActionRefused{"action_refused",
                                     "A scenario's action does not suit its body, such as a push on one that is not "
                                     "dynamic. Name another body, or change its type."};
inline constexpr Code kNotSettled{"not_settled",
                                  "A body is still moving at the end of the run, with nothing to drive it. Give it "
                                  "drag or friction, or allow more time."};
inline constexpr Code kConstraintApart{"constraint_apart",
                                       "A constraint let its bodies drift or fly apart. Bring their masses closer, "
                                       "keep them from overlapping, or raise the iterations or the step rate."};
inline constexpr Code kFellThrough{"fell_through",
                                   "A body passed through a collider that should have stopped it. Make the body "
                                   "continuous, or the collider thicker."};
inline constexpr Code kFellOff{"fell_off",
                               "A body fell past all of the asset's own ground. Move it, or check that their layers "
                               "meet."};
inline constexpr Code kExploded{"exploded",
                                "A body reached an impossible speed or distance, and the run was stopped. Look for "
                                "extreme forces, masses or stiffness."};

}  // namespace rigbake::codes
