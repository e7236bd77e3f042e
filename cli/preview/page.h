// The preview page as one HTML text.
#pragma once

#include <optional>
#include <string>
#include <utility>

#include "formats/base/bytes.h"
#include "formats/base/diagnostics.h"
#include "formats/base/value.h"

namespace rigbake {

/// What is the same in every page.
struct PageParts {
    std::string_view html;  ///< With the marks {{style}}, {{data}} and {{script}}, in that order.
    std::string_view style, script;
    std::string_view runtime;  ///< The WebAssembly module. Empty if the build had no compiler for it.
    std::vector<std::pair<std::string_view, std::string_view>> shaders;  ///< File names and sources.
};

/// The parts that the build embedded.
PageParts embedded_page_parts();

/// The page for `data`, whose fields are those of `PageData` in page/data.js, less the runtime and the shaders.
/// Adds `no_preview` if there is no runtime.
std::optional<std::string> assemble_page(const PageParts& parts, Value data, Diagnostics& diagnostics);

}  // namespace rigbake
