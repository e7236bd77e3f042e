#include "../../include/rbk/clip.h"
#include "../mesh/access.h"
#include "../scalar_math.h"
#include "layout.h"

namespace rbk::detail {
namespace {

bool check_crowd_texels(Chunk chunk, const layout::CrowdHeader& header) {
    const bool inside = chunk.holds_packed<uint16_t[4]>(header.texels) || chunk.holds_packed<float[4]>(header.texels);
    return inside && header.width <= layout::kMaxCrowdSide && header.height <= layout::kMaxCrowdSide &&
           header.texels.count == header.width * header.height && header.column_count > 0 &&
           header.column_count <= header.width / layout::kTexelsInMatrix;
}

bool check_crowd_clips(const rbk_private& file, Chunk chunk, const layout::CrowdHeader& header) {
    if (!chunk.holds<layout::CrowdClipRecord>(header.clips) || header.clips.count != chunk_count(file, RBK_CLIP)) {
        return false;
    }
    const uint32_t frames_in_row = header.width / (layout::kTexelsInMatrix * header.column_count);
    const uint32_t frames = lesser(frames_in_row * header.height, layout::kMaxCrowdFrames);
    for (uint32_t i = 0; i < header.clips.count; ++i) {
        const auto& clip = record<layout::CrowdClipRecord>(chunk.bytes, header.clips, i);
        if (clip.frame_count == 0 || uint64_t{clip.first_frame} + clip.frame_count > frames) return false;
    }
    return true;
}

bool check_crowd_columns(const rbk_private& file, Chunk chunk, const layout::CrowdHeader& header) {
    if (!chunk.holds_packed<uint32_t>(header.meshes) || !chunk.holds_packed<uint16_t>(header.columns) ||
        header.meshes.count != chunk_count(file, RBK_MESH)) {
        return false;
    }
    for (uint32_t i = 0; i < header.meshes.count; ++i) {
        const uint64_t start = packed<uint32_t>(chunk.bytes, header.meshes)[i];
        const uint8_t* mesh = stored_mesh(file, i);
        if (mesh && start + mesh_header(mesh).slots.count > header.columns.count) return false;
    }
    for (uint32_t i = 0; i < header.columns.count; ++i) {
        if (packed<uint16_t>(chunk.bytes, header.columns)[i] >= header.column_count) return false;
    }
    return true;
}

bool check_crowd(const rbk_private& file, Chunk chunk) {
    const auto* header = chunk.header<layout::CrowdHeader>();
    return header && chunk.index == 0 && check_crowd_texels(chunk, *header) &&
           check_crowd_clips(file, chunk, *header) && check_crowd_columns(file, chunk, *header);
}

}  // namespace

const ChunkKind kCrowdKinds[] = {{RBK_CROWD, 1, check_crowd}, {}};

}  // namespace rbk::detail
