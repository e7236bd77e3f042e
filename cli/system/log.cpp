#include "cli/system/log.h"

#include <spdlog/logger.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/ansicolor_sink.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <atomic>
#include <chrono>

#include "cli/system/native.h"
#include "cli/system/terminal.h"

namespace rigbake {
namespace {

using Clock = std::chrono::steady_clock;

// Work shorter than the first needs no bar, and the eye follows no faster than the second.
constexpr auto kFirstDraw = std::chrono::milliseconds(300), kRedraw = std::chrono::milliseconds(80);
constexpr size_t kBarCells = 24;
constexpr spdlog::level::level_enum kLevelOfSeverity[] = {spdlog::level::info, spdlog::level::warn, spdlog::level::err};

// A line as it is, with its "warning:" marked for the sink to colour.
struct SeverityMarker final : spdlog::formatter {
    void format(const spdlog::details::log_msg& message, spdlog::memory_buf_t& out) override {
        const std::string_view line(message.payload.data(), message.payload.size());
        const auto severity = static_cast<Severity>(message.level - spdlog::level::info);
        const std::string label = fmt::format(" {}:", severity_name(severity));
        if (const size_t at = line.find(label); at != std::string_view::npos) {
            message.color_range_start = at + 1;
            message.color_range_end = at + label.size();
        }
        fmt::format_to(std::back_inserter(out), "{}\n", line);
    }
    std::unique_ptr<spdlog::formatter> clone() const override { return std::make_unique<SeverityMarker>(); }
};

// One for the process, as stderr is. spdlog's console sinks share a lock.
struct Console {
    spdlog::logger lines{"lines"}, bar{"bar", std::make_shared<spdlog::sinks::stderr_sink_mt>()};
    std::atomic<bool> bar_showing = false;
    std::atomic<Clock::time_point> next_draw;

    Console() {
        const bool interactive = has_terminal();
        const auto sink = std::make_shared<spdlog::sinks::ansicolor_stderr_sink_mt>(
            interactive && !environment_variable("NO_COLOR") ? spdlog::color_mode::always : spdlog::color_mode::never);
        sink->set_color(spdlog::level::info, "\x1B[1;36m");
        sink->set_formatter(std::make_unique<SeverityMarker>());
        lines.sinks().push_back(sink);
        // Each drawing erases the line, and stays on it.
        bar.set_formatter(
            std::make_unique<spdlog::pattern_formatter>("\r\x1B[K%v", spdlog::pattern_time_type::utc, ""));
        if (!interactive) bar.set_level(spdlog::level::off);
    }
};

Console& console() {
    static Console instance;
    return instance;
}

}  // namespace

void start_log(bool quiet) {
    console().next_draw = Clock::now() + kFirstDraw;
    if (!quiet) return;
    console().lines.set_level(spdlog::level::warn);
    console().bar.set_level(spdlog::level::off);
}

void log_line(std::string_view line) {
    clear_progress_bar();
    console().lines.info(line);
}

void log_diagnostics(const Diagnostics& diagnostics) {
    clear_progress_bar();
    for (const Diagnostic& each : diagnostics.all()) {
        console().lines.log(kLevelOfSeverity[static_cast<size_t>(each.severity)], format_diagnostic(each));
    }
}

void log_progress(std::string_view activity, uint64_t done, uint64_t total) {
    Console& shown = console();
    if (total == 0 || !shown.bar.should_log(spdlog::level::info) || Clock::now() < shown.next_draw.load()) return;
    shown.next_draw = Clock::now() + kRedraw;
    done = std::min(done, total);
    shown.bar.info("[{:-<{}}] {:3}% {}", std::string(kBarCells * done / total, '#'), kBarCells, 100 * done / total,
                   terminal_safe(activity.substr(0, 44)));
    shown.bar_showing = true;
}

void clear_progress_bar() {
    if (console().bar_showing.exchange(false)) console().bar.info("");
}

}  // namespace rigbake
