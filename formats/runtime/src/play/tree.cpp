// The named parts of a tree.
#include "voice.h"

using namespace rbk;
using namespace rbk::detail;

rbk_status rbk_tree_get(const rbk_asset* asset, uint32_t index, rbk_tree* tree) {
    if (const rbk_status status = make_handle(asset->private_, RBK_TREE, index, tree->private_)) return status;
    tree->private_.words[0] = find_chunk(asset->private_, RBK_TREE, index).version;
    return RBK_OK;
}

uint32_t rbk_tree_count(const rbk_tree* tree, rbk_kind kind) {
    const layout::TreeHeader& header = tree_header(tree->private_);
    switch (kind) {
        case RBK_PARAMETER: return header.parameters.count;
        case RBK_LAYER: return header.layers.count;
        case RBK_STATE: return header.states.count;
        case RBK_CLIP: return chunk_count(tree->private_, RBK_CLIP) + library_clip_names(tree->private_).count;
        default: return 0;
    }
}

const char* rbk_tree_name(const rbk_tree* tree, rbk_kind kind, uint32_t index) {
    if (index >= rbk_tree_count(tree, kind)) return nullptr;
    const rbk_private& handle = tree->private_;
    const layout::TreeHeader& header = tree_header(handle);
    if (kind == RBK_CLIP) {
        const rbk_asset asset = asset_of(handle);
        const uint32_t own = chunk_count(handle, RBK_CLIP);
        if (index < own) return rbk_name(&asset, RBK_CLIP, index);
        return name_text(handle, record<uint32_t>(handle.chunk, library_clip_names(handle), index - own));
    }
    if (kind == RBK_STATE) return name_text(handle, state_record(handle, index).name);
    if (kind == RBK_LAYER)
        return name_text(handle, record<layout::LayerRecord>(handle.chunk, header.layers, index).name);
    return name_text(handle, record<layout::ParameterRecord>(handle.chunk, header.parameters, index).name);
}

uint32_t rbk_tree_find(const rbk_tree* tree, rbk_kind kind, const char* name) {
    for (uint32_t index = 0; const char* candidate = rbk_tree_name(tree, kind, index); ++index) {
        if (same_text(candidate, name)) return index;
    }
    return RBK_NONE;
}

rbk_status rbk_parameter_describe(const rbk_tree* tree, uint32_t parameter, rbk_parameter_info* info) {
    const layout::ArrayRef parameters = tree_header(tree->private_).parameters;
    if (parameter >= parameters.count) return RBK_ERROR_NOT_FOUND;
    const auto& found = record<layout::ParameterRecord>(tree->private_.chunk, parameters, parameter);
    return copy_sized<rbk_parameter_info>({0, found.trigger != 0, found.initial, found.low, found.high}, info);
}
