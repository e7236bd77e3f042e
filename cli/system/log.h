// Everything that goes to stderr. Any thread may log.
#pragma once

#include <functional>

#include "formats/base/diagnostics.h"

namespace rigbake {

/// Call it as the work starts. With `quiet` only warnings and errors are shown: no notes, and no progress bar.
void start_log(bool quiet);
/// A line at the level of a note. It must already be safe for a terminal.
void log_line(std::string_view line);
/// A line for each, at the level of its severity, which a terminal shows in colour.
void log_diagnostics(const Diagnostics& diagnostics);

/// Draws a bar once the work has taken a while, if stderr is a terminal. The next line replaces it.
void log_progress(std::string_view activity, uint64_t done, uint64_t total);
void clear_progress_bar();

}  // namespace rigbake
