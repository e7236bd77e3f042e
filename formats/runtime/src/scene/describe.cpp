// Cameras, lights, curves and extras.
#include "../../include/rbk/clip.h"
#include "../file.h"
#include "layout.h"

using namespace rbk;
using namespace rbk::detail;

namespace {

// How many of the first `count` numbers pass `test`, if those that do come first.
template <class Test>
uint32_t count_passing(uint32_t count, const Test& test) {
    uint32_t low = 0;
    while (low < count) {
        const uint32_t middle = low + (count - low) / 2;
        if (test(middle)) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

template <class Struct>
rbk_status describe_stored(const rbk_asset* asset, rbk_kind kind, uint32_t index, Struct* out) {
    rbk_private found;
    if (const rbk_status status = make_handle(asset->private_, kind, index, found)) return status;
    return copy_sized(at<Struct>(found.chunk), out);
}

}  // namespace

rbk_status rbk_camera_describe(const rbk_asset* asset, uint32_t index, rbk_camera* camera) {
    return describe_stored(asset, RBK_CAMERA, index, camera);
}

rbk_status rbk_light_describe(const rbk_asset* asset, uint32_t index, rbk_light* light) {
    return describe_stored(asset, RBK_LIGHT, index, light);
}

rbk_status rbk_curve_describe(const rbk_asset* asset, uint32_t curve, rbk_curve_info* info) {
    rbk_private found;
    if (const rbk_status status = make_handle(asset->private_, RBK_CURVE, curve, found)) return status;
    const auto& header = at<layout::CurveHeader>(found.chunk);
    return copy_sized<rbk_curve_info>({0, header.joint, header.type, header.rest}, info);
}

rbk_status rbk_curve_keys(const rbk_asset* asset, uint32_t curve, uint32_t clip, const rbk_curve_key** keys,
                          uint32_t* count) {
    rbk_private found;
    if (const rbk_status status = make_handle(asset->private_, RBK_CURVE, curve, found)) return status;
    if (clip >= chunk_count(found, RBK_CLIP)) return RBK_ERROR_NOT_FOUND;
    const auto& header = at<layout::CurveHeader>(found.chunk);
    const auto nth = [&](uint32_t i) { return record<layout::CurveClipRecord>(found.chunk, header.clips, i); };
    const uint32_t place = count_passing(header.clips.count, [&](uint32_t i) { return nth(i).clip < clip; });
    const bool animated = place < header.clips.count && nth(place).clip == clip;
    *keys = packed<rbk_curve_key>(found.chunk, header.keys) + (animated ? nth(place).first_key : 0);
    *count = animated ? nth(place).key_count : 0;
    return RBK_OK;
}

rbk_status rbk_curve_sample(const rbk_asset* asset, uint32_t curve, uint32_t clip, double seconds, float* value) {
    const rbk_curve_key* keys = nullptr;
    uint32_t count = 0;
    if (const rbk_status status = rbk_curve_keys(asset, curve, clip, &keys, &count)) return status;
    // A time that rounds to that of a jump has reached it.
    const auto time = static_cast<float>(seconds > 1e30 ? 1e30 : seconds > 0 ? seconds : 0);
    const uint32_t passed = count_passing(count, [&](uint32_t i) { return keys[i].seconds <= time; });
    if (count == 0) {
        *value = at<layout::CurveHeader>(find_chunk(asset->private_, RBK_CURVE, curve).bytes).rest;
    } else if (passed == 0 || passed == count) {
        *value = keys[passed == 0 ? 0 : count - 1].value;
    } else {
        const rbk_curve_key from = keys[passed - 1], to = keys[passed];
        *value = from.value + (to.value - from.value) * ((time - from.seconds) / (to.seconds - from.seconds));
    }
    return RBK_OK;
}

const char* rbk_extras(const rbk_asset* asset, rbk_kind kind, uint32_t index) {
    const uint8_t* chunk = find_chunk(asset->private_, layout::kExtrasTag, 0).bytes;
    if (!chunk) return nullptr;
    const layout::ArrayRef records = at<layout::ExtrasHeader>(chunk).records;
    const auto nth = [&](uint32_t i) { return record<layout::ExtrasRecord>(chunk, records, i); };
    const uint64_t wanted = layout::ExtrasRecord{kind, index, 0}.order();
    const uint32_t place = count_passing(records.count, [&](uint32_t i) { return nth(i).order() < wanted; });
    return place < records.count && nth(place).order() == wanted ? name_text(asset->private_, nth(place).text)
                                                                 : nullptr;
}

const char* rbk_copyright(const rbk_asset* asset) {
    const uint8_t* chunk = find_chunk(asset->private_, layout::kExtrasTag, 0).bytes;
    return chunk ? name_text(asset->private_, at<layout::ExtrasHeader>(chunk).copyright) : "";
}
