#include "formats/rbk/material.h"

#include "formats/base/math.h"
#include "formats/base/text.h"
#include "formats/rbk/container.h"
#include "formats/runtime/src/texture/layout.h"

namespace rigbake {
namespace {

rbk::layout::SlotTextureRecord stored_texture(const Texture& texture) {
    return {{texture.image,
             texture.uv_set,
             {static_cast<rbk_address>(texture.wrap_u), static_cast<rbk_address>(texture.wrap_v)},
             texture.nearest,
             {narrow(texture.offset[0]), narrow(texture.offset[1])},
             {narrow(texture.scale[0]), narrow(texture.scale[1])},
             narrow(texture.rotation)},
            static_cast<rbk_filter>(texture.min_filter)};
}

void write_one_material(const Material& material, FileWriter& file) {
    rbk::layout::LongMaterialHeader header{
        {.flags = static_cast<uint32_t>((material.double_sided ? RBK_MATERIAL_DOUBLE_SIDED : 0) |
                                        (material.unlit ? RBK_MATERIAL_UNLIT : 0)),
         .alpha_mode = static_cast<uint32_t>(material.alpha_mode),
         .alpha_cutoff = narrow(material.alpha_cutoff),
         .metallic = narrow(material.metallic),
         .roughness = narrow(material.roughness),
         .normal_scale = narrow(material.normal_scale),
         .occlusion_strength = narrow(material.occlusion_strength)},
        file.name(material.kept_json)};
    for (size_t i = 0; i < 4; ++i) header.base_colour[i] = narrow(material.base_colour[i]);
    for (size_t i = 0; i < 3; ++i) header.emissive[i] = narrow(material.emissive[i]);
    const std::vector<const Texture*> textures = textures_of(material);
    for (size_t i = 0; i < kCoreTextures; ++i) {
        const auto [texture, min_filter] = stored_texture(*textures[i]);
        header.textures[i] = texture;
        header.min_filters[i] = min_filter;
    }
    std::vector<rbk::layout::SlotTextureRecord> others;
    others.reserve(material.extension_textures.size());
    for (const ExtensionTexture& other : material.extension_textures) others.push_back(stored_texture(other.texture));
    ChunkWriter<rbk::layout::LongMaterialHeader> chunk;
    header.other_textures = chunk.append(others);
    file.add({.tag = RBK_MATERIAL, .name = material.name}, chunk.finish(header));
}

void write_one_image(const Image& image, ByteSpan bytes, FileWriter& file) {
    ChunkWriter<rbk::layout::LongImageHeader> chunk;
    rbk::layout::LongImageHeader header{{.mime_type = file.name(valid_utf8(image.mime_type)),
                                         .reference = file.name(valid_utf8(image.reference)),
                                         .bytes = chunk.append(Bytes{}, RBK_ALIGNMENT)},
                                        image.width,
                                        image.height,
                                        image.psnr};
    header.bytes.count = static_cast<uint32_t>(bytes.size());
    file.add({.tag = RBK_IMAGE, .name = valid_utf8(image.name)}, chunk.finish(header), bytes);
}

}  // namespace

void write_materials(const BakedMaterials& baked, FileWriter& file) {
    for (const Material& material : baked.materials) write_one_material(material, file);
    for (const Image& image : baked.images) {
        const bool embedded = image.reference.empty() || (baked.embed && !image.is_beside);
        write_one_image(image, embedded ? ByteSpan(image.bytes) : ByteSpan(), file);
    }
}

}  // namespace rigbake
