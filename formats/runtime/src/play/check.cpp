#include "../file.h"
#include "layout.h"

namespace rbk::detail {
namespace {

// Runs must follow one another through their array, so that checking them all takes one pass over it.
bool takes_next(layout::Run run, layout::ArrayRef array, uint32_t& next) {
    if (run.first != next || run.count > array.count - next) return false;
    next += run.count;
    return true;
}

bool is_clip_index(const rbk_private& file, uint32_t clip) { return clip < chunk_count(file, RBK_CLIP); }

bool check_motion(const rbk_private& file, Chunk chunk) {
    const auto* header = chunk.header<layout::MotionHeader>();
    if (!header || chunk.index != 0 || !chunk.holds<layout::MotionRecord>(header->clips) ||
        !chunk.holds<layout::RootKey>(header->keys) || !chunk.holds<layout::EventRecord>(header->events)) {
        return false;
    }
    uint32_t next_clip = 0, next_key = 0, next_event = 0;
    for (uint32_t i = 0; i < header->clips.count; ++i) {
        const auto& clip = record<layout::MotionRecord>(chunk.bytes, header->clips, i);
        const bool sound = clip.clip >= next_clip && is_clip_index(file, clip.clip) &&
                           (clip.root_joint == RBK_NONE || clip.root_joint < joint_count(file)) &&
                           (clip.base_clip == RBK_NONE || is_clip_index(file, clip.base_clip)) &&
                           takes_next(clip.keys, header->keys, next_key) &&
                           takes_next(clip.events, header->events, next_event) &&
                           takes_next(clip.markers, header->events, next_event);
        if (!sound) return false;
        next_clip = clip.clip + 1;
    }
    for (uint32_t i = 0; i < header->events.count; ++i) {
        if (!is_name(file, record<layout::EventRecord>(chunk.bytes, header->events, i).name)) return false;
    }
    return true;
}

bool check_mask(const rbk_private& file, Chunk chunk) {
    const auto* header = chunk.header<layout::MaskHeader>();
    return header && chunk.holds_packed<float>(header->weights) && header->weights.count == joint_count(file);
}

class TreeCheck {
public:
    TreeCheck(const rbk_private& file, const uint8_t* chunk, const layout::WideTreeHeader& header)
        : file_(file), chunk_(chunk), header_(header) {}

    bool passes() {
        for (uint32_t i = 0; i < header_.library_clips.count; ++i) {
            if (!is_name(file_, record<uint32_t>(chunk_, header_.library_clips, i))) return false;
        }
        for (uint32_t i = 0; i < header_.parameters.count; ++i) {
            if (!is_name(file_, record<layout::ParameterRecord>(chunk_, header_.parameters, i).name)) return false;
        }
        for (uint32_t i = 0; i < header_.conditions.count; ++i) {
            const auto& condition = record<layout::ConditionRecord>(chunk_, header_.conditions, i);
            if (!is_parameter(condition.parameter) || condition.comparison > layout::kGreaterOrEqual) return false;
        }
        for (uint32_t i = 0; i < header_.layers.count; ++i) {
            if (!check_layer(record<layout::LayerRecord>(chunk_, header_.layers, i))) return false;
        }
        return next_state_ == header_.states.count;
    }

private:
    bool is_parameter(uint32_t index) const { return index < header_.parameters.count; }
    bool is_control(layout::Control control) const {
        return control.parameter == RBK_NONE || is_parameter(control.parameter);
    }

    bool check_layer(const layout::LayerRecord& layer) {
        if (!is_name(file_, layer.name) || !is_control(layer.weight) || layer.states.count == 0 ||
            (layer.mask != RBK_NONE && layer.mask >= chunk_count(file_, RBK_MASK)) ||
            !takes_next(layer.states, header_.states, next_state_) ||
            !takes_next(layer.transitions, header_.transitions, next_transition_)) {
            return false;
        }
        for (uint32_t i = layer.states.first; i < next_state_; ++i) {
            if (!check_state(record<layout::StateRecord>(chunk_, header_.states, i))) return false;
        }
        const auto in_layer = [&](uint32_t state) { return state >= layer.states.first && state < next_state_; };
        for (uint32_t i = layer.transitions.first; i < next_transition_; ++i) {
            const auto& transition = record<layout::TransitionRecord>(chunk_, header_.transitions, i);
            if ((transition.from != RBK_NONE && !in_layer(transition.from)) || !in_layer(transition.to) ||
                transition.ease > RBK_EASE_OUT ||
                !takes_next(transition.conditions, header_.conditions, next_condition_)) {
                return false;
            }
        }
        return true;
    }

