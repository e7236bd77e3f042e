#include "bake/motion/edits.h"

#include <fmt/format.h>

#include <algorithm>

#include "bake/motion/contacts.h"
#include "bake/motion/find_loop.h"
#include "bake/motion/lock_feet.h"
#include "bake/motion/loops.h"
#include "bake/motion/mirror.h"
#include "bake/motion/placing.h"
#include "bake/motion/retime.h"
#include "bake/motion/root_track.h"
#include "bake/rig/anatomy.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/play.h"
#include "formats/base/limits.h"
#include "formats/base/text.h"
#include "formats/scene/edit.h"

namespace rigbake {
namespace {

// A first key before this is an exporter's rounding of zero.
constexpr double kLateStartSeconds = 1e-4;
// A locked foot that still slides this share of its leg is worth a warning.
constexpr double kLockedSlideLegs = 0.05;

// One clip on its way through the edits.
struct ClipEdit {
    const Scene& rig;
    Clip& clip;
    MotionSettings& settings;
    Diagnostics& diagnostics;

    void note(const std::string& what) { diagnostics.note(codes::kClipEdited, clip_location(clip), "it " + what); }

    void for_each_event(const std::function<void(TypedEvent&)>& visit) {
        std::ranges::for_each(settings.events, visit);
        std::ranges::for_each(settings.markers, visit);
    }

    void cut_and_trim() {
        const auto counts_frames = [](const TypedEvent& event) { return !event.time.in_seconds; };
        const bool by_frames =
            std::ranges::any_of(settings.events, counts_frames) || std::ranges::any_of(settings.markers, counts_frames);
        const double rate = by_frames ? authored_rate(clip, diagnostics) : 1;
        if (settings.cut) {
            if (const auto span = span_of(clip, *settings.cut, "cut", diagnostics))
                clip = cut_clip(clip, span->start, span->end);
        }
        if (settings.trim_start) {
            trim_start(clip);
        } else if (const double start = first_key_seconds(clip); start > kLateStartSeconds) {
            diagnostics.note(codes::kStartsLate, clip_location(clip),
                             fmt::format("its first key is at {:.4g} s and is held until then, which hitches in a "
                                         "loop; --trim-start cuts the wait",
                                         start));
        }
        for_each_event([&](TypedEvent& event) {
            const double seconds = event.time.in_seconds ? event.time.value : event.time.value / rate;
            event.time = {time_in_clip(clip, seconds, event.ref.where, diagnostics), true};
        });
    }

    void keep_best_loop(const ClipRange& typed) {
        const std::optional<Span> range = span_of(clip, typed, "find_loop", diagnostics);
        if (!range) return;
        const bool is_long = range->end - range->start > kLongestLoopSearchSeconds;
        const auto loop = is_long ? std::nullopt : find_loop(rig, clip, *range, chosen_axes(settings).yaw);
        if (!loop) {
            diagnostics.error(is_long ? codes::kOverLimit : codes::kBadValue, {clip.file, "find_loop"},
                              fmt::format("the range covers {:.3f} s of clip '{}'; give one of 0.25 to {:g} s",
                                          range->end - range->start, clip.name, kLongestLoopSearchSeconds));
            return;
        }
        clip = cut_clip(clip, loop->start, loop->end);
        for_each_event([&](TypedEvent& event) { event.time.value -= loop->start; });
        const auto is_outside = [&](const TypedEvent& event) {
            return event.time.value < 0 || event.time.value > clip.duration;
        };
        const size_t lost = std::erase_if(settings.events, is_outside) + std::erase_if(settings.markers, is_outside);
        note(fmt::format("loops best from {:.4f}s to {:.4f}s, and was cut to that{}", loop->start, loop->end,
                         lost > 0 ? ", which leaves out " + counted(lost, "event") : ""));
    }

    void mirror() {
        if (!mirror_clip(rig, clip)) {
            diagnostics.warn(codes::kClipEdited, clip_location(clip),
                             "no joints pair as left and right, so each was only reflected in X; to swap sides, give "
                             "them names such as 'arm_l' and 'arm_r' with --joint-names");
        }
        for_each_event([](TypedEvent& event) { event.ref.name = mirrored_name(event.ref.name); });
    }

    void retime() {
        if (settings.reverse) {
            reverse_clip(clip);
            for_each_event([&](TypedEvent& event) { event.time.value = clip.duration - event.time.value; });
        }
        if (settings.speed == 1) return;
        change_speed(clip, settings.speed);
        for_each_event([&](TypedEvent& event) { event.time.value /= settings.speed; });
        if (clip.duration <= limits::kClipSeconds) return;
        diagnostics.error(codes::kOverLimit, clip_location(clip),
                          fmt::format("at speed {:g} it would last over 24 hours; cut it first", settings.speed));
    }

    void face_forward() {
        const double yaw = turn_to_face_forward(rig, clip);
        move_body(rig, clip, feet(rig), yaw, 0, diagnostics);
        note(fmt::format("was turned by {:.1f} degrees to face forward", degrees(yaw)));
    }

    void settle_feet() {
        const std::vector<uint32_t> joints = chosen_feet(rig, clip, settings.feet, diagnostics);
        if (joints.empty()) return;
        const Soles soles = find_soles(rig, joints);
        if (settings.on_ground) {
            const double floor = find_footing(rig, clip, soles).floor;
            move_body(rig, clip, joints, 0, -floor, diagnostics);
            note(fmt::format("was {} by {} on to the ground", floor < 0 ? "raised" : "lowered",
                             format_length(std::abs(floor))));
        }
        if (!settings.lock_feet || diagnostics.failed()) return;
        const auto [before, after] = lock_feet(rig, clip, soles);
        const bool holds = after <= kLockedSlideLegs * soles.leg_metres;
        diagnostics.add({holds ? Severity::kNote : Severity::kWarning, codes::kClipEdited, clip_location(clip),
                         fmt::format("'{}' had its feet locked: the worst contact slid {}, and now {}{}", clip.name,
                                     format_length(before), format_length(after),
                                     holds ? "" : "; the legs cannot take up more, so match the travel to the steps")});
    }

    void run() {
        const auto ok = [&] { return !diagnostics.failed(); };
        cut_and_trim();
        if (ok() && settings.find_loop) keep_best_loop(*settings.find_loop);
        clip.loops = settings.loop || settings.close_loop || settings.find_loop;
        if (ok() && settings.mirror) mirror();
        if (ok()) retime();
        if (ok() && settings.face_forward && !rig.nodes.empty()) face_forward();
        if (ok() && (settings.on_ground || settings.lock_feet)) settle_feet();
    }
};

}  // namespace

void edit_clips(Scene& rig, std::span<MotionSettings> motion, const Context& context, Diagnostics& diagnostics) {
    context.for_each(rig.clips.size(), diagnostics, [&](size_t index, Diagnostics& found) {
        ClipEdit{rig, rig.clips[index], motion[index], found}.run();
    });
}

void close_loops(Scene& rig, std::span<const MotionSettings> motion, const Context& context, Diagnostics& diagnostics) {
    context.for_each(rig.clips.size(), diagnostics, [&](size_t index, Diagnostics& found) {
        if (motion[index].close_loop) close_loop(rig, rig.clips[index], motion[index], found);
    });
}

}  // namespace rigbake
