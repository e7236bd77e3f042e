// Loops, root motion, events and trees.
#pragma once

#include "formats/base/code.h"

namespace rigbake::codes {

inline constexpr Code kStartsLate{"starts_late",
                                  "A clip's first key is after time zero, so its first pose is held and a loop "
                                  "hitches. `--trim-start` cuts the wait."};
inline constexpr Code kLoopOpen{"loop_open",
                                "A clip that is declared a loop does not end as it begins. Match its last frame to its "
                                "first, or use `--close-loop`; if it travels, use `--root-motion`."};
inline constexpr Code kLoopClosed{
    "loop_closed",
    "`--close-loop` changed a clip to make its ends meet. It is a warning if that took "
    "away travel, which `--root-motion` keeps, or closed a large seam, which `--find-loop` avoids."};
inline constexpr Code kClipEdited{"clip_edited",
                                  "What `--find-loop`, `--mirror`, `--face-forward`, `--on-ground` or `--lock-feet` "
                                  "did to a clip. It is a warning if the edit could not be made in full."};
inline constexpr Code kNoTravel{"no_travel",
                                "Root motion was asked of a clip that stays in place. Move the character from the "
                                "game, or export the clip with its travel."};
inline constexpr Code kRootUnevenScale{"root_uneven_scale",
                                       "Root motion cannot be taken from a joint whose parents are scaled unevenly or "
                                       "to zero. Apply the scale before export, or leave `yaw` out."};
inline constexpr Code kOutsideClip{"outside_clip",
                                   "An event, a marker or an additive base is at a time that its clip does not reach. "
                                   "Times count from the start of the clip, after cutting and trimming."};
inline constexpr Code kNoContacts{"no_contacts",
                                  "No feet were found, or no step in a clip. Name the joints with "
                                  "`--feet`, or write the clip's `markers`."};
inline constexpr Code kTreeCycle{"tree_cycle", "A blend in a tree is its own input. Break the ring that is named."};
inline constexpr Code kBadThreshold{
    "bad_threshold",
    "The `at` values of a blend do not ascend, repeat a point, or have the wrong number "
    "of coordinates. Give each input a place of its own."};
inline constexpr Code kMarkersDiffer{"markers_differ",
                                     "Clips that are kept in step do not pass the same markers in the same order. Fix "
                                     "their markers, or set `sync` to false on one of them."};
inline constexpr Code kUnusedInTree{"unused_in_tree",
                                    "A blend is played by no state, or a parameter is read by nothing. Use it or "
                                    "remove it."};
inline constexpr Code kCannotBind{
    "cannot_bind",
    "The runtime will not play one file's clips on the other: a bone has another parent, no joint is shared, or a "
    "tree's library is missing. Bake the clips with the character as the first input."};
inline constexpr Code kBinds{"binds",
                             "The clips of one file play on the other in the runtime, by the call that is named."};
inline constexpr Code kPoorBinding{"poor_binding",
                                   "A library binds, but its bones have another size or other axes, so its clips will "
                                   "look wrong. Bake them with the character as the first input."};
inline constexpr Code kTracksSkipped{
    "tracks_skipped", "A library's clips move joints or morphs that the character lacks. The rest of each clip plays."};

}  // namespace rigbake::codes
