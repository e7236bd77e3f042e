// Runs the state machines of a tree.
#include "../scalar_math.h"
#include "events.h"
#include "fader_pose.h"

using namespace rbk;
using namespace rbk::detail;

// A fader for each layer follows it in memory, then a handle for each clip of a library, then the scratch buffers, and
// then each fader's held ones.
struct alignas(RBK_ALIGNMENT) rbk_player {
    rbk_private tree;
    float parameters[layout::kMaxParameters];
};

namespace {

// Of one layer in one step. It bounds the work where states hand over to one another in a ring.
constexpr uint32_t kMaxTransitionsInStep = 1024;
// A transition that falls due this soon after a step ends is taken at its end. Otherwise rounding would decide whether
// the old state passes an event at that very moment.
constexpr double kDueSlackSeconds = 1e-9;

uint32_t layer_count(const rbk_private& tree) { return tree_header(tree).layers.count; }

const layout::LayerRecord& layer_record(const rbk_private& tree, uint32_t layer) {
    return record<layout::LayerRecord>(tree.chunk, tree_header(tree).layers, layer);
}

Fader* faders_of(rbk_player& player) { return reinterpret_cast<Fader*>(&player + 1); }
const Fader* faders_of(const rbk_player& player) { return reinterpret_cast<const Fader*>(&player + 1); }

rbk_clip* library_clips_of(rbk_player& player) {
    return reinterpret_cast<rbk_clip*>(faders_of(player) + layer_count(player.tree));
}

Controls controls_of(const rbk_player& player) {
    return {player.parameters, reinterpret_cast<const rbk_clip*>(faders_of(player) + layer_count(player.tree))};
}

// `clips` may be null, to learn only whether they are all there.
rbk_status find_library_clips(const rbk_private& tree, const rbk_binding* const* bindings, uint32_t count,
                              rbk_clip* clips) {
    const layout::ArrayRef names = library_clip_names(tree);
    for (uint32_t i = 0; i < names.count; ++i) {
        const char* name = name_text(tree, record<uint32_t>(tree.chunk, names, i));
        rbk_clip clip;
        rbk_status status = RBK_ERROR_NOT_FOUND;
        for (uint32_t next = 0; next < count && status == RBK_ERROR_NOT_FOUND; ++next)
            status = rbk_binding_clip(bindings[next], rbk_find(&bindings[next]->library, RBK_CLIP, name), &clip);
        if (status != RBK_OK) return status;
        if (!same_skeleton(tree, clip.private_)) return RBK_ERROR_SKELETON;
        if (clips) clips[i] = clip;
    }
    return RBK_OK;
}

Desk layer_desk(rbk_player& player, uint32_t layer) {
    auto* scratch = reinterpret_cast<uint8_t*>(library_clips_of(player) + library_clip_names(player.tree).count);
    const size_t held = (kScratchBuffers + layer * kSumKinds) * pose_buffer_bytes(player.tree);
    return {player.tree, controls_of(player), scratch, scratch + held, layer};
}

float layer_weight(const rbk_player& player, uint32_t layer) {
    return clamp(control_value(layer_record(player.tree, layer).weight, player.parameters), 0.0f, 1.0f);
}

double phase_of_a_lap(const layout::StateRecord& state) { return greater(state.markers, 1u); }

Voice state_voice(const rbk_private& tree, uint32_t state) {
    const layout::StateRecord& found = state_record(tree, state);
    return {tree, state, found.wrap, 1, 0, found.start_phase, found.start_phase};
}

// At the same marker if both have markers, or else at the same part of a lap.
Voice in_step_with(const Voice& old, Voice voice) {
    const layout::StateRecord &from = state_record(old.source, old.state), &to = state_record(old.source, voice.state);
    const double lap = rbk_wrap_value((old.phase - from.start_phase) / phase_of_a_lap(from), 1, from.wrap);
    voice.phase = from.markers > 0 && to.markers > 0 ? old.phase : to.start_phase + lap * phase_of_a_lap(to);
    if (to.wrap != RBK_WRAP_CLAMP) voice.first_phase = voice.phase;
    return voice;
}

const layout::ConditionRecord& condition_of(const rbk_player& player, layout::Run conditions, uint32_t i) {
    return record<layout::ConditionRecord>(player.tree.chunk, tree_header(player.tree).conditions,
                                           conditions.first + i);
}

bool condition_holds(const layout::ConditionRecord& condition, float value) {
    switch (condition.comparison) {
        case layout::kEqual: return value == condition.value;
        case layout::kNotEqual: return value != condition.value;
        case layout::kLess: return value < condition.value;
        case layout::kLessOrEqual: return value <= condition.value;
        case layout::kGreater: return value > condition.value;
        default: return value >= condition.value;
    }
}

bool transition_applies(const rbk_player& player, const layout::TransitionRecord& transition, uint32_t state) {
    if (transition.from == RBK_NONE ? transition.to == state : transition.from != state) return false;
    for (uint32_t i = 0; i < transition.conditions.count; ++i) {
        const layout::ConditionRecord& condition = condition_of(player, transition.conditions, i);
        if (!condition_holds(condition, player.parameters[condition.parameter])) return false;
    }
    return true;
}

struct DueTransition {
    const layout::TransitionRecord* transition = nullptr;
    double wait = 0, phase = 0;
};

// The first to fall due within `seconds`; of several at one time, the first in the file.
DueTransition next_transition(const rbk_player& player, uint32_t layer, double seconds, bool allow_at_once) {
    const layout::Run transitions = layer_record(player.tree, layer).transitions;
    const Voice& voice = faders_of(player)[layer].current();
    DueTransition due;
    for (uint32_t i = 0; i < transitions.count; ++i) {
        const auto& transition = record<layout::TransitionRecord>(
            player.tree.chunk, tree_header(player.tree).transitions, transitions.first + i);
        if (!transition_applies(player, transition, voice.state)) continue;
        const double phase =
            voice.first_phase + transition.after_laps * phase_of_a_lap(state_record(player.tree, voice.state));
        const bool at_once = !(phase > voice.phase);
        if (at_once && !allow_at_once) continue;
        const double wait = at_once ? 0 : seconds_until(voice, Parts(voice, controls_of(player)), phase);
        if (due.transition ? wait < due.wait : wait <= seconds + kDueSlackSeconds) due = {&transition, wait, phase};
    }
    due.wait = lesser(due.wait, seconds);
    return due;
}

void take_transition(rbk_player& player, uint32_t layer, const layout::TransitionRecord& transition) {
    Fader& fader = faders_of(player)[layer];
    const Voice voice = state_voice(player.tree, transition.to);
    fade_to(fader, layer_desk(player, layer), transition.sync ? in_step_with(fader.current(), voice) : voice,
            clamp(transition.fade_seconds, 0.0, kMaxSeconds), transition.ease);
    for (uint32_t i = 0; i < transition.conditions.count; ++i) {
        const uint32_t parameter = condition_of(player, transition.conditions, i).parameter;
        if (record<layout::ParameterRecord>(player.tree.chunk, tree_header(player.tree).parameters, parameter)
                .trigger) {
            player.parameters[parameter] = 0;
        }
    }
}

// The step is cut where a transition falls due, so the result does not depend on its length. A transition that needs no
// waiting is taken only at the start or after one that did, or two states whose conditions both hold would swap for
// ever.
void advance_layer(rbk_player& player, uint32_t layer, double seconds, Stride& stride) {
    Fader& fader = faders_of(player)[layer];
    const Desk desk = layer_desk(player, layer);
    bool allow_at_once = true;
    for (uint32_t taken = 0; taken < kMaxTransitionsInStep; ++taken) {
        const DueTransition due = next_transition(player, layer, seconds, allow_at_once);
        if (!due.transition) break;
        advance_fader(fader, desk, due.wait, due.phase, stride);
        take_transition(player, layer, *due.transition);
        seconds -= due.wait;
        allow_at_once = due.wait > 0;
    }
    advance_fader(fader, desk, seconds, fader.current().phase, stride);
}

}  // namespace

