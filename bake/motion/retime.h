// Changes to a clip's time that lose nothing between the keys.
#pragma once

#include "formats/scene/scene.h"

namespace rigbake {

void reverse_clip(Clip& clip);
/// A `speed` of 2 halves the clip's length.
void change_speed(Clip& clip, double speed);

}  // namespace rigbake
