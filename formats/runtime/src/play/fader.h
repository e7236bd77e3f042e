// A fader cross-fades between voices. A mixer is one fader, and a player has one for each layer.
#pragma once

#include "voice.h"

namespace rbk::detail {

/// Voices that keep moving during a fade. Past this many, the lightest is held still in the fader's own poses.
inline constexpr uint32_t kFaderVoices = 8;

/// Ordinary clips and additive ones are summed apart.
enum SumKind : uint8_t { kOrdinarySum, kAdditiveSum };
inline constexpr size_t kSumKinds = 2;
inline constexpr SumKind kEverySumKind[kSumKinds] = {kOrdinarySum, kAdditiveSum};

struct Fader {
    uint32_t count;  ///< At least 1.
    rbk_ease ease;
    double fade_seconds, faded_seconds;
    double held_weights[kSumKinds];  ///< The total weight in each held sum.
    double held_scale;               ///< What turns those weights into shares.
    double shares[kFaderVoices];     ///< Of the outgoing voices, in the mix that is being faded from.
    Voice voices[kFaderVoices];      ///< Oldest first; the last is the current one.

    Voice& current() { return voices[count - 1]; }
    const Voice& current() const { return voices[count - 1]; }
    bool is_fading() const { return faded_seconds < fade_seconds; }
    /// The current voice's weight.
    double progress() const;
    double weight(uint32_t voice, double progress_made) const {
        return voice + 1 == count ? progress_made : shares[voice] * (1 - progress_made);
    }
};

/// What a fader borrows from the mixer or player that holds it. A buffer is a pose, then the morph weights.
struct Desk {
    const rbk_private& character;
    Controls controls;
    uint8_t* scratch;  ///< kScratchBuffers buffers.
    uint8_t* held;     ///< kSumKinds buffers, which belong to the fader.
    uint32_t layer;
};
inline constexpr size_t kScratchBuffers = 2 + kSumKinds;
/// A multiple of RBK_ALIGNMENT.
inline size_t pose_buffer_bytes(const rbk_private& character) {
    const size_t morph_pairs = (size_t{morph_count(character)} + 1) / 2;
    return joint_count(character) * sizeof(rbk_transform) + morph_pairs * 2 * sizeof(float);
}

inline bool is_fade(double seconds, rbk_ease ease) {
    return seconds >= 0 && seconds <= kMaxSeconds && ease <= RBK_EASE_OUT;
}

void reset_fader(Fader& fader, const Voice& voice);
void fade_to(Fader& fader, const Desk& desk, const Voice& voice, double fade_seconds, rbk_ease ease);

/// A fader's way through one step, which may be taken in several stretches.
struct Stride {
    rbk_step* step;  ///< Gets the events; may be null.
    float weight;    ///< Of the layer.
    double seconds;  ///< Passed so far.
    rbk_motion motion;
    double covered_seconds;  ///< The weight of the ordinary clips, summed over that time.
};
/// If `end_phase` lies ahead, the current voice is known to reach it in `seconds`, and ends on it whatever the
/// rounding.
void advance_fader(Fader& fader, const Desk& desk, double seconds, double end_phase, Stride& stride);

/// Appends to `playing` as far as `capacity` allows, and returns the new total.
uint32_t list_playing(const Fader& fader, Controls controls, uint32_t layer, uint32_t total, rbk_playing* playing,
                      uint32_t capacity);

}  // namespace rbk::detail
