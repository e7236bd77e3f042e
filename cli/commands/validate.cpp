#include "cli/commands/validate.h"

namespace rigbake {

Command validate_command() {
    return {{"validate"}, [](Fields&) {}, [](const Invocation&) { return usage_error("not built yet"); }};
}

}  // namespace rigbake