size_t rbk_player_size(const rbk_tree* tree) {
    const size_t layers = layer_count(tree->private_);
    return sizeof(rbk_player) + layers * sizeof(Fader) + library_clip_names(tree->private_).count * sizeof(rbk_clip) +
           (kScratchBuffers + layers * kSumKinds) * pose_buffer_bytes(tree->private_);
}

rbk_status rbk_player_create(const rbk_tree* tree, void* memory, size_t size, rbk_player** player) {
    return rbk_player_create_bound(tree, nullptr, 0, memory, size, player);
}

rbk_status rbk_player_create_bound(const rbk_tree* tree, const rbk_binding* const* bindings, uint32_t count,
                                   void* memory, size_t size, rbk_player** player) {
    if (const rbk_status status = check_memory(memory, size, rbk_player_size(tree))) return status;
    if (const rbk_status status = find_library_clips(tree->private_, bindings, count, nullptr)) return status;
    rbk_player& made = *(*player = static_cast<rbk_player*>(memory));
    made.tree = tree->private_;
    find_library_clips(made.tree, bindings, count, library_clips_of(made));
    const layout::ArrayRef parameters = tree_header(made.tree).parameters;
    for (uint32_t i = 0; i < parameters.count; ++i) {
        made.parameters[i] = record<layout::ParameterRecord>(made.tree.chunk, parameters, i).initial;
    }
    for (uint32_t layer = 0; layer < layer_count(made.tree); ++layer) {
        reset_fader(faders_of(made)[layer], state_voice(made.tree, layer_record(made.tree, layer).states.first));
    }
    return RBK_OK;
}

