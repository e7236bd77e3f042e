// The stages that work on materials and images.
#pragma once

#include "bake/context.h"
#include "bake/texture/settings.h"
#include "formats/rbk/material.h"
#include "formats/scene/scene.h"

namespace rigbake {

/// Packs each material's loose maps into the slots that glTF has, and notes the size of every image.
void finish_materials(Scene& rig, const Context& context, Diagnostics& diagnostics);

/// Merges, resizes and encodes the images, if the settings ask for any of that.
void encode_textures(Scene& rig, const TextureSettings& settings, const Context& context, Diagnostics& diagnostics);

/// Leaves out what the file cannot hold. The result refers to `rig`.
BakedMaterials bake_materials(Scene& rig, bool embed, Diagnostics& diagnostics);

/// A PNG of an image that neither glTF nor a browser takes as it is; otherwise nothing.
std::optional<Bytes> as_portable(const Image& image, const std::string& file, Diagnostics& diagnostics);
/// Replaces every such image.
void make_images_portable(Scene& scene, const Context& context, Diagnostics& diagnostics);

}  // namespace rigbake
