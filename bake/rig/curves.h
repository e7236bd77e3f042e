// Named curves and other kept data, on their way from the inputs to the rig.
#pragma once

#include "formats/scene/scene.h"

namespace rigbake {

/// Gives the rig's last clips, which were merged from `later`, their curves and extras. A property whose node the rig
/// lacks goes to the first joint.
void carry_curves(Scene& rig, const Scene& later);

/// Adds the copyright notice of another input, unless the rig has it.
void carry_copyright(Scene& rig, const Scene& other);

/// Each curve drives the morphs of its name, unless its clip animates them itself. The curves then become morphs and
/// weight tracks, so that whatever cuts or retimes a clip treats them alike.
void attach_curves(Scene& rig);
/// Makes curves of them again, and drops those that never leave their rest value.
void detach_curves(Scene& rig);

}  // namespace rigbake
