#include "bake/clip/settings.h"

namespace rigbake {

void describe(Fields&, CodecSettings&) {}

}  // namespace rigbake
