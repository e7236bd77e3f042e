#include "events.h"

#include "../scalar_math.h"

namespace rbk::detail {
namespace {

rbk_event event_of(const ClipMotion& clip, uint32_t index, const Sweep& sweep) {
    const layout::EventRecord& found = clip.event(index);
    return {name_text(clip.clip.private_, found.name), found.seconds, 0,          clip.number,
            index >= clip.found->events.count,         sweep.weight,  sweep.layer};
}

void miss_events(rbk_step& step, double count) {
    step.events_missed = static_cast<uint32_t>(clamp(step.events_missed + count, 0.0, 4294967295.0));
}

// Returns false if the buffer is full of earlier events. Otherwise the latest may have been pushed out.
bool insert_event(rbk_step& step, rbk_event event, double clock, const Sweep& sweep) {
    const auto even = [&](double time) {
        return sweep.parts ? voice_seconds_at(*sweep.parts, sweep.part, time) : time;
    };
    const double start = even(sweep.from), part = clamp((even(clock) - start) / (even(sweep.to) - start), 0.0, 1.0);
    event.after = sweep.starts_after + part * sweep.seconds;
    uint32_t slot = step.event_count;
    if (slot < step.event_capacity) {
        ++step.event_count;
    } else if (slot > 0 && event.after < step.events[slot - 1].after) {
        miss_events(step, 1);
        --slot;
    } else {
        return false;
    }
    for (; slot > 0 && event.after < step.events[slot - 1].after; --slot) step.events[slot] = step.events[slot - 1];
    step.events[slot] = event;
    return true;
}

// An event that stands at `first` and at every `period` from it. Each end of the sweep is turned into a count of
// occurrences by the same arithmetic, so two sweeps that share an end can neither both have one nor both lack it.
void gather_repeats(const rbk_event& event, double first, double period, const Sweep& sweep, rbk_step& step) {
    const double stride = sweep.to < sweep.from ? -period : period;
    const auto next_from = [&](double clock) { return -whole_below((first - clock) / stride); };
    const double start = next_from(sweep.from), count = next_from(sweep.to) - start;
    uint32_t done = 0;
    while (done < count && done < step.event_capacity &&
           insert_event(step, event, first + (start + done) * stride, sweep)) {
        ++done;
    }
    if (done < count) miss_events(step, count - done);
}

void gather_once(const rbk_event& event, double length, const Sweep& sweep, rbk_step& step) {
    const double from = clamp(sweep.from, 0.0, length), to = clamp(sweep.to, 0.0, length), time = event.seconds;
    const bool passed =
        from < to ? time >= from && (time < to || to == length) : from > to && time <= from && (time > to || to == 0);
    if (passed && !insert_event(step, event, time, sweep)) miss_events(step, 1);
}

}  // namespace

bool begin_step(rbk_step* step) {
    if (!step) return true;
    if (step->size < sizeof(rbk_step) || (!step->events && step->event_capacity > 0)) return false;
    step->motion = {};
    step->event_count = step->events_missed = 0;
    return true;
}

void gather_events(const ClipMotion& clip, uint32_t count, rbk_wrap wrap, const Sweep& sweep, rbk_step& step) {
    for (uint32_t index = 0; index < count; ++index) {
        const rbk_event event = event_of(clip, index, sweep);
        if (wrap == RBK_WRAP_CLAMP || clip.is_still()) {
            gather_once(event, clip.length, sweep, step);
        } else if (wrap == RBK_WRAP_LOOP) {
            gather_repeats(event, event.seconds, clip.length, sweep, step);
        } else {
            gather_repeats(event, event.seconds, 2 * clip.length, sweep, step);
            const bool at_a_turn = event.seconds <= 0 || event.seconds >= clip.length;
            if (!at_a_turn) gather_repeats(event, -event.seconds, 2 * clip.length, sweep, step);
        }
    }
}

void gather_markers(const ClipMotion& clip, uint32_t first_marker, const Sweep& sweep, rbk_step& step) {
    const uint32_t count = clip.found->markers.count;
    for (uint32_t marker = 0; marker < count; ++marker) {
        gather_repeats(event_of(clip, clip.found->events.count + marker, sweep),
                       static_cast<double>(marker) - first_marker, count, sweep, step);
    }
}

}  // namespace rbk::detail

using namespace rbk::detail;

rbk_status rbk_clip_event(const rbk_clip* clip, uint32_t index, rbk_event* event) {
    const ClipMotion motion = clip_motion(*clip);
    if (index >= motion.found->events.count + motion.found->markers.count) return RBK_ERROR_NOT_FOUND;
    *event = event_of(motion, index, {.weight = 1});
    return RBK_OK;
}

rbk_status rbk_clip_step(const rbk_clip* clip, double from, double to, rbk_wrap wrap, rbk_step* step) {
    if (!is_finite(from) || !is_finite(to) || wrap > RBK_WRAP_PING_PONG || !begin_step(step)) return RBK_ERROR_ARGUMENT;
    const ClipMotion motion = clip_motion(*clip);
    step->motion = root_motion(motion, from, to, wrap);
    gather_events(motion, motion.found->events.count + motion.found->markers.count, wrap,
                  {from, to, 0, absolute(to - from), 1, 0}, *step);
    return RBK_OK;
}
