// One clip's part of the motion chunk.
#pragma once

#include "../clip/handle.h"
#include "../library/binding.h"
#include "../scalar_math.h"
#include "../simd.h"
#include "layout.h"

namespace rbk::detail {

/// Times beyond this have lost the precision to tell frames apart.
inline constexpr double kMaxSeconds = 1e9;

/// Whether poses of one handle's file fit the other's skeleton.
bool same_skeleton(const rbk_private& a, const rbk_private& b);

/// Never zero, so that a clip of one frame still has a start to leave and an end to reach.
inline double clip_length(const rbk_private& clip) {
    constexpr double kShortestSeconds = 1e-9;
    return greater(kShortestSeconds, clip_duration(clip));
}

struct MotionPlace {
    const uint8_t* chunk;
    const layout::MotionRecord* found;  ///< An empty record for a clip that has none.
};
MotionPlace find_motion(const rbk_private& clip);

struct ClipMotion {
    rbk_clip clip;
    double length;
    const uint8_t* chunk;
    const layout::MotionRecord* found;
    uint32_t number;  ///< What events and lists of playing clips call it.

    bool is_additive() const { return (found->flags & layout::kMotionAdditive) != 0; }
    bool is_still() const { return rbk_clip_duration(&clip) <= 0; }
    /// `index` counts the clip's events, then its markers.
    const layout::EventRecord& event(uint32_t index) const {
        return record<layout::EventRecord>(chunk, at<layout::MotionHeader>(chunk).events, found->events.first + index);
    }
    double marker_seconds(uint32_t marker) const { return event(found->events.count + marker).seconds; }
};

inline ClipMotion clip_motion(const rbk_clip& clip, MotionPlace place) {
    return {clip, clip_length(clip.private_), place.chunk, place.found, clip.private_.index};
}
inline ClipMotion clip_motion(const rbk_clip& clip) { return clip_motion(clip, find_motion(clip.private_)); }
/// False if the base is the rest pose.
bool base_clip(const ClipMotion& motion, rbk_clip& base);
rbk_motion root_motion(const ClipMotion& motion, double from, double to, rbk_wrap wrap);
/// Adds `part` times `weight` to `sum`, number by number.
void add_motion(rbk_motion& sum, const rbk_motion& part, double weight);

}  // namespace rbk::detail