    bool check_state(const layout::StateRecord& state) {
        if (!is_name(file_, state.name) || state.wrap > RBK_WRAP_PING_PONG || !is_control(state.speed) ||
            state.nodes.count > layout::kMaxStateNodes || !takes_next(state.nodes, header_.nodes, next_node_)) {
            return false;
        }
        uint32_t clips = 0;
        for (uint32_t i = 0; i < state.nodes.count; ++i) {
            const auto& node = record<layout::NodeRecord>(chunk_, header_.nodes, state.nodes.first + i);
            const bool is_clip = node.kind <= layout::kNodeSyncedClip;
            if (!(is_clip ? node.clip < chunk_count(file_, RBK_CLIP) + header_.library_clips.count
                          : check_blend(node, i)))
                return false;
            clips += is_clip ? 1 : 0;
        }
        return clips <= layout::kMaxStateClips;
    }

    bool check_blend(const layout::NodeRecord& node, uint32_t place) {
        const uint32_t last_kind = header_.gaits.count > 0 ? layout::kNodeDirectional : layout::kNodeBlend2D;
        if (node.kind > last_kind || !is_parameter(node.parameters[0]) ||
            (node.kind >= layout::kNodeBlend2D && !is_parameter(node.parameters[1])) || node.inputs.count == 0 ||
            node.inputs.count > layout::kMaxBlendInputs || !takes_next(node.inputs, header_.inputs, next_input_)) {
            return false;
        }
        for (uint32_t i = node.inputs.first; i < next_input_; ++i) {
            if (record<layout::InputRecord>(chunk_, header_.inputs, i).node >= place) return false;
        }
        return true;
    }

    const rbk_private& file_;
    const uint8_t* chunk_;
    const layout::WideTreeHeader& header_;
    uint32_t next_state_ = 0, next_node_ = 0, next_input_ = 0, next_transition_ = 0, next_condition_ = 0;
};

bool check_tree(const rbk_private& file, Chunk chunk) {
    const auto* header = chunk.header<layout::TreeHeader>();
    if (!header) return false;
    layout::WideTreeHeader wide{*header};
    if (chunk.version >= 2) {
        if (!chunk.header<layout::WideTreeHeader>()) return false;
        wide = at<layout::WideTreeHeader>(chunk.bytes);
        if (!chunk.holds<uint32_t>(wide.library_clips) || !chunk.holds<layout::GaitRecord>(wide.gaits) ||
            wide.library_clips.count > layout::kMaxLibraryClips ||
            (wide.gaits.count != 0 && wide.gaits.count != wide.inputs.count)) {
            return false;
        }
    }
    return chunk.holds<layout::ParameterRecord>(header->parameters) &&
           chunk.holds<layout::LayerRecord>(header->layers) && chunk.holds<layout::StateRecord>(header->states) &&
           chunk.holds<layout::NodeRecord>(header->nodes) && chunk.holds<layout::InputRecord>(header->inputs) &&
           chunk.holds<layout::TransitionRecord>(header->transitions) &&
           chunk.holds<layout::ConditionRecord>(header->conditions) &&
           header->parameters.count <= layout::kMaxParameters && header->layers.count <= layout::kMaxTreeLayers &&
           TreeCheck(file, chunk.bytes, wide).passes();
}

}  // namespace

const ChunkKind kPlayKinds[] = {
    {layout::kMotionTag, 1, check_motion}, {RBK_MASK, 1, check_mask}, {RBK_TREE, 2, check_tree}, {}};

}  // namespace rbk::detail
