#pragma once

#include "bake/unbake/unbake.h"
#include "cli/asset/inputs.h"
#include "cli/command.h"

namespace rigbake {

/// What a file holds, in one form whether it is baked or not.
struct Contents {
    Recipe recipe;                     ///< As `LoadedAsset::recipe`.
    Scene scene;                       ///< Canonical.
    OpenAsset cooked;                  ///< Has the same joints, and the paths and physics.
    std::vector<BakedMotion> motions;  ///< One for each clip; none for sources as they were authored.
    RotationCodes rotations;           ///< Of the compact form.
};

enum class SourceForm : uint8_t {
    kAuthored,  ///< With their own keys and every influence. A note names the settings that would edit or compress.
    kBaked,     ///< As the runtime would play them.
    kCompact,   ///< With every edit, and rounded for a compact glTF; a baked file is rounded too.
};

struct ContentsOptions : UnbakeOptions {
    bool libraries = false;  ///< Add their clips too, unless the asset has those names already.
};

/// Reads one baked file, or else sources or a recipe with the settings of `invocation`.
std::optional<Contents> load_contents(std::span<const std::string> inputs, const Invocation& invocation,
                                      SourceForm form, Diagnostics& diagnostics, ContentsOptions options = {});

}  // namespace rigbake
