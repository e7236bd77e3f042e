#include "file.h"

using namespace rbk;
using namespace rbk::detail;

bool rbk::detail::check_skeleton(const rbk_private& file, Chunk chunk) {
    const auto* header = chunk.header<layout::SkeletonHeader>();
    if (!header || !chunk.holds<layout::JointRecord>(header->joints) ||
        !chunk.holds_packed<uint16_t>(header->parents) || !chunk.holds_packed<rbk_transform>(header->rest_pose) ||
        !chunk.holds<layout::MorphRecord>(header->morphs) || !chunk.holds_packed<float>(header->rest_weights)) {
        return false;
    }
    const uint32_t joints = header->joints.count, morphs = header->morphs.count;
    if (joints > layout::kMaxJoints || header->parents.count != joints || header->rest_pose.count != joints ||
        morphs > layout::kMaxMorphs || header->rest_weights.count != morphs) {
        return false;
    }
    for (uint32_t joint = 0; joint < joints; ++joint) {
        const uint16_t parent = packed<uint16_t>(chunk.bytes, header->parents)[joint];
        if (parent != layout::kNoParent && parent >= joint) return false;
        if (!is_name(file, record<layout::JointRecord>(chunk.bytes, header->joints, joint).name)) return false;
    }
    for (uint32_t morph = 0; morph < morphs; ++morph) {
        const auto& found = record<layout::MorphRecord>(chunk.bytes, header->morphs, morph);
        if (!is_name(file, found.name) || found.joint >= joints) return false;
    }
    return true;
}

uint32_t rbk_joint_parent(const rbk_asset* asset, uint32_t joint) {
    const rbk_private& file = asset->private_;
    if (joint >= joint_count(file)) return RBK_NONE;
    const uint16_t parent = packed<uint16_t>(file.skeleton, skeleton(file).parents)[joint];
    return parent == layout::kNoParent ? RBK_NONE : parent;
}

uint32_t rbk_joint_source_node(const rbk_asset* asset, uint32_t joint) {
    const rbk_private& file = asset->private_;
    if (joint >= joint_count(file)) return RBK_NONE;
    return record<layout::JointRecord>(file.skeleton, skeleton(file).joints, joint).source_node;
}

uint32_t rbk_morph_joint(const rbk_asset* asset, uint32_t morph) {
    const rbk_private& file = asset->private_;
    if (morph >= morph_count(file)) return RBK_NONE;
    return record<layout::MorphRecord>(file.skeleton, skeleton(file).morphs, morph).joint;
}

const rbk_transform* rbk_rest_pose(const rbk_asset* asset) {
    return packed<rbk_transform>(asset->private_.skeleton, skeleton(asset->private_).rest_pose);
}

const float* rbk_rest_morphs(const rbk_asset* asset) {
    return packed<float>(asset->private_.skeleton, skeleton(asset->private_).rest_weights);
}

uint64_t rbk_skeleton_hash(const rbk_asset* asset) { return skeleton(asset->private_).hash; }
