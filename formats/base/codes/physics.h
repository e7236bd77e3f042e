// What cooking physics repairs or loses, and what `validate` finds in it.
#pragma once

#include "formats/base/code.h"

namespace rigbake::codes {

inline constexpr Code kConcaveCollider{"concave_collider",
                                       "A dynamic body or a trigger has a concave mesh, which became its convex hull. "
                                       "Model it as convex pieces, or ask for a hull to accept that."};
inline constexpr Code kEmptyCollider{"empty_collider",
                                     "A collider has no triangles or no size, and was left out. Give it a mesh or a "
                                     "scale."};
inline constexpr Code kFlatCollider{"flat_collider",
                                    "A convex collider was made from a flat mesh, and was given a thickness. Model "
                                    "one, or make it a static mesh."};
inline constexpr Code kAnimatedBody{"animated_body",
                                    "A clip moves a dynamic glTF body, which therefore became kinematic. Give it a "
                                    "`type` in a recipe to choose."};
inline constexpr Code kOrphanCollider{"orphan_collider",
                                      "A node is named as the collider of a mesh that does not exist, and became a "
                                      "static body of its own. Match the names."};
inline constexpr Code kIdleConstraint{"idle_constraint",
                                      "A constraint does not join two different bodies of which one can move, and was "
                                      "left out. Attach it to a dynamic body."};
inline constexpr Code kIdleSetting{
    "idle_setting",
    "A setting does nothing where it stands, such as a velocity on a static body. Change what it needs, or remove it."};
inline constexpr Code kLimitApproximated{"limit_approximated",
                                         "A glTF limit over several axes has no exact counterpart, and became a limit "
                                         "on each axis. Author one limit for each axis."};
inline constexpr Code kCompoundContinuous{"compound_continuous",
                                          "A body with continuous collision is not one centred convex shape, so Bullet "
                                          "will not sweep it. Give it a single collider."};
inline constexpr Code kNoRagdoll{"no_ragdoll",
                                 "A ragdoll was asked for, but the asset has no bones to make one from. Bake it with "
                                 "its rig."};
inline constexpr Code kBodiesOverlap{"bodies_overlap",
                                     "Two bodies start inside each other and will be thrown apart. Move one, or "
                                     "ignore the pair."};
inline constexpr Code kMassRatio{"mass_ratio",
                                 "A constraint joins bodies of very different masses, and will stretch or shake. Bring "
                                 "the masses closer."};
inline constexpr Code kThinFastBody{"thin_fast_body",
                                    "A body can move further in one step than it is thick, and may pass through walls. "
                                    "Make it continuous."};
inline constexpr Code kLimitExceeded{"limit_exceeded",
                                     "A clip turns a joint beyond its constraint's limit, so the body will snap back "
                                     "when physics takes over. Widen the limit."};

}  // namespace rigbake::codes
