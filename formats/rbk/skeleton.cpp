#include "formats/rbk/skeleton.h"

#include "formats/rbk/container.h"
#include "formats/rbk/convert.h"

namespace rigbake {
namespace {

// 64-bit FNV-1a. The file format depends on it: files from different releases must agree on a skeleton's hash.
uint64_t skeleton_hash(const BakedSkeleton& skeleton) {
    uint64_t hash = 0xCBF29CE484222325;
    const auto add_byte = [&](uint8_t byte) { hash = (hash ^ byte) * 0x100000001B3; };
    const auto add = [&](const std::string& name, uint32_t joint) {
        for (const char letter : name) add_byte(static_cast<uint8_t>(letter));
        add_byte(0);
        add_byte(joint & 0xFF);
        add_byte(joint >> 8 & 0xFF);
    };
    for (const Node& joint : skeleton.joints) add(joint.name, joint.parent);
    add("", kNone);
    for (const Morph& morph : skeleton.morphs) add(morph.name, morph.node);
    return hash;
}

}  // namespace

void write_skeleton(const BakedSkeleton& skeleton, FileWriter& file) {
    namespace layout = rbk::layout;
    std::vector<layout::JointRecord> joints;
    std::vector<uint16_t> parents;
    std::vector<rbk_transform> rest;
    for (const Node& joint : skeleton.joints) {
        joints.push_back({file.name(joint.name), joint.source_index});
        parents.push_back(joint.parent == kNone ? layout::kNoParent : static_cast<uint16_t>(joint.parent));
        rest.push_back(to_runtime(joint.rest));
        // Exporters leave noise such as 1e-20 here, whose products are denormal and slow every pose.
        for (float& number : rest.back().rotation) number = std::abs(number) < 1e-9f ? 0 : number;
    }
    std::vector<layout::MorphRecord> morphs;
    std::vector<float> weights;
    for (const Morph& morph : skeleton.morphs) {
        morphs.push_back({file.name(morph.name), morph.node});
        weights.push_back(narrow(morph.rest_weight));
    }
    ChunkWriter<layout::SkeletonHeader> chunk;
    const layout::SkeletonHeader header{.joints = chunk.append(joints),
                                        .parents = chunk.append(parents),
                                        .rest_pose = chunk.append(rest),
                                        .morphs = chunk.append(morphs),
                                        .rest_weights = chunk.append(weights),
                                        .hash = skeleton_hash(skeleton)};
    file.add({.tag = layout::kSkeletonTag, .flags = layout::kEntryRequired}, chunk.finish(header));
}

}  // namespace rigbake
