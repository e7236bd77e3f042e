// Plays clips that were baked into files of their own, one after another, loading each while the one before it plays.
//
//     rigbake bake samples/character.glb --no-clips -o body.rbk
//     rigbake bake samples/character.glb --no-meshes --only-clips walk -o walk.rbk
//     stream_clips body.rbk walk.rbk ...
#include <chrono>
#include <cstdio>

#include "clip_cache.h"

namespace {

constexpr size_t kCachedFiles = 3;
constexpr int kFramesPerClip = 30;
constexpr double kFrameSeconds = 1.0 / 60, kFadeSeconds = 0.2;

class Character {
public:
    explicit Character(const rbk_asset& asset) : memory_(rbk_mixer_size(&asset)), pose_(rbk_count(&asset, RBK_JOINT)) {
        rbk_mixer_create(&asset, memory_.data(), memory_.size(), &mixer_);
    }

    rbk_mixer& mixer() { return *mixer_; }

    void run_frame() {
        const rbk_pose_buffers buffers{pose_.data(), nullptr, static_cast<uint32_t>(pose_.size()), 0};
        rbk_mixer_advance(mixer_, kFrameSeconds, nullptr);
        rbk_mixer_sample(mixer_, &buffers);
        // A game would draw here, and wait for the display.
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }

private:
    std::vector<char> memory_;
    std::vector<rbk_transform> pose_;
    rbk_mixer* mixer_ = nullptr;
};

}  // namespace

int main(int argc, char** argv) {
    if (argc < 3) {
        std::fprintf(stderr, "usage: stream_clips CHARACTER.rbk CLIP.rbk...\n");
        return 2;
    }
    const std::vector<char> bytes = read_whole_file(argv[1]);
    rbk_asset asset;
    if (const rbk_status status = rbk_open(bytes.data(), bytes.size(), 0, &asset)) {
        std::fprintf(stderr, "stream_clips: %s: %s\n", argv[1], rbk_status_text(status));
        return 1;
    }
    Character character(asset);
    ClipCache cache(asset, character.mixer(), kCachedFiles);
    int played = 0;
    for (int i = 2; i < argc; ++i) {
        rbk_clip clip;
        rbk_status status = RBK_OK;
        while (cache.fetch(argv[i], clip, status) == ClipCache::Result::kLoading) character.run_frame();
        if (status == RBK_OK)
            status = rbk_mixer_play(&character.mixer(), &clip, RBK_WRAP_LOOP, kFadeSeconds, RBK_EASE_SMOOTH);
        std::printf("%s: %s\n", argv[i], status == RBK_OK ? "playing" : rbk_status_text(status));
        played += status == RBK_OK ? 1 : 0;
        if (i + 1 < argc) cache.fetch(argv[i + 1], clip, status);
        for (int frame = 0; frame < kFramesPerClip; ++frame) character.run_frame();
    }
    std::printf("played %d of %d clips with %zu loads\n", played, argc - 2, cache.loads());
    return played == argc - 2 ? 0 : 1;
}
