#pragma once

#include "bake/context.h"
#include "formats/scene/source.h"

namespace rigbake {

struct Settings;

/// What some sources hold, with nothing lost to compression.
struct Uncompressed {
    Scene scene;   ///< Canonical, with its clips merged and selected and its weights repaired.
    Bytes cooked;  ///< A baked file of the same joints, with only the paths and the physics.
};

/// Nothing after an error.
std::optional<Uncompressed> assemble_uncompressed(std::vector<Source> sources, const Settings& settings,
                                                  const Context& context, Diagnostics& diagnostics);

}  // namespace rigbake