rbk_status rbk_player_set_parameter(rbk_player* player, uint32_t parameter, float value) {
    if (parameter >= tree_header(player->tree).parameters.count) return RBK_ERROR_NOT_FOUND;
    if (!is_finite(value)) return RBK_ERROR_ARGUMENT;
    player->parameters[parameter] = value;
    return RBK_OK;
}

float rbk_player_parameter(const rbk_player* player, uint32_t parameter) {
    return parameter < tree_header(player->tree).parameters.count ? player->parameters[parameter] : 0;
}

rbk_status rbk_player_enter(rbk_player* player, uint32_t state, double fade_seconds, rbk_ease ease) {
    if (!is_fade(fade_seconds, ease)) return RBK_ERROR_ARGUMENT;
    for (uint32_t layer = 0; layer < layer_count(player->tree); ++layer) {
        const layout::Run states = layer_record(player->tree, layer).states;
        if (state >= states.first + states.count) continue;
        fade_to(faders_of(*player)[layer], layer_desk(*player, layer), state_voice(player->tree, state), fade_seconds,
                ease);
        return RBK_OK;
    }
    return RBK_ERROR_NOT_FOUND;
}

uint32_t rbk_player_state(const rbk_player* player, uint32_t layer) {
    return layer < layer_count(player->tree) ? faders_of(*player)[layer].current().state : RBK_NONE;
}

rbk_status rbk_player_advance(rbk_player* player, double seconds, rbk_step* step) {
    if (!(seconds >= 0 && seconds <= kMaxSeconds) || !begin_step(step)) return RBK_ERROR_ARGUMENT;
    for (uint32_t layer = 0; layer < layer_count(player->tree); ++layer) {
        Stride stride{step, layer_weight(*player, layer)};
        advance_layer(*player, layer, seconds, stride);
        // A layer with a mask moves part of the body, and leaves the travel to those beneath.
        if (!step || seconds == 0 || layer_record(player->tree, layer).mask != RBK_NONE) continue;
        const rbk_motion beneath = step->motion;
        step->motion = {};
        add_motion(step->motion, beneath, 1 - stride.weight * stride.covered_seconds / seconds);
        add_motion(step->motion, stride.motion, stride.weight);
    }
    return RBK_OK;
}

rbk_status rbk_player_sample(rbk_player* player, const rbk_pose_buffers* pose) {
    if (const rbk_status status = check_buffers(player->tree, *pose)) return status;
    if (layer_count(player->tree) == 0) write_rest(player->tree, *pose);
    for (uint32_t layer = 0; layer < layer_count(player->tree); ++layer) {
        const float* mask = mask_beside(player->tree, layer_record(player->tree, layer).mask);
        lay_fader(faders_of(*player)[layer], layer_desk(*player, layer),
                  {layer_weight(*player, layer), mask, layer == 0}, *pose);
    }
    return RBK_OK;
}

uint32_t rbk_player_playing(const rbk_player* player, rbk_playing* playing, uint32_t capacity) {
    uint32_t total = 0;
    for (uint32_t layer = 0; layer < layer_count(player->tree); ++layer) {
        total = list_playing(faders_of(*player)[layer], controls_of(*player), layer, total, playing, capacity);
    }
    return total;
}
