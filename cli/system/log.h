// Everything that goes to stderr.
#pragma once

#include "bake/context.h"

namespace rigbake {

/// Prints a line, above the progress bar if one is showing. `line` must already be safe for a terminal.
void log_line(std::string_view line);
/// Prints each diagnostic of at least this severity, in colour on a terminal.
void log_diagnostics(const Diagnostics& diagnostics, Severity least = Severity::kNote);

/// Draws a bar while work takes long, if stderr is a terminal. Any thread may call the result.
Progress make_progress_bar();
void clear_progress_bar();

}  // namespace rigbake
