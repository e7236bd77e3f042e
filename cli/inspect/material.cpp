#include "cli/inspect/material.h"

#include <fmt/format.h>

#include <cmath>

#include "bake/texture/ktx.h"
#include "formats/base/text.h"
#include "formats/json/document.h"
#include "rbk/texture.h"

namespace rigbake {
namespace {

Value textures_json(const rbk_asset& asset, uint32_t material) {
    constexpr const char* kSlots[] = {"base_colour", "metallic_roughness", "normal", "occlusion", "emissive"};
    constexpr const char* kAddresses[] = {"repeat", "clamp", "mirror"};
    constexpr const char* kFilters[] = {"unset",
                                        "nearest",
                                        "linear",
                                        "nearest_mip_nearest",
                                        "linear_mip_nearest",
                                        "nearest_mip_linear",
                                        "linear_mip_linear"};
    Value textures = Value::array();
    rbk_texture_slot slot{sizeof(slot)};
    for (uint32_t i = 0; rbk_material_texture(&asset, material, i, &slot) == RBK_OK; ++i) {
        const rbk_texture& texture = slot.texture;
        if (texture.image == RBK_NONE) continue;
        textures.push(
            Value::object({{"slot", i},
                           {"use", i < std::size(kSlots) ? kSlots[i] : "extension"},
                           {"image", texture.image},
                           {"uv_set", texture.uv_set},
                           {"address", Value::array({kAddresses[texture.address[0]], kAddresses[texture.address[1]]})},
                           {"mag_filter", texture.nearest ? "nearest" : "linear"},
                           {"min_filter", kFilters[slot.min_filter]}}));
    }
    return textures;
}

Value materials_json(const rbk_asset& asset, Table& table) {
    constexpr const char* kAlphaModes[] = {"opaque", "mask", "blend"};
    Value materials = Value::array();
    for (uint32_t i = 0; i < rbk_count(&asset, RBK_MATERIAL); ++i) {
        rbk_material material{sizeof(material)};
        if (rbk_material_describe(&asset, i, &material) != RBK_OK) continue;
        Diagnostics none_kept;
        const Value kept = parse_json(bytes_of(rbk_material_json(&asset, i)), "", none_kept).value_or(Value());
        const Value& json = materials.push(Value::object({{"name", rbk_name(&asset, RBK_MATERIAL, i)},
                                                          {"base_colour", Value::array_of(material.base_colour)},
                                                          {"metallic", material.metallic},
                                                          {"roughness", material.roughness},
                                                          {"emissive", Value::array_of(material.emissive)},
                                                          {"alpha_mode", kAlphaModes[material.alpha_mode]},
                                                          {"textures", textures_json(asset, i)},
                                                          {"extensions", kept["extensions"]},
                                                          {"extras", kept["extras"]}}));
        std::string maps, extensions;
        for (const Value& texture : json["textures"].items())
            maps += (maps.empty() ? "" : ", ") + texture["use"].text();
        for (const Member& one : kept["extensions"].members()) extensions += (extensions.empty() ? "" : ", ") + one.key;
        table.rows.push_back({json["name"].text(), json["alpha_mode"].text(), maps, extensions});
    }
    return materials;
}

Value images_json(const rbk_asset& asset, Table& table) {
    Value images = Value::array();
    for (uint32_t i = 0; i < rbk_count(&asset, RBK_IMAGE); ++i) {
        rbk_image image{sizeof(image)};
        if (rbk_image_describe(&asset, i, &image) != RBK_OK) continue;
        rbk_mip mip{sizeof(mip)};
        const bool has_mips = rbk_mip_get(image.bytes, image.byte_count, 0, &mip) == RBK_OK;
        const bool lossless = std::isinf(image.psnr), lossy = image.psnr > 0 && !lossless;
        const std::string name = rbk_name(&asset, RBK_IMAGE, i), format = has_mips ? texel_format_name(mip.format) : "";
        images.push(Value::object({{"name", name},
                                   {"mime_type", image.mime_type},
                                   {"reference", image.reference},
                                   {"bytes", image.byte_count},
                                   {"width", image.width},
                                   {"height", image.height},
                                   {"format", has_mips ? Value(format) : Value()},
                                   {"mip_levels", mip.level_count},
                                   {"psnr", lossy ? Value(image.psnr) : Value()}}));
        table.rows.push_back({name, has_mips ? format + ", " + counted(mip.level_count, "level") : image.mime_type,
                              image.width > 0 ? fmt::format("{}x{}", image.width, image.height) : "",
                              format_bytes(image.byte_count),
                              lossy      ? fmt::format("{:.1f} dB", image.psnr)
                              : lossless ? "exact"
                                         : "",
                              image.reference});
    }
    return images;
}

}  // namespace

void inspect_materials(const rbk_asset& asset, Detail detail, Report& report) {
    Table materials{"Materials", {"material", "alpha", "textures", "extensions"}};
    Table images{"Images", {"image", "type", ">pixels", ">bytes", ">PSNR", "reference"}};
    report.json.set("materials", materials_json(asset, materials));
    report.json.set("images", images_json(asset, images));
    if (detail == Detail::kFull && !materials.rows.empty()) report.tables.push_back(std::move(materials));
    if (!images.rows.empty()) report.tables.push_back(std::move(images));
}

}  // namespace rigbake
