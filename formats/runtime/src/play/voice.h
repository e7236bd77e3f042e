// A voice is one thing that plays: a clip, a state of a tree, or nothing. It comes down to weighted clips.
#pragma once

#include "clip_motion.h"

namespace rbk::detail {

struct Voice {
    rbk_private source;  ///< A clip's handle, or a tree's if there is a `state`; zeroed for nothing.
    uint32_t state;      ///< RBK_NONE unless the source is a tree.
    rbk_wrap wrap;
    double speed;        ///< Of a lone clip.
    double seconds;      ///< The clock of the clips that run freely; not wrapped.
    double phase;        ///< The clock of those that are kept in step.
    double first_phase;  ///< Where its laps are counted from.
    MotionPlace motion;  ///< Of a lone clip, so that no frame has to search for it.
};

inline constexpr Voice kSilence{{}, RBK_NONE};

inline Voice clip_voice(const rbk_clip& clip, rbk_wrap wrap) {
    return {clip.private_, RBK_NONE, wrap, 1, 0, 0, 0, find_motion(clip.private_)};
}

struct Part {
    ClipMotion clip;
    float weight;
    float speed;
    bool synced;
    uint32_t markers;  ///< How many of its markers the phase follows: all or none.
    uint32_t first_marker;
    const float* travel;  ///< As in `GaitRecord`, or null.
};

/// What a tree takes from its player.
struct Controls {
    const float* parameters;
    const rbk_clip* library_clips;
};

/// The clips of a voice, for the present values of the parameters. Weights add up to 1 unless it has none.
struct Parts {
    Parts(const Voice& voice, Controls controls);
    const Part* begin() const { return items; }
    const Part* end() const { return items + count; }

    uint32_t count = 0;
    double speed;  ///< Of the voice's clocks.
    Part items[layout::kMaxStateClips];
};

inline const layout::TreeHeader& tree_header(const rbk_private& tree) { return at<layout::TreeHeader>(tree.chunk); }
/// The first word of a tree's handle is the version of its chunk.
inline layout::ArrayRef library_clip_names(const rbk_private& tree) {
    return tree.words[0] >= 2 ? at<layout::WideTreeHeader>(tree.chunk).library_clips : layout::ArrayRef{};
}
inline const layout::GaitRecord& gait_record(const rbk_private& tree, uint32_t input) {
    return record<layout::GaitRecord>(tree.chunk, at<layout::WideTreeHeader>(tree.chunk).gaits, input);
}
inline const layout::StateRecord& state_record(const rbk_private& tree, uint32_t state) {
    return record<layout::StateRecord>(tree.chunk, tree_header(tree).states, state);
}
inline float control_value(layout::Control control, const float* parameters) {
    return control.parameter == RBK_NONE ? control.value : parameters[control.parameter];
}

/// The part's time, not wrapped.
double part_seconds(const Part& part, const Voice& voice);
/// The voice's own time when `part`, which must follow markers, is at `clock`; or when the phase is, for a null part.
double voice_seconds_at(const Parts& parts, const Part* part, double clock);
/// Lets `seconds` of the caller's time pass.
void advance_voice(Voice& voice, const Parts& parts, double seconds);
/// The same for a voice that is no state.
inline void advance_clip_voice(Voice& voice, double seconds) {
    if (!voice.source.file) return;
    voice.seconds += seconds * voice.speed;
    if (voice.wrap == RBK_WRAP_CLAMP) voice.seconds = clamp(voice.seconds, 0.0, clip_length(voice.source));
}
/// How much of the caller's time takes the voice on to `phase`: 0 if it is there already, huge if it is stopped.
double seconds_until(const Voice& voice, const Parts& parts, double phase);

}  // namespace rbk::detail
