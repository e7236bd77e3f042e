// What the page needs to show each retargeted clip beside its source.
#pragma once

#include "cli/asset/inputs.h"

namespace rigbake {

/// A `SourceData` of page/data.js for each input whose clips were retargeted.
Value page_sources(const LoadedAsset& loaded, const Context& context, Diagnostics& diagnostics);

}  // namespace rigbake
