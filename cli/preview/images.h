#pragma once

#include "cli/asset/inputs.h"

namespace rigbake {

/// The page must stand alone, so it takes a copy, in base 64, of each image that the asset only refers to, and a PNG of
/// each that a browser may not show. Others get "". References start from the folder of `beside`.
Value page_images(const LoadedAsset& loaded, const std::string& beside, const Context& context,
                  Diagnostics& diagnostics);

}  // namespace rigbake
