#pragma once

#include <string>
#include <vector>

#include "formats/base/bytes.h"

namespace rigbake {

class FileWriter;

struct BakedClip {
    std::string name;
    Bytes chunk;  ///< From `encode_clip`.
};

struct BakedClips {
    std::vector<BakedClip> clips;  ///< In the scene's order.
};

void write_clips(const BakedClips& baked, FileWriter& file);

}  // namespace rigbake
