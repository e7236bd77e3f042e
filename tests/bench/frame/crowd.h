// A game's frame: each character plays two clips forwards at 60 Hz, blends them, and gets the palettes of its meshes.
// It needs only the runtime, so that the same code is timed natively and in WebAssembly.
#pragma once

#include <stddef.h>
#include <stdint.h>

namespace rigbake::test {

inline constexpr uint32_t kFrameCharacters = 1000;

/// The calls that make a frame. A file without meshes stops at model space.
enum FrameWay : uint32_t {
    kMixersInBatches,  ///< A mixer in a fade, and rbk_batch_palettes.
    kClipsInBatches,   ///< rbk_clip_sample twice, rbk_blend, and rbk_batch_palettes.
    kMixersOneByOne,   ///< A mixer in a fade, rbk_local_to_model and rbk_mesh_palette.
};

struct FrameCrowd;

extern "C" {
/// Returns the bytes that the crowd takes, or 0 if the file has no clips. Makes it in `memory` unless that is null.
size_t make_frame_crowd(const void* file, size_t size, FrameCrowd* memory);
/// Returns how many characters were posed, which is all of them unless a call failed.
uint32_t play_frame(FrameCrowd* crowd, FrameWay way);
}

}  // namespace rigbake::test
