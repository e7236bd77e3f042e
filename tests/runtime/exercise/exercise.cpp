#include "tests/runtime/exercise/exercise.h"

#include <cstring>

namespace rigbake::test {

void touch(const void* bytes, size_t size) {
    for (size_t i = 0; i < size; ++i) static_cast<void>(static_cast<const volatile uint8_t*>(bytes)[i]);
}

void touch(const char* text) {
    if (text) touch(text, std::strlen(text) + 1);
}

void exercise(const rbk_asset& asset) {
    for (uint32_t index = 0; index <= rbk_chunk_count(&asset); ++index) {
        rbk_chunk chunk;
        if (rbk_chunk_get(&asset, index, &chunk) != RBK_OK) continue;
        touch(chunk.name);
        touch(rbk_name(&asset, chunk.tag, 0));
        if (chunk.byte_count > 0) touch(static_cast<const uint8_t*>(chunk.bytes) + chunk.byte_count - 1, 1);
    }
    rbk_skeleton_hash(&asset);
    const uint32_t joints = rbk_count(&asset, RBK_JOINT), morphs = rbk_count(&asset, RBK_MORPH);
    for (uint32_t joint = 0; joint <= joints; ++joint) {
        touch(rbk_name(&asset, RBK_JOINT, rbk_joint_parent(&asset, joint)));
        rbk_joint_source_node(&asset, joint);
    }
    for (uint32_t morph = 0; morph <= morphs; ++morph)
        touch(rbk_name(&asset, RBK_JOINT, rbk_morph_joint(&asset, morph)));
    rbk_find(&asset, RBK_JOINT, "absent");
    rbk_find(&asset, RBK_MORPH, "absent");
    touch(rbk_rest_pose(&asset), joints * sizeof(rbk_transform));
    touch(rbk_rest_morphs(&asset), morphs * sizeof(float));
    exercise_clips(asset);
    exercise_meshes(asset);
    exercise_paths(asset);
    exercise_play(asset);
    exercise_library(asset);
    exercise_ik(asset);
    exercise_physics(asset);
    exercise_crowd(asset);
}

}  // namespace rigbake::test
