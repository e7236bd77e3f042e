#include "voice.h"

#include "../scalar_math.h"
#include "blend_space.h"
#include "directional.h"

namespace rbk::detail {
namespace {

// A time this near to the end of a lap is that end, which the phase can reach only up to rounding.
constexpr double kLapEndSeconds = 1e-12;
// Doublings that take a search for a phase past anything that double precision can count.
constexpr int kPhaseSearchSteps = 64;

// What the blends above a node hand down to it.
struct NodeShare {
    float weight;
    float pace;
    const float* travel;
};

void share_out(const rbk_private& tree, const layout::NodeRecord& blend, float weight, const float* parameters,
               NodeShare* nodes) {
    float shares[layout::kMaxBlendInputs], pace = 1;
    const bool directional = blend.kind == layout::kNodeDirectional;
    if (directional) {
        pace =
            directional_weights(tree, blend, parameters[blend.parameters[0]], parameters[blend.parameters[1]], shares);
    } else {
        blend_space_weights(tree, blend, parameters, shares);
    }
    for (uint32_t i = 0; i < blend.inputs.count; ++i) {
        const uint32_t input = blend.inputs.first + i;
        NodeShare& node = nodes[record<layout::InputRecord>(tree.chunk, tree_header(tree).inputs, input).node];
        node.weight += weight * shares[i];
        if (!directional || gait_record(tree, input).spoke == RBK_NONE) continue;
        node.pace = pace;
        node.travel = gait_record(tree, input).travel;
    }
}

bool find_node_clip(const rbk_private& tree, uint32_t index, Controls controls, rbk_clip& clip) {
    if (library_clip_names(tree).count == 0 || index < chunk_count(tree, RBK_CLIP))
        return clip_beside(tree, index, clip) == RBK_OK;
    clip = controls.library_clips[index - chunk_count(tree, RBK_CLIP)];
    return true;
}

RBK_NOINLINE void add_state_parts(const Voice& voice, Controls controls, Parts& parts) {
    const layout::TreeHeader& header = tree_header(voice.source);
    const layout::StateRecord& state = state_record(voice.source, voice.state);
    const auto node_at = [&](uint32_t i) -> const layout::NodeRecord& {
        return record<layout::NodeRecord>(voice.source.chunk, header.nodes, state.nodes.first + i);
    };
    NodeShare shares[layout::kMaxStateNodes];
    for (uint32_t i = 0; i < state.nodes.count; ++i) shares[i] = {i + 1 == state.nodes.count ? 1.0f : 0.0f, 1, nullptr};
    bool any_synced = false;
    for (uint32_t i = state.nodes.count; i-- > 0;) {
        const layout::NodeRecord& node = node_at(i);
        if (!(shares[i].weight > 0)) continue;
        any_synced = any_synced || node.kind == layout::kNodeSyncedClip;
        if (node.kind > layout::kNodeSyncedClip)
            share_out(voice.source, node, shares[i].weight, controls.parameters, shares);
    }
    for (uint32_t i = 0; i < state.nodes.count; ++i) {
        const layout::NodeRecord& node = node_at(i);
        const NodeShare& share = shares[i];
        const bool synced = node.kind == layout::kNodeSyncedClip;
        // While no clip in step shows, one of them is kept at weight 0 to drive the phase.
        const bool wanted = node.kind <= layout::kNodeSyncedClip && (share.weight > 0 || (synced && !any_synced));
        rbk_clip clip;
        if (!wanted || !find_node_clip(voice.source, node.clip, controls, clip)) continue;
        any_synced = any_synced || synced;
        ClipMotion motion = clip_motion(clip);
        motion.number = node.clip;
        const uint32_t markers = synced && state.markers > 0 ? motion.found->markers.count : 0;
        parts.items[parts.count++] = {
            motion, share.weight, node.speed * share.pace, synced, markers, node.first_marker, share.travel};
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

Parts::Parts(const Voice& voice, Controls controls) : speed(voice.speed) {
    if (voice.state != RBK_NONE) {
        const float wanted = control_value(state_record(voice.source, voice.state).speed, controls.parameters);
        speed = clamp<double>(wanted, 0, kMaxSeconds);
        add_state_parts(voice, controls, *this);
    } else if (voice.source.file) {
        items[count++] = {clip_motion({voice.source}, voice.motion), 1, 1, false, 0, 0, nullptr};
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

void advance_voice(Voice& voice, const Parts& parts, double seconds) {
    if (voice.state == RBK_NONE) return advance_clip_voice(voice, seconds);
    const double own_seconds = seconds * parts.speed;
    if (own_seconds == 0) return;
    voice.seconds += own_seconds;
    voice.phase = phase_after(parts, voice.phase, own_seconds);
    if (voice.wrap == RBK_WRAP_CLAMP) voice.phase = lesser(voice.phase, 1.0);
}

double seconds_until(const Voice& voice, const Parts& parts, double phase) {
    if (!(phase > voice.phase)) return 0;
    if (parts.speed <= 0) return 2 * kMaxSeconds;
    return greater(0.0, (mean_seconds(parts, phase) - mean_seconds(parts, voice.phase)) / parts.speed);
}

}  // namespace rbk::detail
