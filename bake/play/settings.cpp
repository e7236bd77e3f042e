#include "bake/play/settings.h"

namespace rigbake {

void describe(Fields&, MotionSettings&) {}

void describe(Fields&, PlaySettings&) {}

}  // namespace rigbake
