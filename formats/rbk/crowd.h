#pragma once

#include <vector>

#include "formats/base/bytes.h"
#include "formats/runtime/src/crowd/layout.h"

namespace rigbake {

class FileWriter;

/// The members mean what those of `rbk::layout::CrowdHeader` do.
struct BakedCrowd {
    uint32_t width = 0, height = 0, column_count = 0;
    uint32_t texel_size = 0;
    std::vector<rbk::layout::CrowdClipRecord> clips;
    std::vector<uint32_t> meshes;
    std::vector<uint16_t> columns;
    Bytes texels;
};

/// Writes nothing if there are no texels.
void write_crowd(const BakedCrowd& baked, FileWriter& file);

}  // namespace rigbake
