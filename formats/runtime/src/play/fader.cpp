#include "fader.h"

#include "../scalar_math.h"
#include "events.h"
#include "fader_pose.h"

namespace rbk::detail {
namespace {

// A long step crosses a fade in slices, since a clip's pace may change while its weight does. An ordinary frame is one
// slice, and a long fade has no more than the given number.
constexpr double kShortestFadeSliceSeconds = 1.0 / 30, kMostFadeSlices = 64;

double eased(rbk_ease ease, double u) {
    switch (ease) {
        case RBK_EASE_LINEAR: return u;
        case RBK_EASE_IN: return u * u;
        case RBK_EASE_OUT: return u * (2 - u);
        default: return u * u * (3 - 2 * u);
    }
}

// The mean over a stretch, so that clips of even pace travel the same way at any time step. Simpson's rule is exact for
// these curves.
double mean_progress(const Fader& fader, double seconds) {
    if (!fader.is_fading()) return 1;
    const auto after = [&](double time) {
        return eased(fader.ease, lesser(1.0, (fader.faded_seconds + time) / fader.fade_seconds));
    };
    return (after(0) + 4 * after(seconds / 2) + after(seconds)) / 6;
}

void remove_voice(Fader& fader, uint32_t voice) {
    for (--fader.count; voice < fader.count; ++voice) {
        fader.voices[voice] = fader.voices[voice + 1];
        fader.shares[voice] = fader.shares[voice + 1];
    }
}

void gather_voice_events(const Voice& before, const Voice& after, const Parts& parts, Sweep sweep, rbk_step& step) {
    const Part* leader = nullptr;
    const float voice_weight = sweep.weight;
    for (const Part& part : parts) {
        if (!(part.weight > 0)) continue;
        if (part.markers > 0 && (!leader || part.weight > leader->weight)) leader = &part;
        sweep.from = part_seconds(part, before);
        sweep.to = part_seconds(part, after);
        sweep.weight = voice_weight * part.weight;
        sweep.parts = part.markers > 0 ? &parts : nullptr;
        sweep.part = &part;
        const layout::MotionRecord& found = *part.clip.found;
        gather_events(part.clip, found.events.count + found.markers.count - part.markers, before.wrap, sweep, step);
    }
    if (!leader) return;
    sweep.from = before.phase;
    sweep.to = after.phase;
    sweep.weight = voice_weight * leader->weight;
    sweep.parts = &parts;
    sweep.part = nullptr;
    gather_markers(leader->clip, leader->first_marker, sweep, step);
}

// One stretch, within which the fade does not end.
void advance_voices(Fader& fader, const Desk& desk, double seconds, double end_phase, Stride& stride) {
    const double progress = stride.step ? mean_progress(fader, seconds) : 0;
    rbk_motion motion{};
    for (uint32_t i = 0; i < fader.count; ++i) {
        Voice& after = fader.voices[i];
        if (!stride.step && after.state == RBK_NONE) {
            advance_clip_voice(after, seconds);
            continue;
        }
        const Voice before = after;
        const Parts parts(before, desk.controls);
        advance_voice(after, parts, seconds);
        if (i + 1 == fader.count && end_phase > before.phase) after.phase = end_phase;
        if (!stride.step) continue;
        const double weight = fader.weight(i, progress);
        for (const Part& part : parts) {
            if (part.clip.is_additive()) continue;
            const double from = part_seconds(part, before), to = part_seconds(part, after);
            add_motion(motion, root_motion(part.clip, from, to, before.wrap), weight * part.weight);
            if (part.travel)
                add_motion(motion, {{part.travel[0], 0, part.travel[1]}}, (to - from) * weight * part.weight);
            stride.covered_seconds += weight * part.weight * seconds;
        }
        if (!(stride.weight > 0)) continue;
        // A clamped voice that reaches its end does so before the stretch is over.
        double moving = seconds;
        if (before.wrap == RBK_WRAP_CLAMP && parts.speed != 0) {
            moving = lesser(seconds, before.state == RBK_NONE ? (after.seconds - before.seconds) / parts.speed
                                                              : seconds_until(before, parts, 1));
        }
        const Sweep sweep{0, 0, stride.seconds, moving, static_cast<float>(weight * stride.weight), desk.layer};
        gather_voice_events(before, after, parts, sweep, *stride.step);
    }
    if (stride.step) rbk_motion_append(&stride.motion, &motion);
    stride.seconds += seconds;
}

}  // namespace

double Fader::progress() const { return is_fading() ? eased(ease, faded_seconds / fade_seconds) : 1; }

void reset_fader(Fader& fader, const Voice& voice) {
    fader.voices[0] = voice;
    fader.count = 1;
    fader.ease = RBK_EASE_SMOOTH;
    fader.fade_seconds = fader.faded_seconds = fader.held_scale = 0;
    fader.held_weights[kOrdinarySum] = fader.held_weights[kAdditiveSum] = 0;
}

void fade_to(Fader& fader, const Desk& desk, const Voice& voice, double fade_seconds, rbk_ease ease) {
    if (!(fade_seconds > 0)) {
        reset_fader(fader, voice);
        return;
    }
    // The mix as it stands becomes what is faded from, so nothing changes at this instant.
    const double progress = fader.progress();
    for (uint32_t i = 0; i < fader.count; ++i) fader.shares[i] = fader.weight(i, progress);
    fader.held_scale *= 1 - progress;
    uint32_t lightest = 0;
    for (uint32_t i = 1; i < fader.count; ++i) {
        if (fader.shares[i] < fader.shares[lightest]) lightest = i;
    }
    if (fader.shares[lightest] <= 0) {
        remove_voice(fader, lightest);
    } else if (fader.count == kFaderVoices) {
        hold_voice(fader, desk, lightest);
        remove_voice(fader, lightest);
    }
    fader.voices[fader.count++] = voice;
    fader.ease = ease;
    fader.fade_seconds = fade_seconds;
    fader.faded_seconds = 0;
}

void advance_fader(Fader& fader, const Desk& desk, double seconds, double end_phase, Stride& stride) {
    const double slice = greater(kShortestFadeSliceSeconds, fader.fade_seconds / kMostFadeSlices);
    while (slice < seconds && fader.faded_seconds + slice < fader.fade_seconds) {
        advance_voices(fader, desk, slice, fader.current().phase, stride);
        fader.faded_seconds += slice;
        seconds -= slice;
    }
    const double fade_left = fader.fade_seconds - fader.faded_seconds;
    if (fader.is_fading() && fade_left <= seconds) {
        advance_voices(fader, desk, fade_left, fader.current().phase, stride);
        reset_fader(fader, Voice(fader.current()));
        seconds -= fade_left;
    }
    advance_voices(fader, desk, seconds, end_phase, stride);
    if (!fader.is_fading()) return;
    fader.faded_seconds += seconds;
    if (!fader.is_fading()) reset_fader(fader, Voice(fader.current()));
}

uint32_t list_playing(const Fader& fader, Controls controls, uint32_t layer, uint32_t total, rbk_playing* playing,
                      uint32_t capacity) {
    for (uint32_t i = fader.count; i-- > 0;) {
        const Voice& voice = fader.voices[i];
        const Parts parts(voice, controls);
        for (const Part& part : parts) {
            if (!(part.weight > 0) || total++ >= capacity) continue;
            const double seconds = part_seconds(part, voice);
            const bool at_end = parts.speed < 0 ? seconds <= 0 : seconds >= part.clip.length;
            playing[total - 1] = {rbk_wrap_value(seconds, rbk_clip_duration(&part.clip.clip), voice.wrap),
                                  part.clip.number, static_cast<float>(fader.weight(i, fader.progress()) * part.weight),
                                  voice.wrap == RBK_WRAP_CLAMP && at_end, layer};
        }
    }
    return total;
}

}  // namespace rbk::detail
