#include "rbk/play.h"

#include <algorithm>
#include <vector>

#include "tests/runtime/exercise/exercise.h"

namespace rigbake::test {
namespace {

constexpr uint32_t kPlayedObjects = 6;
constexpr double kPlayedSteps[] = {0, 0.016, 0.7, 1e9};

// The buffers of one character, each exactly as large as the API asks.
struct PlayBuffers {
    explicit PlayBuffers(const rbk_asset& asset)
        : joints(rbk_count(&asset, RBK_JOINT)), other(joints), morphs(rbk_count(&asset, RBK_MORPH)) {}

    uint32_t count() const { return static_cast<uint32_t>(joints.size()); }
    rbk_pose_buffers pose() { return {joints.data(), morphs.data(), count(), static_cast<uint32_t>(morphs.size())}; }
    rbk_step step() { return {sizeof(rbk_step), static_cast<uint32_t>(events.size()), events.data()}; }

    std::vector<rbk_transform> joints, other;
    std::vector<float> morphs;
    std::vector<rbk_event> events = std::vector<rbk_event>(3);
    std::vector<rbk_playing> playing = std::vector<rbk_playing>(2);
};

void touch_events(const rbk_step& step) {
    for (uint32_t i = 0; i < step.event_count; ++i) touch(step.events[i].name);
}

void exercise_blends(const rbk_asset& asset, PlayBuffers& buffers) {
    const rbk_transform* rest = rbk_rest_pose(&asset);
    rbk_transform *pose = buffers.joints.data(), *other = buffers.other.data();
    for (uint32_t index = 0; index < kPlayedObjects; ++index) {
        const float* mask = rbk_mask_weights(&asset, index);
        rbk_blend(&asset, rest, other, 0.3f, mask, pose, buffers.count());
        rbk_blend_difference(&asset, rest, pose, other, buffers.count());
        rbk_blend_add(&asset, rest, other, -2, mask, pose, buffers.count());
    }
    const rbk_transform* poses[] = {pose, rest, other};
    const float weights[] = {1, 2, 3};
    rbk_blend_many(&asset, poses, weights, 3, pose, buffers.count());
}

void exercise_motion(const rbk_asset& asset, const rbk_clip& clip, PlayBuffers& buffers) {
    rbk_playback_info info{sizeof(info)};
    rbk_playback_describe(&clip, &info);
    touch(rbk_name(&asset, RBK_JOINT, info.root_joint));
    rbk_event event;
    if (rbk_clip_event(&clip, info.event_count - 1, &event) == RBK_OK) touch(event.name);
    rbk_clip_sample_base(&clip, buffers.joints.data(), buffers.count());
    for (const rbk_wrap wrap : {RBK_WRAP_CLAMP, RBK_WRAP_LOOP, RBK_WRAP_PING_PONG}) {
        rbk_step step = buffers.step();
        rbk_clip_step(&clip, 0.1, 1e300, wrap, &step);
        touch_events(step);
        rbk_motion motion{};
        rbk_clip_root_motion(&clip, 2.5, -0.3, wrap, &motion);
        rbk_motion_append(&motion, &step.motion);
        rbk_matrix matrix;
        rbk_motion_matrix(&motion, &matrix);
    }
}

void exercise_mixer(const rbk_asset& asset, PlayBuffers& buffers) {
    std::vector<uint8_t> memory(rbk_mixer_size(&asset));
    rbk_mixer* mixer = nullptr;
    if (rbk_mixer_create(&asset, memory.data(), memory.size(), &mixer) != RBK_OK) return;
    const rbk_pose_buffers pose = buffers.pose();
    // More fades than a mixer has voices, so that some are held.
    for (uint32_t round = 0; round < 10; ++round) {
        rbk_clip clip;
        if (rbk_clip_bind(&asset, &asset, round % std::max(1u, rbk_count(&asset, RBK_CLIP)), &clip) != RBK_OK) continue;
        if (round < kPlayedObjects) exercise_motion(asset, clip, buffers);
        rbk_mixer_play(mixer, &clip, round % 3, 1, round % 4);
        rbk_mixer_seek(mixer, 0.2);
        rbk_mixer_set_speed(mixer, round % 2 ? -1 : 2);
        rbk_mixer_advance(mixer, 0.1, nullptr);
    }
    rbk_mixer_sample(mixer, &pose);
    rbk_mixer_layer(mixer, 0.5f, rbk_mask_weights(&asset, 0), &pose);
    rbk_mixer_playing(mixer, buffers.playing.data(), 2);
    rbk_mixer_uses(mixer, &asset);
    rbk_mixer_pause(mixer, 0);
    rbk_mixer_stop(mixer, 2, RBK_EASE_OUT);
    for (const double seconds : kPlayedSteps) {
        rbk_step step = buffers.step();
        rbk_mixer_advance(mixer, seconds, &step);
        touch_events(step);
    }
}

void exercise_tree(const rbk_tree& tree, const rbk_binding* binding, PlayBuffers& buffers) {
    for (const rbk_kind kind : {RBK_PARAMETER, RBK_LAYER, RBK_STATE, RBK_CLIP}) {
        touch(rbk_tree_name(&tree, kind, rbk_tree_count(&tree, kind) - 1));
        rbk_tree_find(&tree, kind, "absent");
    }
    std::vector<uint8_t> memory(rbk_player_size(&tree));
    rbk_player* player = nullptr;
    if (binding ? rbk_player_create_bound(&tree, &binding, 1, memory.data(), memory.size(), &player)
                : rbk_player_create(&tree, memory.data(), memory.size(), &player))
        return;
    const rbk_pose_buffers pose = buffers.pose();
    uint32_t round = 0;
    for (const double seconds : kPlayedSteps) {
        for (uint32_t parameter = 0; parameter < kPlayedObjects; ++parameter) {
            rbk_parameter_info info{sizeof(info)};
            rbk_parameter_describe(&tree, parameter, &info);
            rbk_player_set_parameter(player, parameter, rbk_player_parameter(player, parameter) + 0.4f);
        }
        rbk_player_enter(player, round++, 0.5, RBK_EASE_LINEAR);
        rbk_step step = buffers.step();
        rbk_player_advance(player, seconds, &step);
        touch_events(step);
        rbk_player_sample(player, &pose);
        rbk_player_playing(player, buffers.playing.data(), 2);
        touch(rbk_tree_name(&tree, RBK_STATE, rbk_player_state(player, 1)));
    }
}

}  // namespace

void exercise_play(const rbk_asset& asset) {
    PlayBuffers buffers(asset);
    exercise_blends(asset, buffers);
    exercise_mixer(asset, buffers);
    for (uint32_t index = 0; index < kPlayedObjects; ++index) {
        if (rbk_tree tree; rbk_tree_get(&asset, index, &tree) == RBK_OK) exercise_tree(tree, nullptr, buffers);
    }
}

void exercise_bound_play(const rbk_asset& character, const rbk_binding* binding) {
    PlayBuffers buffers(character);
    std::vector<uint8_t> memory(rbk_mixer_size(&character));
    rbk_mixer* mixer = nullptr;
    if (rbk_mixer_create(&character, memory.data(), memory.size(), &mixer) != RBK_OK) return;
    for (uint32_t index = 0; index < kPlayedObjects; ++index) {
        if (rbk_tree tree; rbk_binding_tree(binding, index, &tree) == RBK_OK) exercise_tree(tree, binding, buffers);
        rbk_clip clip;
        if (rbk_binding_clip(binding, index, &clip) != RBK_OK) continue;
        rbk_clip_info info{sizeof(info)};
        rbk_clip_describe(&clip, &info);
        rbk_clip_sample_joint(&clip, 0.3, info.worst_joint, buffers.joints.data());
        rbk_clip_sample_base(&clip, buffers.joints.data(), buffers.count());
        rbk_mixer_play(mixer, &clip, RBK_WRAP_LOOP, 1, RBK_EASE_IN);
        rbk_mixer_advance(mixer, 0.2, nullptr);
    }
    const rbk_pose_buffers pose = buffers.pose();
    rbk_mixer_layer(mixer, 0.5f, rbk_binding_mask(binding, 0), &pose);
    rbk_mixer_uses(mixer, &character);
}

}  // namespace rigbake::test
