#pragma once

#include "bake/clip/compress.h"
#include "rbk/clip.h"
#include "tests/support/random.h"

namespace rigbake::test {

/// A rig's clips, compressed and opened. It measures errors by itself, sharing no code with the codec's own meter.
class PlayedRig {
public:
    /// Throws if the runtime refuses the file.
    explicit PlayedRig(Scene scene, const CodecSettings& settings = {}, const Context& context = {});
    PlayedRig(const PlayedRig&) = delete;
    PlayedRig& operator=(const PlayedRig&) = delete;

    rbk_clip clip(uint32_t index = 0) const;
    rbk_clip_info info(uint32_t index = 0) const;
    std::vector<rbk_transform> pose(double seconds, uint32_t index = 0) const;

    struct Errors {
        double joints = 0, vertices = 0;
    };
    Errors errors_at(double seconds, uint32_t index = 0) const;
    /// The worst at every key, and at `count` random float32 times.
    Errors worst_errors(Random& random, size_t count, uint32_t index = 0) const;

    const Scene rig;
    Diagnostics diagnostics;
    Bytes bytes;
    rbk_asset asset{};
};

}  // namespace rigbake::test
