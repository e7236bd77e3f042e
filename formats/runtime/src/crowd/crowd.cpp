// What an engine needs to hand the crowd texture to shaders/crowd.glsl.
#include "../../include/rbk/clip.h"
#include "../mesh/access.h"
#include "../scalar_math.h"
#include "layout.h"

using namespace rbk;
using namespace rbk::detail;

rbk_status rbk_crowd_describe(const rbk_asset* asset, rbk_crowd_info* info) {
    rbk_private crowd;
    if (const rbk_status status = make_handle(asset->private_, RBK_CROWD, 0, crowd)) return status;
    const auto& header = at<layout::CrowdHeader>(crowd.chunk);
    const layout::ArrayRef texels = header.texels;
    return copy_sized(rbk_crowd_info{0, header.width, header.height, texels.stride / 4, header.column_count,
                                     texels.count * texels.stride, crowd.chunk + texels.offset},
                      info);
}

rbk_status rbk_crowd_clip_describe(const rbk_asset* asset, uint32_t clip, rbk_crowd_clip* info) {
    rbk_private crowd;
    if (const rbk_status status = make_handle(asset->private_, RBK_CROWD, 0, crowd)) return status;
    const layout::ArrayRef clips = at<layout::CrowdHeader>(crowd.chunk).clips;
    if (clip >= clips.count) return RBK_ERROR_NOT_FOUND;
    const auto& found = record<layout::CrowdClipRecord>(crowd.chunk, clips, clip);
    return copy_sized(rbk_crowd_clip{0, found.first_frame, found.frame_count, found.frame_error, found.worst_error,
                                     found.worst_seconds},
                      info);
}

rbk_status rbk_crowd_columns(const rbk_mesh* mesh, uint32_t level, uint32_t draw, int32_t columns[RBK_MAX_PALETTE]) {
    const rbk_private& handle = mesh->private_;
    rbk_private crowd;
    rbk_draw found{sizeof(found)};
    if (const rbk_status status = make_handle(handle, RBK_CROWD, 0, crowd)) return status;
    if (const rbk_status status = rbk_mesh_draw(mesh, level, draw, &found)) return status;
    const auto& header = at<layout::CrowdHeader>(crowd.chunk);
    const uint16_t* stored = packed<uint16_t>(crowd.chunk, header.columns) +
                             packed<uint32_t>(crowd.chunk, header.meshes)[handle.index] +
                             (found.slots - level_slots(handle.chunk, 0));
    for (uint32_t i = 0; i < RBK_MAX_PALETTE; ++i) columns[i] = i < found.matrix_count ? stored[i] : 0;
    return RBK_OK;
}

rbk_status rbk_crowd_play(const rbk_asset* asset, uint32_t clip, double seconds, double speed, rbk_wrap wrap,
                          rbk_crowd_instance* instance) {
    constexpr double kLargest = 1e30;  // Well inside a float's range.
    rbk_crowd_clip frames{sizeof(frames)};
    rbk_clip played;
    if (const rbk_status status = rbk_crowd_clip_describe(asset, clip, &frames)) return status;
    if (const rbk_status status = rbk_clip_get(asset, clip, &played)) return status;
    if (!is_finite(seconds) || !is_finite(speed) || wrap > RBK_WRAP_PING_PONG) return RBK_ERROR_ARGUMENT;
    const double duration = rbk_clip_duration(&played), steps = frames.frame_count - 1;
    const double rate = duration > 0 ? steps / duration : 0;
    // Both kinds of loop repeat after two laps, and a small number keeps its precision as a float.
    const double start = wrap == RBK_WRAP_CLAMP ? seconds : rbk_wrap_value(seconds, 2 * duration, RBK_WRAP_LOOP);
    instance->frames[0] = static_cast<float>(frames.first_frame);
    instance->frames[1] = static_cast<float>(steps);
    instance->frames[2] = static_cast<float>(wrap);
    instance->clock[0] = static_cast<float>(clamp(start * rate, -kLargest, kLargest));
    instance->clock[1] = static_cast<float>(clamp(speed * rate, -kLargest, kLargest));
    return RBK_OK;
}
