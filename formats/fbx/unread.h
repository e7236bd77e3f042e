#pragma once

#include "formats/fbx/rig.h"

namespace rigbake::fbx {

/// Names in a note each kind of object, record and property that no part of the reader has looked up, unless it holds
/// its default or only records the state of an editor. Call it last.
void note_unread(const Document& document, const Rig& rig);

}  // namespace rigbake::fbx
