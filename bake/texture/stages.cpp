#include "bake/texture/stages.h"

#include <fmt/format.h>

#include "bake/texture/pack_maps.h"
#include "bake/texture/pixels.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/mesh.h"
#include "formats/scene/image_file.h"
#include "rbk/mesh.h"

namespace rigbake {

void finish_materials(Scene& rig, const Context& context, Diagnostics& diagnostics) {
    pack_loose_maps(rig, context, diagnostics);
    for (Image& image : rig.images) {
        const ImageHeading heading = image_heading(image.bytes).value_or(ImageHeading{});
        image.width = heading.width;
        image.height = heading.height;
    }
}

BakedMaterials bake_materials(Scene& rig, bool embed, Diagnostics& diagnostics) {
    if (rig.meshes.empty()) return {};
    for (Material& material : rig.materials) {
        for (Texture* texture : textures_of(material)) {
            if (texture->uv_set < RBK_MAX_UV_SETS) continue;
            diagnostics.warn(codes::kUnsupportedFeature, {rig.file, "material '" + material.name + "'"},
                             fmt::format("a texture uses UV set {}, and was left out; move it to one of the first {}",
                                         texture->uv_set, size_t{RBK_MAX_UV_SETS}));
            *texture = {};
        }
    }
    for (size_t i = 0; i < rig.images.size() && !embed; ++i) {
        const Image& image = rig.images[i];
        if (image.bytes.empty() || !image.reference.empty()) continue;
        const Location where{rig.file, fmt::format("image {} '{}'", i, image.name)};
        if (image.is_made) {
            diagnostics.note(
                codes::kTextureEmbedded, where,
                "was made by this bake and has no path, so its bytes were kept; --texture-folder writes it out");
        } else {
            diagnostics.warn(codes::kTextureEmbedded, where,
                             "lies inside the source and has no path, so its bytes were kept; export with separate "
                             "image files, or write it out with --texture-folder");
        }
    }
    return {rig.materials, rig.images, embed};
}

std::optional<Bytes> as_portable(const Image& image, const std::string& file, Diagnostics& diagnostics) {
    const std::string type = image_mime_type(image.bytes, "");
    if (type == "image/png" || type == "image/jpeg" || type == "image/webp" || !image_heading(image.bytes)) {
        return std::nullopt;
    }
    const std::optional<Pixels> pixels = decode_image(image, file, Severity::kWarning, diagnostics);
    return pixels ? std::optional(encode_png(*pixels)) : std::nullopt;
}

void make_images_portable(Scene& scene, const Context& context, Diagnostics& diagnostics) {
    context.for_each(scene.images.size(), diagnostics, [&](size_t i, Diagnostics& found) {
        if (std::optional<Bytes> png = as_portable(scene.images[i], scene.file, found)) {
            scene.images[i].bytes = std::move(*png);
            scene.images[i].mime_type = "image/png";
        }
    });
}

}  // namespace rigbake
