#include "bake/lint/settings.h"

namespace rigbake {

void describe(Fields&, LintSettings&) {}

}  // namespace rigbake
