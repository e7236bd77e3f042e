// One image, as the settings and its use ask.
#pragma once

#include "bake/context.h"
#include "bake/texture/filter.h"
#include "bake/texture/settings.h"

namespace rigbake {

/// What all the textures that share an image need of it.
struct ImageNeeds {
    Filtering filtering;
    bool reads_alpha = false;
    bool reads_only_red = true;
};

/// Leaves an image that has nothing to gain as it is. One that is damaged or too large is an error.
void encode_image(Image& image, const ImageNeeds& needs, const TextureSettings& settings, const std::string& file,
                  const Context& context, Diagnostics& diagnostics);

}  // namespace rigbake
