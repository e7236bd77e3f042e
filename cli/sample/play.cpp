#include "cli/sample/play.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "bake/rig/names.h"
#include "bake/rig/one_or_many.h"
#include "cli/asset/inputs.h"
#include "cli/inspect/play.h"
#include "cli/sample/poses.h"
#include "formats/base/codes/input.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

constexpr double kMostTreeSteps = 1e7;
constexpr size_t kMostEventsListed = 10'000;

// "speed=1.5", or "speed=1.5@2" for two seconds in.
bool read_parameter_change(const Value& value, const Cursor& at, ParameterChange& change) {
    const std::string_view text = value.text();
    const size_t equals = text.rfind('=');
    const std::string_view rest = equals == std::string_view::npos ? "" : text.substr(equals + 1);
    const size_t sign = rest.find('@');
    const std::string_view number = trimmed(rest.substr(0, sign));
    change.parameter = trimmed(text.substr(0, equals));
    change.value = number == "true" ? 1 : number == "false" ? 0 : parse_number(number).value_or(NAN);
    change.seconds = sign == std::string_view::npos ? 0 : parse_number(trimmed(rest.substr(sign + 1))).value_or(-1);
    return (std::abs(change.value) <= Range{}.high && change.seconds >= 0) ||
           at.expected(value, "NAME=VALUE or NAME=VALUE@SECONDS, such as speed=1.5@2");
}

std::string six_places(double number) { return fmt::format("{:.6f}", std::abs(number) < 5e-7 ? 0 : number); }

void report_root_motion(std::span<const double> times, std::span<const rbk_motion> places, Report& report) {
    Table table{"Root motion since time 0", {">time", ">x", ">y", ">z", ">yaw"}};
    Value& list = report.json.set("root_motion", Value::array());
    for (size_t i = 0; i < times.size(); ++i) {
        const auto& [translation, yaw] = places[i];
        list.push(motion_json(places[i]));
        table.rows.push_back({fmt::format("{}", times[i]), six_places(translation[0]), six_places(translation[1]),
                              six_places(translation[2]), six_places(yaw)});
    }
    report.tables.push_back(std::move(table));
}

// Gathers the events of any number of steps.
class EventLog {
public:
    rbk_step next_step() {
        return {sizeof(rbk_step), static_cast<uint32_t>(events_.size() - count_), events_.data() + count_};
    }

    /// An event's time is `start` plus `direction` times how far into the step it came.
    void add(const rbk_step& step, double start, double direction = 1) {
        for (uint32_t i = 0; i < step.event_count; ++i) step.events[i].after = start + direction * step.events[i].after;
        count_ += step.event_count;
        missed_ += step.events_missed;
    }

    void report(const std::function<const char*(uint32_t)>& clip_name, Report& report) const {
        Table table{"Events", {">time", "event", "clip", ">weight"}};
        Value& list = report.json.set("events", Value::array());
        for (const rbk_event& event : std::span(events_).first(count_)) {
            const char* clip = clip_name(event.clip);
            list.push(Value::object({{"time", event.after},
                                     {"name", event.name},
                                     {"clip", clip},
                                     {"marker", event.marker != 0},
                                     {"weight", event.weight}}));
            table.rows.push_back({six_places(event.after), event.name, clip, fmt::format("{:.3f}", event.weight)});
        }
        if (count_ > 0) report.tables.push_back(std::move(table));
        if (missed_ == 0) return;
        report.diagnostics.warn(
            codes::kOverLimit, {},
            fmt::format("only the first {} events are listed, and {} more came; sample less time", count_, missed_));
    }

private:
    std::vector<rbk_event> events_ = std::vector<rbk_event>(kMostEventsListed);
    size_t count_ = 0;
    uint64_t missed_ = 0;
};

// A player with a clock, a place, and parameters to set as their times come.
class TreeRun {
public:
    TreeRun(const rbk_asset& asset, const rbk_tree& tree, rbk_player* player, double step_seconds)
        : asset_(asset), tree_(tree), player_(player), step_seconds_(step_seconds) {}

    bool schedule(std::span<const ParameterChange> changes, const std::string& file, Diagnostics& diagnostics) {
        const std::vector<std::string> names = tree_part_names(tree_, RBK_PARAMETER);
        for (const ParameterChange& change : changes) {
            const auto parameter = resolve_name({change.parameter, {file}}, names, "parameter", diagnostics);
            if (parameter) pending_.push_back({change.seconds, *parameter, narrow(change.value)});
        }
        std::stable_sort(pending_.begin(), pending_.end(), [](auto a, auto b) { return a.seconds < b.seconds; });
        return pending_.size() == changes.size();
    }

    void run_to(double seconds) {
        for (; next_ < pending_.size() && pending_[next_].seconds <= seconds; ++next_) {
            advance_to(pending_[next_].seconds);
            rbk_player_set_parameter(player_, pending_[next_].parameter, pending_[next_].value);
        }
        advance_to(seconds);
    }

    SampledFrame frame() {
        SampledFrame frame = rest_frame(asset_);
        const rbk_pose_buffers buffers{frame.pose.data(), frame.morphs.data(), rbk_count(&asset_, RBK_JOINT),
                                       rbk_count(&asset_, RBK_MORPH)};
        rbk_player_sample(player_, &buffers);
        return frame;
    }

    Value states() const {
        Value names = Value::array();
        for (uint32_t layer = 0; layer < rbk_tree_count(&tree_, RBK_LAYER); ++layer) {
            names.push(rbk_tree_name(&tree_, RBK_STATE, rbk_player_state(player_, layer)));
        }
        return names;
    }

