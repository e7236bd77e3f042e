#pragma once

#include "cli/asset/inputs.h"
#include "cli/command.h"

namespace rigbake {

/// What a file holds, in one form whether it is baked or not.
struct Contents {
    Recipe recipe;     ///< As `LoadedAsset::recipe`.
    Scene scene;       ///< Canonical.
    OpenAsset cooked;  ///< Has the same joints, and the paths and physics.
};

enum class SourceForm : uint8_t {
    kAuthored,  ///< With their own keys and every influence. A note names the settings that would edit or compress.
    kBaked,     ///< As the runtime would play them.
};

/// Reads one baked file, or else sources or a recipe with the settings of `invocation`.
std::optional<Contents> load_contents(std::span<const std::string> inputs, const Invocation& invocation,
                                      SourceForm form, Diagnostics& diagnostics);

}  // namespace rigbake
