// Settings that were given and can have no effect. Each gets the note `not_applied`.
#pragma once

#include "cli/asset/recipe.h"

namespace rigbake {

/// "--in-place", or "--no-meshes" for a switch that is off.
std::string flag_for(const Member& setting);

/// Those that need another setting, or that shape what the recipe leaves out.
Diagnostics find_idle_settings(const Recipe& recipe);

/// Those that shape or judge only an .rbk file, for a compact glTF that is made without one.
Diagnostics find_settings_lost_in_gltf(const Recipe& recipe, bool takes_a_level);

/// The flags that this command has no use for with these inputs, judged by the policy among them. A recipe serves
/// every command, so its keys are not held to this.
Diagnostics find_idle_flags(std::string_view command, std::span<const std::string> inputs, const Value& flags);

}  // namespace rigbake
