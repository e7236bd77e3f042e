// What the readers share about the files of images.
#pragma once

#include "formats/base/file_source.h"
#include "formats/scene/material.h"

namespace rigbake {

/// By the content or, failing that, by the name. Empty if neither tells.
std::string image_mime_type(ByteSpan bytes, std::string_view path);

/// Looks further for an image that is not at its `reference`. If one is found, it says so and fills in `image`.
bool search_for_image(const Input& input, const Location& from, Image& image, Diagnostics& diagnostics);

}  // namespace rigbake
