#include "voice.h"

#include "../scalar_math.h"
#include "blend_space.h"

namespace rbk::detail {
namespace {

// A time this near to the end of a lap is that end, which the phase can reach only up to rounding.
constexpr double kLapEndSeconds = 1e-12;
// Doublings that take a search for a phase past anything that double precision can count.
constexpr int kPhaseSearchSteps = 64;

void add_state_parts(const Voice& voice, const float* parameters, Parts& parts) {
    const layout::TreeHeader& header = tree_header(voice.source);
    const layout::StateRecord& state = state_record(voice.source, voice.state);
    const auto node_at = [&](uint32_t i) -> const layout::NodeRecord& {
        return record<layout::NodeRecord>(voice.source.chunk, header.nodes, state.nodes.first + i);
    };
    float weights[layout::kMaxStateNodes];
    for (uint32_t i = 0; i < state.nodes.count; ++i) weights[i] = i + 1 == state.nodes.count ? 1.0f : 0.0f;
    bool any_synced = false;
    for (uint32_t i = state.nodes.count; i-- > 0;) {
        const layout::NodeRecord& node = node_at(i);
        if (!(weights[i] > 0)) continue;
        any_synced = any_synced || node.kind == layout::kNodeSyncedClip;
        if (node.kind <= layout::kNodeSyncedClip) continue;
        float shares[layout::kMaxBlendInputs];
        blend_space_weights(voice.source, node, parameters, shares);
        for (uint32_t input = 0; input < node.inputs.count; ++input) {
            const auto& found =
                record<layout::InputRecord>(voice.source.chunk, header.inputs, node.inputs.first + input);
            weights[found.node] += weights[i] * shares[input];
        }
    }
    const rbk_asset asset = asset_of(voice.source);
    for (uint32_t i = 0; i < state.nodes.count; ++i) {
        const layout::NodeRecord& node = node_at(i);
        const bool synced = node.kind == layout::kNodeSyncedClip;
        // While no clip in step shows, one of them is kept at weight 0 to drive the phase.
        const bool wanted = node.kind <= layout::kNodeSyncedClip && (weights[i] > 0 || (synced && !any_synced));
        rbk_clip clip;
        if (!wanted || rbk_clip_get(&asset, node.clip, &clip) != RBK_OK) continue;
        any_synced = any_synced || synced;
        const ClipMotion motion = clip_motion(clip);
        const uint32_t markers = synced && state.markers > 0 ? motion.found->markers.count : 0;
        parts.items[parts.count++] = {motion, weights[i], node.speed, synced, markers, node.first_marker};
    }
}

double synced_seconds(const Part& part, double phase) {
    const double length = part.clip.length;
    if (part.markers == 0) return phase * length;
    const double place = phase + part.first_marker, passed = whole_below(place);
    const double lap = whole_below(passed / part.markers);
    const auto marker = static_cast<uint32_t>(clamp(passed - lap * part.markers, 0.0, part.markers - 1.0));
    const double start = part.clip.marker_seconds(marker);
    const double end =
        marker + 1 < part.markers ? part.clip.marker_seconds(marker + 1) : part.clip.marker_seconds(0) + length;
    const double within = start + (end - start) * (place - passed);
    return absolute(within - length) < kLapEndSeconds ? (lap + 1) * length : lap * length + within;
}

// The voice's own time at a phase: the weighted mean of what its clips in step would take to get there alone.
// It rises with the phase, in a straight line between whole numbers. Without such clips a lap takes a second.
double mean_seconds(const Parts& parts, double phase) {
    double sum = 0, total = 0;
    for (const Part& part : parts) {
        if (!part.synced) continue;
        const double weight = part.weight > 0 ? part.weight : 1;
        sum += weight * synced_seconds(part, phase) / part.speed;
        total += weight;
    }
    return total > 0 ? sum / total : phase;
}

double phase_after(const Parts& parts, double phase, double seconds) {
    const double target = mean_seconds(parts, phase) + seconds;
    double low = whole_below(phase), high = low + 1;
    for (int i = 0; i < kPhaseSearchSteps && mean_seconds(parts, high) < target; ++i) {
        const double stride = 2 * (high - low);
        low = high;
        high += stride;
    }
    for (int i = 0; i < kPhaseSearchSteps && high - low > 1; ++i) {
        const double middle = low + whole_below((high - low) / 2);
        (mean_seconds(parts, middle) < target ? low : high) = middle;
    }
    const double start = mean_seconds(parts, low);
    return greater(phase, low + clamp((target - start) / (mean_seconds(parts, high) - start), 0.0, 1.0));
}

}  // namespace

Parts::Parts(const Voice& voice, const float* parameters) : speed(voice.speed) {
    if (voice.state != RBK_NONE) {
        const float wanted = control_value(state_record(voice.source, voice.state).speed, parameters);
        speed = clamp<double>(wanted, 0, kMaxSeconds);
        add_state_parts(voice, parameters, *this);
    } else if (voice.source.file) {
        items[count++] = {clip_motion({voice.source}), 1, 1, false, 0, 0};
    }
}

double part_seconds(const Part& part, const Voice& voice) {
    return part.synced ? synced_seconds(part, voice.phase) : voice.seconds * part.speed;
}

double voice_seconds_at(const Parts& parts, const Part* part, double clock) {
    if (!part) return mean_seconds(parts, clock);
    const double lap = whole_below((clock - part->clip.marker_seconds(0)) / part->clip.length);
    const double first = lap * part->markers - part->first_marker;
    uint32_t low = 0, high = part->markers;
    while (high - low > 1) {
        const uint32_t middle = low + (high - low) / 2;
        (synced_seconds(*part, first + middle) <= clock ? low : high) = middle;
    }
    const double start = synced_seconds(*part, first + low), end = synced_seconds(*part, first + high);
    return mean_seconds(parts, first + low + clamp((clock - start) / (end - start), 0.0, 1.0));
}

Voice advanced(Voice voice, const Parts& parts, double seconds) {
    const double own_seconds = seconds * parts.speed;
    if (!voice.source.file || own_seconds == 0) return voice;
    const bool clamped = voice.wrap == RBK_WRAP_CLAMP;
    voice.seconds += own_seconds;
    if (voice.state == RBK_NONE) {
        if (clamped) voice.seconds = clamp(voice.seconds, 0.0, parts.items[0].clip.length);
    } else {
        voice.phase = phase_after(parts, voice.phase, own_seconds);
        if (clamped) voice.phase = lesser(voice.phase, 1.0);
    }
    return voice;
}

double seconds_until(const Voice& voice, const Parts& parts, double phase) {
    if (!(phase > voice.phase)) return 0;
    if (parts.speed <= 0) return 2 * kMaxSeconds;
    return greater(0.0, (mean_seconds(parts, phase) - mean_seconds(parts, voice.phase)) / parts.speed);
}

}  // namespace rbk::detail
