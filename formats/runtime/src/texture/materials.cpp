// Materials and images. Those of release 0.1.0 have the shorter headers.
#include "check.h"
#include "layout.h"

using namespace rbk;
using namespace rbk::detail;

namespace {

constexpr uint32_t kCoreSlots = 5;

template <class Long>
const Long* long_header(const uint8_t* chunk) {
    return at<uint32_t>(chunk) >= sizeof(Long) ? &at<Long>(chunk) : nullptr;
}

bool find_slot(const uint8_t* chunk, uint32_t index, layout::SlotTextureRecord& slot) {
    const auto* more = long_header<layout::LongMaterialHeader>(chunk);
    if (index < kCoreSlots) {
        slot = {at<layout::MaterialHeader>(chunk).textures[index], more ? more->min_filters[index] : 0};
    } else if (more && index - kCoreSlots < more->other_textures.count) {
        slot = record<layout::SlotTextureRecord>(chunk, more->other_textures, index - kCoreSlots);
    } else {
        return false;
    }
    return true;
}

}  // namespace

bool rbk::detail::check_image(const rbk_private& file, Chunk chunk) {
    const auto* header = chunk.header<layout::ImageHeader>();
    return header && is_name(file, header->mime_type) && is_name(file, header->reference) &&
           chunk.holds_packed<uint8_t>(header->bytes);
}

bool rbk::detail::check_material(const rbk_private& file, Chunk chunk) {
    const auto* header = chunk.header<layout::MaterialHeader>();
    if (!header || header->alpha_mode > RBK_ALPHA_BLEND) return false;
    const auto* more = long_header<layout::LongMaterialHeader>(chunk.bytes);
    if (more && !(is_name(file, more->json) && chunk.holds<layout::SlotTextureRecord>(more->other_textures))) {
        return false;
    }
    const uint32_t images = chunk_count(file, RBK_IMAGE);
    layout::SlotTextureRecord slot;
    for (uint32_t i = 0; find_slot(chunk.bytes, i, slot); ++i) {
        const rbk_texture& texture = slot.texture;
        if ((texture.image != RBK_NONE && texture.image >= images) || texture.address[0] > RBK_ADDRESS_MIRROR ||
            texture.address[1] > RBK_ADDRESS_MIRROR || texture.uv_set >= RBK_MAX_UV_SETS ||
            slot.min_filter > RBK_FILTER_LINEAR_MIP_LINEAR) {
            return false;
        }
    }
    return true;
}

rbk_status rbk_material_describe(const rbk_asset* asset, uint32_t index, rbk_material* material) {
    static_assert(sizeof(rbk_material) == sizeof(layout::MaterialHeader));
    rbk_private found;
    if (const rbk_status status = make_handle(asset->private_, RBK_MATERIAL, index, found)) return status;
    return copy_sized(at<rbk_material>(found.chunk), material);
}

rbk_status rbk_material_texture(const rbk_asset* asset, uint32_t material, uint32_t index, rbk_texture_slot* slot) {
    rbk_private found;
    if (const rbk_status status = make_handle(asset->private_, RBK_MATERIAL, material, found)) return status;
    layout::SlotTextureRecord stored;
    if (!find_slot(found.chunk, index, stored)) return RBK_ERROR_NOT_FOUND;
    return copy_sized<rbk_texture_slot>({0, stored.texture, stored.min_filter}, slot);
}

const char* rbk_material_json(const rbk_asset* asset, uint32_t material) {
    const uint8_t* chunk = find_chunk(asset->private_, RBK_MATERIAL, material).bytes;
    const auto* more = chunk ? long_header<layout::LongMaterialHeader>(chunk) : nullptr;
    return more ? name_text(asset->private_, more->json) : "";
}

rbk_status rbk_image_describe(const rbk_asset* asset, uint32_t index, rbk_image* image) {
    rbk_private found;
    if (const rbk_status status = make_handle(asset->private_, RBK_IMAGE, index, found)) return status;
    const auto& header = at<layout::ImageHeader>(found.chunk);
    const auto* more = long_header<layout::LongImageHeader>(found.chunk);
    return copy_sized<rbk_image>(
        {0, header.bytes.count, found.chunk + header.bytes.offset, name_text(found, header.mime_type),
         name_text(found, header.reference), more ? more->width : 0, more ? more->height : 0, more ? more->psnr : 0},
        image);
}
