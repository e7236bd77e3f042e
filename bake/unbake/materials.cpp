// Materials and images.
#include "bake/unbake/unbake.h"
#include "formats/rbk/convert.h"
#include "rbk/texture.h"

namespace rigbake {
namespace {

Texture unbake_texture(const rbk_texture_slot& slot) {
    const rbk_texture& baked = slot.texture;
    return {baked.image,
            baked.uv_set,
            static_cast<Wrap>(baked.address[0]),
            static_cast<Wrap>(baked.address[1]),
            baked.nearest != 0,
            std::to_array(baked.offset),
            std::to_array(baked.scale),
            baked.rotation,
            static_cast<MinFilter>(slot.min_filter)};
}

Material unbake_material(const rbk_asset& asset, uint32_t index) {
    const auto baked = described<rbk_material>(rbk_material_describe, &asset, index);
    Material material{.name = rbk_name(&asset, RBK_MATERIAL, index),
                      .base_colour = std::to_array(baked.base_colour),
                      .emissive = std::to_array(baked.emissive),
                      .metallic = baked.metallic,
                      .roughness = baked.roughness,
                      .normal_scale = baked.normal_scale,
                      .occlusion_strength = baked.occlusion_strength,
                      .alpha_cutoff = baked.alpha_cutoff,
                      .alpha_mode = static_cast<AlphaMode>(baked.alpha_mode),
                      .double_sided = (baked.flags & RBK_MATERIAL_DOUBLE_SIDED) != 0,
                      .unlit = (baked.flags & RBK_MATERIAL_UNLIT) != 0,
                      .kept_json = rbk_material_json(&asset, index)};
    rbk_texture_slot slot{sizeof(slot)};
    for (uint32_t i = 0; rbk_material_texture(&asset, index, i, &slot) == RBK_OK; ++i) {
        Texture& texture =
            i < kCoreTextures ? *textures_of(material)[i] : material.extension_textures.emplace_back().texture;
        texture = unbake_texture(slot);
    }
    return material;
}

}  // namespace

void unbake_materials(const rbk_asset& asset, Scene& scene) {
    for (uint32_t i = 0; i < rbk_count(&asset, RBK_MATERIAL); ++i) {
        scene.materials.push_back(unbake_material(asset, i));
    }
    for (uint32_t i = 0; i < rbk_count(&asset, RBK_IMAGE); ++i) {
        Image& image = scene.images.emplace_back(Image{rbk_name(&asset, RBK_IMAGE, i)});
        rbk_image info{sizeof info};
        if (rbk_image_describe(&asset, i, &info) != RBK_OK) continue;
        const auto* bytes = static_cast<const uint8_t*>(info.bytes);
        image = {image.name, info.mime_type, info.reference, {bytes, bytes + info.byte_count},
                 info.width, info.height,    info.psnr};
    }
}

}  // namespace rigbake
