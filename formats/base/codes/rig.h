// What is guessed, repaired or refused while the inputs are made into one rig.
#pragma once

#include "formats/base/code.h"

namespace rigbake::codes {

inline constexpr Code kUnitGuessed{
    "unit_guessed",
    "The format has no unit, and the skeleton's size suggests centimetres. Say what one unit is with `--scale`."};
inline constexpr Code kImplausibleSize{"implausible_size",
                                       "A character is over 40 m or under 5 cm, or a clip's skeleton is far from the "
                                       "character's size. Give the right unit with `--scale`."};
inline constexpr Code kUpAxis{"up_axis", "A BVH skeleton stands along Z, but was read with Y up. Pass `--up z`."};
inline constexpr Code kEmptyTake{"empty_take",
                                 "A take has no keys, so it was left out. A setting that names it keeps it."};
inline constexpr Code kLooseNames{"loose_names",
                                  "Joints of a later input were bound to names that differ in punctuation, a number at "
                                  "the end or Unicode form. Pair them with `joint_names` if one is wrong."};
inline constexpr Code kRepeatedName{
    "repeated_name",
    "Two joints, clips or paths have one name, so the later one got a suffix. Rename it in the source."};
inline constexpr Code kNegativeTime{"negative_time",
                                    "A clip has keys before time zero, so it was moved to start at zero. Move the keys "
                                    "in the source to choose the origin yourself."};
inline constexpr Code kLeftOut{
    "left_out",
    "Joints or meshes of a later input have no counterpart in the first, and are not in the output. "
    "Pair differently named joints with `joint_names`."};
inline constexpr Code kDifferentHierarchy{
    "different_hierarchy",
    "A joint has another parent in a later input than in the first. Its keys were converted to keep its place in the "
    "world; export both from one skeleton to avoid that."};
inline constexpr Code kNothingBound{
    "nothing_bound",
    "Too few animated joints of a later input have a name that the first input has, and "
    "the two are not both humanoids. Name the joints with `roles` or `joint_names`."};
inline constexpr Code kRetargeted{"retargeted",
                                  "A later input was made for another skeleton, so its clips were retargeted. "
                                  "`--retarget never` binds them by name as they are."};
inline constexpr Code kRoleMissing{"role_missing",
                                   "Of two humanoids, only one has a known arm on some side, so retargeting cannot "
                                   "move it. Name its joints with `roles`."};
inline constexpr Code kRateGuessed{"rate_guessed",
                                   "A clip is cut by frames, but its file gives no frame rate and its keys fit none. "
                                   "Give the range in seconds, as in `0.5s-2s`."};

}  // namespace rigbake::codes
