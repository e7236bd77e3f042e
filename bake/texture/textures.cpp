// Which images there are to encode, and where they go.
#include <fmt/format.h>

#include <atomic>
#include <map>

#include "bake/texture/blocks.h"
#include "bake/texture/encode.h"
#include "bake/texture/stages.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/physics.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

// The slots of `textures_of`.
constexpr size_t kBaseColourSlot = 0, kOcclusionSlot = 3;
constexpr TextureRole kCoreRoles[] = {TextureRole::kColour, TextureRole::kData, TextureRole::kNormal,
                                      TextureRole::kData, TextureRole::kColour};

// The first of the images with the same bytes, for each.
std::vector<uint32_t> first_equal_images(std::span<const Image> images) {
    std::map<std::string_view, uint32_t> by_bytes;
    std::vector<uint32_t> first;
    for (uint32_t i = 0; i < images.size(); ++i) {
        first.push_back(images[i].bytes.empty() ? i : by_bytes.try_emplace(as_text(images[i].bytes), i).first->second);
    }
    return first;
}

void add_need(const Material& material, size_t slot, const Texture& texture, ImageNeeds& needs) {
    Filtering& filtering = needs.filtering;
    const bool covers = slot == kBaseColourSlot && material.alpha_mode != AlphaMode::kOpaque;
    filtering.nearest = filtering.nearest || texture.nearest;
    filtering.alpha_covers = filtering.alpha_covers || covers;
    if (texture.wrap_u != Wrap::kRepeat) filtering.wrap_u = texture.wrap_u;
    if (texture.wrap_v != Wrap::kRepeat) filtering.wrap_v = texture.wrap_v;
    if (covers && material.alpha_mode == AlphaMode::kMask) filtering.cutoff = material.alpha_cutoff;
    needs.reads_alpha = needs.reads_alpha || covers || (slot >= kCoreTextures && filtering.role == TextureRole::kData);
    needs.reads_only_red = needs.reads_only_red && slot == kOcclusionSlot;
}

// Leaves one image for each content that is used. With `by_role`, one that serves in two roles becomes two.
std::vector<ImageNeeds> gather_images(Scene& rig, bool by_role) {
    const std::vector<uint32_t> first = first_equal_images(rig.images);
    std::vector<Image> images;
    std::vector<ImageNeeds> needs;
    std::map<uint32_t, std::map<TextureRole, uint32_t>> copies;
    for (Material& material : rig.materials) {
        const std::vector<Texture*> textures = textures_of(material);
        for (size_t slot = 0; slot < kCoreTextures + material.extension_textures.size(); ++slot) {
            Texture& texture = *textures[slot];
            if (texture.image == kNone) continue;
            const TextureRole role =
                slot < kCoreTextures ? kCoreRoles[slot] : material.extension_textures[slot - kCoreTextures].role;
            std::map<TextureRole, uint32_t>& roles = copies[first[texture.image]];
            const uint32_t earlier = roles.empty() ? kNone : roles.begin()->second;
            const auto [entry, is_new] = roles.try_emplace(by_role ? role : TextureRole::kData, images.size());
            if (is_new) {
                images.push_back(earlier == kNone ? std::move(rig.images[first[texture.image]])
                                                  : Image(images[earlier]));
                needs.push_back({{role}});
            }
            texture.image = entry->second;
            add_need(material, slot, texture, needs[texture.image]);
        }
    }
    rig.images = std::move(images);
    return needs;
}

// Named by its content, so that assets share equal images, and no bake changes a file that another refers to.
std::string name_beside(const Image& image, const std::string& folder) {
    constexpr size_t kLongestStem = 48;
    constexpr std::pair<std::string_view, const char*> kExtensions[] = {
        {"png", "png"},   {"jpeg", "jpg"}, {"webp", "webp"}, {"ktx2", "ktx2"}, {"avif", "avif"},    {"tga", "tga"},
        {"tiff", "tiff"}, {"bmp", "bmp"},  {"gif", "gif"},   {"dds", "dds"},   {"photoshop", "psd"}};
    const char* extension = "bin";
    for (const auto& [type, known] : kExtensions) {
        if (image.mime_type.ends_with(type)) extension = known;
    }
    uint64_t hash = 0xCBF29CE484222325;  // FNV-1a
    for (const uint8_t byte : image.bytes) hash = (hash ^ byte) * 0x100000001B3;
    std::string stem = lower_case(image.name.empty() ? "image" : image.name.substr(0, kLongestStem));
    for (char& letter : stem) {
        if ((letter < 'a' || letter > 'z') && (letter < '0' || letter > '9')) letter = '_';
    }
    const std::string within = folder == "." ? "" : folder.ends_with('/') ? folder : folder + "/";
    return fmt::format("{}{}-{:016x}.{}", within, stem, hash, extension);
}

}  // namespace

void encode_textures(Scene& rig, const TextureSettings& settings, const Context& context, Diagnostics& diagnostics) {
    const TextureFormat format = settings.format.value_or(TextureFormat::kSource);
    if (settings.quality && format != TextureFormat::kWebp &&
        !(format == TextureFormat::kSource && settings.longest_side)) {
        diagnostics.warn(codes::kIdleSetting, {rig.file, "texture_quality"},
                         "only WebP and JPEG have a quality; add --textures webp, or leave it out");
    }
    if (rig.meshes.empty() || (!settings.format && !settings.longest_side && settings.folder.empty())) return;
    if (!kHasAstc && format >= TextureFormat::kAstc6) {
        diagnostics.error(
            codes::kBadValue, {rig.file, "textures"},
            "this build has no ASTC encoder; choose bc or webp, or build rigbake from source with astcenc");
        return;
    }
    const std::vector<ImageNeeds> needs = gather_images(rig, format != TextureFormat::kSource || settings.longest_side);
    std::atomic<uint64_t> done = 0;
    context.for_each(needs.size(), diagnostics, [&](size_t i, Diagnostics& found) {
        encode_image(rig.images[i], needs[i], settings, rig.file, context, found);
        context.progress("encoding textures", ++done, needs.size());
    });
    // Two roles may have come out the same.
    gather_images(rig, false);
    for (Image& image : rig.images) {
        image.is_beside = !settings.folder.empty() && !image.bytes.empty();
        if (image.is_beside) image.reference = name_beside(image, settings.folder);
    }
}

}  // namespace rigbake
