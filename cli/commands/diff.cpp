#include "cli/commands/diff.h"

namespace rigbake {

Command diff_command() {
    return {{"diff"}, [](Fields&) {}, [](const Invocation&) { return usage_error("not built yet"); }};
}

}  // namespace rigbake
