#include "../scalar_math.h"
#include "events.h"
#include "fader_pose.h"

using namespace rbk::detail;

// The scratch buffers follow it in memory, and then the held ones.
struct rbk_mixer {
    rbk_private character;
    uint64_t paused;
    Fader fader;
};

namespace {

// The cache lines of a mixer with two voices. In a crowd they are seldom in the cache, and would be missed one by one.
constexpr int kBusyLines = static_cast<int>((offsetof(rbk_mixer, fader.voices) + 2 * sizeof(Voice)) / 64 + 2);

Desk mixer_desk(rbk_mixer& mixer) {
    auto* scratch = reinterpret_cast<uint8_t*>(&mixer + 1);
    return {mixer.character, {}, scratch, scratch + kScratchBuffers * pose_buffer_bytes(mixer.character), 0};
}

}  // namespace

size_t rbk_mixer_size(const rbk_asset* character) {
    return sizeof(rbk_mixer) + (kScratchBuffers + kSumKinds) * pose_buffer_bytes(character->private_);
}

rbk_status rbk_mixer_create(const rbk_asset* character, void* memory, size_t size, rbk_mixer** mixer) {
    if (const rbk_status status = check_memory(memory, size, rbk_mixer_size(character))) return status;
    *mixer = static_cast<rbk_mixer*>(memory);
    (*mixer)->character = character->private_;
    (*mixer)->paused = 0;
    reset_fader((*mixer)->fader, kSilence);
    return RBK_OK;
}

rbk_status rbk_mixer_play(rbk_mixer* mixer, const rbk_clip* clip, rbk_wrap wrap, double fade_seconds, rbk_ease ease) {
    if (wrap > RBK_WRAP_PING_PONG || !is_fade(fade_seconds, ease)) return RBK_ERROR_ARGUMENT;
    if (!same_skeleton(mixer->character, clip->private_)) return RBK_ERROR_SKELETON;
    // A clip of one frame has no laps to count.
    if (rbk_clip_duration(clip) <= 0) wrap = RBK_WRAP_CLAMP;
    fade_to(mixer->fader, mixer_desk(*mixer), clip_voice(*clip, wrap), fade_seconds, ease);
    return RBK_OK;
}

rbk_status rbk_mixer_stop(rbk_mixer* mixer, double fade_seconds, rbk_ease ease) {
    if (!is_fade(fade_seconds, ease)) return RBK_ERROR_ARGUMENT;
    fade_to(mixer->fader, mixer_desk(*mixer), kSilence, fade_seconds, ease);
    return RBK_OK;
}

void rbk_mixer_pause(rbk_mixer* mixer, uint32_t paused) { mixer->paused = paused; }

rbk_status rbk_mixer_seek(rbk_mixer* mixer, double seconds) {
    Voice& voice = mixer->fader.current();
    if (!voice.source.file) return RBK_ERROR_NOT_FOUND;
    if (!(absolute(seconds) <= kMaxSeconds)) return RBK_ERROR_ARGUMENT;
    voice.seconds = voice.wrap == RBK_WRAP_CLAMP ? clamp(seconds, 0.0, clip_length(voice.source)) : seconds;
    return RBK_OK;
}

rbk_status rbk_mixer_set_speed(rbk_mixer* mixer, double speed) {
    Voice& voice = mixer->fader.current();
    if (!voice.source.file) return RBK_ERROR_NOT_FOUND;
    if (!(absolute(speed) <= kMaxSeconds)) return RBK_ERROR_ARGUMENT;
    voice.speed = speed;
    return RBK_OK;
}

rbk_status rbk_mixer_advance(rbk_mixer* mixer, double seconds, rbk_step* step) {
    prefetch<kBusyLines>(reinterpret_cast<const uint8_t*>(mixer));
    if (!(seconds >= 0 && seconds <= kMaxSeconds) || !begin_step(step)) return RBK_ERROR_ARGUMENT;
    if (mixer->paused) return RBK_OK;
    Stride stride{step, 1};
    advance_fader(mixer->fader, mixer_desk(*mixer), seconds, 0, stride);
    if (step) step->motion = stride.motion;
    return RBK_OK;
}

rbk_status rbk_mixer_sample(rbk_mixer* mixer, const rbk_pose_buffers* pose) {
    if (const rbk_status status = check_buffers(mixer->character, *pose)) return status;
    lay_fader(mixer->fader, mixer_desk(*mixer), {1, nullptr, true}, *pose);
    return RBK_OK;
}

rbk_status rbk_mixer_layer(rbk_mixer* mixer, float weight, const float* mask, const rbk_pose_buffers* pose) {
    if (const rbk_status status = check_buffers(mixer->character, *pose)) return status;
    lay_fader(mixer->fader, mixer_desk(*mixer), {weight, mask, false}, *pose);
    return RBK_OK;
}

uint32_t rbk_mixer_playing(const rbk_mixer* mixer, rbk_playing* playing, uint32_t capacity) {
    return list_playing(mixer->fader, {}, 0, 0, playing, capacity);
}

uint32_t rbk_mixer_uses(const rbk_mixer* mixer, const rbk_asset* asset) {
    const uint8_t* file = asset->private_.file;
    for (uint32_t i = 0; i < mixer->fader.count; ++i) {
        const rbk_private& clip = mixer->fader.voices[i].source;
        const rbk_binding* binding = binding_of(clip);
        if (clip.file == file || (binding && binding->character.private_.file == file)) return 1;
    }
    return mixer->character.file == file;
}