    Value playing() const {
        std::vector<rbk_playing> clips(rbk_player_playing(player_, nullptr, 0));
        rbk_player_playing(player_, clips.data(), static_cast<uint32_t>(clips.size()));
        Value list = Value::array();
        for (const rbk_playing& clip : clips) {
            list.push(Value::object({{"clip", rbk_tree_name(&tree_, RBK_CLIP, clip.clip)},
                                     {"layer", clip.layer},
                                     {"time", clip.seconds},
                                     {"weight", clip.weight}}));
        }
        return list;
    }

    rbk_motion place{};
    EventLog events;

private:
    struct PendingChange {
        double seconds;
        uint32_t parameter;
        float value;
    };

    void advance_to(double seconds) {
        while (now_ < seconds) {
            const double next = std::min(seconds, now_ + step_seconds_);
            rbk_step step = events.next_step();
            rbk_player_advance(player_, next - now_, &step);
            rbk_motion_append(&place, &step.motion);
            events.add(step, now_);
            now_ = next;
        }
    }

    const rbk_asset& asset_;
    rbk_tree tree_;
    rbk_player* player_;
    double step_seconds_, now_ = 0;
    std::vector<PendingChange> pending_;
    size_t next_ = 0;
};

Table playing_table(std::span<const double> times, std::span<const Value> states, std::span<const Value> playing) {
    Table table{"Playing", {">time", "state", "clip", ">at", ">weight"}};
    for (size_t i = 0; i < times.size(); ++i) {
        for (const Value& clip : playing[i].items()) {
            table.rows.push_back({fmt::format("{}", times[i]),
                                  states[i][static_cast<size_t>(clip["layer"].number())].text(), clip["clip"].text(),
                                  six_places(clip["time"].number()), fmt::format("{:.3f}", clip["weight"].number())});
        }
    }
    return table;
}

bool check_tree_times(std::span<const double> times, double step_seconds, Diagnostics& diagnostics) {
    const auto [first, last] = std::minmax_element(times.begin(), times.end());
    if (*first < 0)
        return diagnostics.error(codes::kBadValue, {"", "--times"}, "a tree starts at time 0; give no earlier time");
    return *last / step_seconds <= kMostTreeSteps ||
           diagnostics.error(codes::kOverLimit, {"", "--times"},
                             fmt::format("{:g} s is more than {:g} steps away; raise --step", *last, kMostTreeSteps));
}

}  // namespace

void describe(Fields& fields, PlaySampleOptions& options) {
    fields.text("tree", options.tree, "The tree to play from time 0");
    const Value schema =
        Value::object({{"type", Value::array({"array", "string"})}, {"items", Value::object({{"type", "string"}})}});
    fields
        .custom("set", "Set a parameter of the tree, at the start or at a time; may be repeated", schema,
                one_or_many(options.changes, read_parameter_change))
        .shown_as("NAME=VALUE[@SECONDS]");
    fields.number("step", options.step_seconds, "The longest step in which the tree advances, in seconds", {1e-6, 1e9});
}

std::vector<SampledFrame> sample_tree(const rbk_asset& asset, const Repertoire& repertoire, const std::string& file,
                                      const PlaySampleOptions& options, std::span<const double> times, Report& report) {
    const auto index = resolve_name({options.tree, {file}}, repertoire.trees, "tree", report.diagnostics);
    if (!index || !check_tree_times(times, options.step_seconds, report.diagnostics)) return {};
    const rbk_tree& tree = repertoire.trees[*index].handle;
    Bytes memory;
    rbk_player* player = start_player(repertoire.trees[*index], repertoire, file, memory, report.diagnostics);
    if (!player) return {};
    TreeRun run(asset, tree, player, options.step_seconds);
    if (!run.schedule(options.changes, file, report.diagnostics)) return {};
    std::vector<size_t> order(times.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) { return times[a] < times[b]; });
    std::vector<SampledFrame> frames(times.size());
    std::vector<rbk_motion> places(times.size());
    std::vector<Value> states(times.size()), playing(times.size());
    for (const size_t i : order) {
        run.run_to(times[i]);
        frames[i] = run.frame();
        places[i] = run.place;
        states[i] = run.states();
        playing[i] = run.playing();
    }
    report.json.set("states", Value::array_of(states));
    report.json.set("playing", Value::array_of(playing));
    report.tables.push_back(playing_table(times, states, playing));
    report_root_motion(times, places, report);
    run.events.report([&](uint32_t clip) { return rbk_tree_name(&tree, RBK_CLIP, clip); }, report);
    return frames;
}

void sample_motion(const Offered<rbk_clip>& clip, std::span<const double> times, rbk_wrap wrap, Report& report) {
    const rbk_clip& handle = clip.handle;
    rbk_playback_info info{sizeof(info)};
    rbk_playback_describe(&handle, &info);
    if (info.root_joint != RBK_NONE) {
        std::vector<rbk_motion> places(times.size());
        for (size_t i = 0; i < times.size(); ++i) rbk_clip_root_motion(&handle, 0, times[i], wrap, &places[i]);
        report_root_motion(times, places, report);
    }
    if (info.event_count == 0) return;
    EventLog events;
    rbk_step step = events.next_step();
    rbk_clip_step(&handle, 0, times.back(), wrap, &step);
    events.add(step, 0, times.back() < 0 ? -1 : 1);
    events.report([&](uint32_t) { return clip.name.c_str(); }, report);
}

}  // namespace rigbake
