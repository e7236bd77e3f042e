#include "../../include/rbk/clip.h"
#include "../file.h"
#include "layout.h"

namespace rbk::detail {
namespace {

// Null unless the chunk holds one, on a joint.
template <class Struct>
const Struct* jointed_struct(const rbk_private& file, Chunk chunk) {
    if (!chunk.holds<Struct>({0, 1, sizeof(Struct)})) return nullptr;
    const Struct& found = at<Struct>(chunk.bytes);
    return found.size >= sizeof(Struct) && found.size <= chunk.size && found.joint < joint_count(file) ? &found
                                                                                                       : nullptr;
}

bool check_camera(const rbk_private& file, Chunk chunk) {
    const auto* camera = jointed_struct<rbk_camera>(file, chunk);
    return camera && camera->projection <= RBK_ORTHOGRAPHIC;
}

bool check_light(const rbk_private& file, Chunk chunk) {
    const auto* light = jointed_struct<rbk_light>(file, chunk);
    return light && light->type <= RBK_LIGHT_SPOT;
}

bool check_curve_keys(const rbk_curve_key* keys, uint32_t count) {
    constexpr float kLargest = 1e30f;
    for (uint32_t i = 0; i < count; ++i) {
        if (!(keys[i].seconds >= (i == 0 ? 0 : keys[i - 1].seconds) && keys[i].seconds <= kLargest &&
              keys[i].value >= -kLargest && keys[i].value <= kLargest)) {
            return false;
        }
    }
    return count > 0;
}

bool check_curve(const rbk_private& file, Chunk chunk) {
    const auto* header = chunk.header<layout::CurveHeader>();
    if (!header || header->joint >= joint_count(file) || header->type > RBK_CURVE_INTENSITY ||
        !chunk.holds<layout::CurveClipRecord>(header->clips) || !chunk.holds_packed<rbk_curve_key>(header->keys)) {
        return false;
    }
    const uint32_t clips = chunk_count(file, RBK_CLIP);
    uint32_t used = 0;
    for (uint32_t i = 0, next_clip = 0; i < header->clips.count; ++i) {
        const auto& found = record<layout::CurveClipRecord>(chunk.bytes, header->clips, i);
        if (found.clip < next_clip || found.clip >= clips || found.first_key != used ||
            found.key_count > header->keys.count - used ||
            !check_curve_keys(packed<rbk_curve_key>(chunk.bytes, header->keys) + used, found.key_count)) {
            return false;
        }
        next_clip = found.clip + 1;
        used += found.key_count;
    }
    return used == header->keys.count;
}

bool check_extras(const rbk_private& file, Chunk chunk) {
    const auto* header = chunk.header<layout::ExtrasHeader>();
    if (!header || chunk.index != 0 || !is_name(file, header->copyright) ||
        !chunk.holds<layout::ExtrasRecord>(header->records)) {
        return false;
    }
    const auto nth = [&](uint32_t i) { return record<layout::ExtrasRecord>(chunk.bytes, header->records, i); };
    for (uint32_t i = 0; i < header->records.count; ++i) {
        if (!is_name(file, nth(i).text) || (i > 0 && nth(i - 1).order() >= nth(i).order())) return false;
    }
    return true;
}

}  // namespace

const ChunkKind kSceneKinds[] = {{RBK_CAMERA, 1, check_camera},
                                 {RBK_LIGHT, 1, check_light},
                                 {RBK_CURVE, 1, check_curve},
                                 {layout::kExtrasTag, 1, check_extras},
                                 {}};

}  // namespace rbk::detail
