#pragma once

#include <span>

#include "bake/context.h"
#include "bake/rig/reference.h"
#include "formats/scene/scene.h"

namespace rigbake {

/// Gives the named meshes that have no skin a new one, with at most four influences a vertex. Their vertices move into
/// model space. `file_axes` is what `canonicalise` turned the rig's file by.
void auto_skin(Scene& rig, const Affine& file_axes, std::span<const NameRef> names, const Context& context,
               Diagnostics& diagnostics);

}  // namespace rigbake
