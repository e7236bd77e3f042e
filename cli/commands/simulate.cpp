#include "cli/commands/simulate.h"

namespace rigbake {

Command simulate_command() {
    return {{"simulate"}, [](Fields&) {}, [](const Invocation&) { return usage_error("not built yet"); }};
}

}  // namespace rigbake
