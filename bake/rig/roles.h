#pragma once

#include <span>

#include "bake/rig/settings.h"
#include "formats/base/diagnostics.h"
#include "formats/scene/source.h"

namespace rigbake {

/// Sets `Node::role` in each of the canonical `sources` that has the joint, in place of what its file declares.
/// A joint that none of them has is an error.
void assign_roles(std::span<const NamePair> roles, std::span<Source> sources, Diagnostics& diagnostics);

}  // namespace rigbake
