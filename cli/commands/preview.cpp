#include "cli/commands/preview.h"

namespace rigbake {

Command preview_command() {
    return {{"preview"}, [](Fields&) {}, [](const Invocation&) { return usage_error("not built yet"); }};
}

}  // namespace rigbake
