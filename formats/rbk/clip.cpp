#include "formats/rbk/clip.h"

#include "formats/rbk/container.h"
#include "formats/runtime/src/clip/layout.h"

namespace rigbake {

void write_clips(const BakedClips& baked, FileWriter& file) {
    for (const BakedClip& clip : baked.clips) {
        constexpr size_t kFlags = offsetof(rbk::layout::ClipHeader, flags);
        const uint16_t version = clip.chunk.size() > kFlags && clip.chunk[kFlags] & rbk::layout::kClipKeyed ? 2 : 1;
        file.add({.tag = rbk::layout::kClipTag, .name = clip.name, .version = version, .alignment = 1}, clip.chunk);
    }
}

}  // namespace rigbake
