#include "cli/system/log.h"

#include <spdlog/logger.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <mutex>

#include "cli/report/text.h"

namespace rigbake {
namespace {

using Clock = std::chrono::steady_clock;

// Work shorter than the first needs no bar, and the eye follows no faster than the second.
constexpr auto kFirstDraw = std::chrono::milliseconds(300), kRedraw = std::chrono::milliseconds(80);
constexpr size_t kBarCells = 24;
constexpr std::string_view kEraseLine = "\r\x1B[K";

bool is_interactive() {
    const char* terminal = std::getenv("TERM");
    return isatty(STDERR_FILENO) && terminal && std::string_view(terminal) != "dumb";
}

// One for the process, as stderr is.
struct Console {
    spdlog::logger logger{"rigbake", std::make_shared<spdlog::sinks::stderr_sink_st>()};
    std::mutex mutex;
    bool bar_showing = false;
    Clock::time_point next_draw;

    Console() {
        logger.set_formatter(std::make_unique<spdlog::pattern_formatter>("%v", spdlog::pattern_time_type::utc, ""));
    }

    // The caller holds the mutex.
    void write(std::string_view text, bool is_bar) {
        if (bar_showing || !text.empty()) logger.info("{}{}", bar_showing ? kEraseLine : "", text);
        bar_showing = is_bar;
    }
};

Console& console() {
    static Console instance;
    return instance;
}

}  // namespace

void log_line(std::string_view line) {
    const std::lock_guard lock(console().mutex);
    console().write(std::string(line) + "\n", false);
}

void log_diagnostics(const Diagnostics& diagnostics, Severity least) {
    const bool colour = is_interactive() && !std::getenv("NO_COLOR");
    for (const Diagnostic& diagnostic : diagnostics.all()) {
        if (diagnostic.severity >= least) log_line(format_diagnostic(diagnostic, colour));
    }
}

Progress make_progress_bar() {
    if (!is_interactive()) return Context{}.progress;
    console().next_draw = Clock::now() + kFirstDraw;
    return [](std::string_view activity, uint64_t done, uint64_t total) {
        const std::lock_guard lock(console().mutex);
        if (total == 0 || Clock::now() < console().next_draw) return;
        console().next_draw = Clock::now() + kRedraw;
        done = std::min(done, total);
        const size_t filled = kBarCells * done / total;
        console().write(fmt::format("[{}{}] {:3}% {}", std::string(filled, '#'), std::string(kBarCells - filled, '-'),
                                    100 * done / total, terminal_safe(activity.substr(0, 44))),
                        true);
    };
}

void clear_progress_bar() {
    const std::lock_guard lock(console().mutex);
    console().write("", false);
}

}  // namespace rigbake
