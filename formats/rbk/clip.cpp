#include "formats/rbk/clip.h"

#include "formats/rbk/container.h"
#include "formats/runtime/src/clip/layout.h"

namespace rigbake {

void write_clips(const BakedClips& baked, FileWriter& file) {
    for (const BakedClip& clip : baked.clips) {
        file.add({.tag = rbk::layout::kClipTag, .name = clip.name, .alignment = 1}, clip.chunk);
    }
}

}  // namespace rigbake
