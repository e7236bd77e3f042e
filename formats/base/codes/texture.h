// Images and the textures that use them.
#pragma once

#include "formats/base/code.h"

namespace rigbake::codes {

inline constexpr Code kImageFound{"image_found",
                                  "An image is not where the asset says, and one with its name was taken from another "
                                  "folder or with another extension. If that is the wrong one, correct the path."};
inline constexpr Code kMapsPacked{"maps_packed",
                                  "Separate opacity, roughness, metalness or specular maps were packed into an image "
                                  "of the kind that glTF's materials use."};
inline constexpr Code kImageKept{"image_kept", "An image would be no smaller as WebP, so it was left as it is."};
inline constexpr Code kBadImage{"bad_image", "An image file is damaged or cut short. Save it again."};
inline constexpr Code kBlackColours{"black_colours",
                                    "Every vertex colour of a mesh is black, which would hide its material, so they "
                                    "were left out. Delete the colour set, or paint it."};

}  // namespace rigbake::codes
