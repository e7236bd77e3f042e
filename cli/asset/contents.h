#pragma once

#include "cli/asset/inputs.h"
#include "cli/command.h"
#include "formats/scene/scene.h"

namespace rigbake {

/// What a file holds, in one form whether it is baked or not.
struct Contents {
    Scene scene;       ///< Canonical. From sources it has lost nothing to compression.
    OpenAsset cooked;  ///< Has the same joints, and the paths and physics.
};

/// Reads one baked file, or else sources or a recipe with the settings of `invocation`.
std::optional<Contents> load_contents(std::span<const std::string> inputs, const Invocation& invocation,
                                      Diagnostics& diagnostics);

}  // namespace rigbake
