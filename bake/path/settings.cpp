#include "bake/path/settings.h"

namespace rigbake {

void describe(Fields&, PathSettings&) {}

}  // namespace rigbake
