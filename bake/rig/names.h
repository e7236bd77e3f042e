#pragma once

#include <span>

#include "bake/rig/settings.h"
#include "formats/base/diagnostics.h"
#include "formats/scene/scene.h"

namespace rigbake {

/// Makes every name valid UTF-8, applies `joint_names`, and gives each node, morph and clip a name of its own.
/// The first of equal names keeps it, and a suffix never takes a name that the file uses.
void settle_names(Scene& scene, std::span<const NamePair> joint_names, Diagnostics& diagnostics);

/// The clips' part of that, for when more have joined.
void settle_clip_names(Scene& scene, Diagnostics& diagnostics);

/// Whether an exporter made this clip name up: "Take 001", "mixamo.com".
bool is_meaningless_clip_name(std::string_view name);

/// The name in lower case without its namespace: "mixamorig:Hips" and "Armature|hips" are both "hips".
std::string bare_joint_name(std::string_view name);

template <class Named>
std::vector<std::string> names_of(const std::vector<Named>& items) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const Named& item : items) names.push_back(item.name);
    return names;
}

}  // namespace rigbake
