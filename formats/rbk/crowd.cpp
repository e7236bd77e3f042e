#include "formats/rbk/crowd.h"

#include "formats/rbk/container.h"

namespace rigbake {

void write_crowd(const BakedCrowd& baked, FileWriter& file) {
    if (baked.texels.empty()) return;
    ChunkWriter<rbk::layout::CrowdHeader> chunk;
    rbk::layout::CrowdHeader header{.width = baked.width, .height = baked.height, .column_count = baked.column_count};
    header.clips = chunk.append(baked.clips);
    header.meshes = chunk.append(baked.meshes);
    header.columns = chunk.append(baked.columns);
    header.texels = {chunk.append(baked.texels, RBK_ALIGNMENT).offset, baked.width * baked.height, baked.texel_size};
    file.add({.tag = RBK_CROWD}, chunk.finish(header));
}

}  // namespace rigbake
