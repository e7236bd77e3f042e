#include "cli/commands/export.h"

namespace rigbake {

Command export_command() {
    return {{"export"}, [](Fields&) {}, [](const Invocation&) { return usage_error("not built yet"); }};
}

}  // namespace rigbake
