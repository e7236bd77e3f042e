// The numbers behind the page's plot of error over time.
#pragma once

#include "bake/context.h"
#include "formats/base/value.h"
#include "rbk/core.h"

namespace rigbake {

struct Scene;
struct Settings;

/// For each clip of `asset`, a list of [seconds, metres, joint], measured where `settings` had the bake measure it.
/// `rig` is the scene that the clips were compressed from.
Value error_plots(const rbk_asset& asset, const Scene& rig, const Settings& settings, const Context& context);

}  // namespace rigbake
