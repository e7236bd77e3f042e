#include "cli/batch/ledger.h"

#include <fmt/format.h>

#include <chrono>

#include "cli/asset/disk_files.h"
#include "cli/report/json.h"
#include "cli/system/log.h"
#include "formats/json/document.h"

// The file has a line for each record: the output's name, a tab, and JSON. While a build runs, new lines are appended
// to a journal beside it; the last line for an output wins, and one that was cut short is ignored.

namespace rigbake {
namespace {

constexpr int64_t kSecond = 1'000'000'000;

std::string stamp_text(const FileStamp& stamp) {
    return fmt::format("{:x}.{:x}.{:x}.{:x}", stamp.size, stamp.inode, stamp.modified_ns, stamp.changed_ns);
}

Value file_record_json(const FileRecord& file) {
    return Value::array({path_to_json(file.path), file.state, file.stamp});
}
FileRecord file_record_from(const Value& list) {
    return {path_from_json(list[size_t{0}].text()), list[1].text(), list[2].text()};
}

void read_ledger_lines(const std::string& path, std::map<std::string, std::string>& lines) {
    Diagnostics missing;
    const Bytes bytes = read_whole_file(path, missing).value_or(Bytes());
    std::string_view text = as_text(bytes);
    for (size_t end = 0; (end = text.find('\n')) != std::string_view::npos; text.remove_prefix(end + 1)) {
        const std::string_view line = text.substr(0, end);
        const size_t tab = line.find('\t');
        if (tab != std::string_view::npos && line.ends_with('}'))
            lines[path_from_json(line.substr(0, tab))] = line.substr(tab + 1);
    }
}

}  // namespace

int64_t file_clock_now() {
    return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

FileRecord record_file(const std::string& path, std::string state, int64_t since) {
    const std::optional<FileStamp> stamp = file_stamp(path);
    // File times move in ticks: of up to 10 ms on Linux, and up to 2 s where they have no fraction.
    const bool settled =
        stamp && stamp->changed_ns + (stamp->changed_ns % kSecond ? kSecond / 40 : 3 * kSecond) < since;
    return {path, std::move(state), settled ? stamp_text(*stamp) : ""};
}

bool confirm_file(FileRecord& record) {
    if (const std::optional<FileStamp> stamp = file_stamp(record.path); stamp && stamp_text(*stamp) == record.stamp)
        return true;
    const int64_t now = file_clock_now();
    if (file_state(record.path) != record.state) return false;
    record = record_file(record.path, record.state, now);
    return true;
}

Ledger::Ledger(std::string path, bool writable, Diagnostics& diagnostics) : path_(std::move(path)) {
    const std::string ignore_file = join_path(folder_of(path_), ".gitignore");
    if (writable && (file_stamp(ignore_file) || write_whole_file(ignore_file, bytes_of("*\n"), diagnostics))) {
        if (!lock_.emplace(path_ + ".lock", File::kAppend).is_open()) {
            lock_.reset();
        } else if (!lock_->lock(false)) {
            log_line("Waiting for another build of this output folder...");
            lock_->lock(true);
        }
    }
    read_ledger_lines(path_, lines_);
    changed_ = interrupted_ = file_stamp(path_ + ".journal").has_value();
    if (interrupted_) read_ledger_lines(path_ + ".journal", lines_);
}

Ledger::~Ledger() {
    journal_.reset();
    if (lock_ && changed_) {
        std::string text;
        for (const auto& [output, json] : lines_) text += fmt::format("{}\t{}\n", path_to_json(output), json);
        // On failure the journal stays, and the next build reads it.
        if (Diagnostics ignored; write_whole_file(path_, bytes_of(text), ignored)) remove_file(path_ + ".journal");
    }
}

std::optional<AssetRecord> Ledger::find(const std::string& output) const {
    std::unique_lock lock(mutex_);
    const auto found = lines_.find(output);
    if (found == lines_.end()) return std::nullopt;
    const std::string line = found->second;
    lock.unlock();

    Diagnostics ignored;
    const Value json = parse_json(bytes_of(line), "", ignored).value_or(Value());
    std::optional<Diagnostics> said = diagnostics_from_json(json["diagnostics"]);
    if (!json.is_object()) return std::nullopt;
    // A record with codes of another release still tells which output is ours; without a tool it is never current.
    AssetRecord record{said ? json["tool"].text() : "",
                       json["recipe"],
                       {},
                       file_record_from(json["output"]),
                       {},
                       said.value_or(Diagnostics()),
                       path_from_json(json["name"].text())};
    for (const Value& input : json["inputs"].items()) record.inputs.push_back(file_record_from(input));
    for (const Value& state : json["earlier"].items()) record.earlier_outputs.push_back(state.text());
    return record;
}

void Ledger::put(const std::string& output, const AssetRecord& record) {
    Value inputs = Value::array();
    for (const FileRecord& input : record.inputs) inputs.push(file_record_json(input));
    std::string json = print_json(Value::object({{"tool", record.tool},
                                                 {"name", path_to_json(record.name)},
                                                 {"recipe", record.recipe},
                                                 {"inputs", inputs},
                                                 {"output", file_record_json(record.output)},
                                                 {"earlier", Value::array_of(record.earlier_outputs)},
                                                 {"diagnostics", diagnostics_json(record.diagnostics)}}));
    // It starts on a new line, in case the last was cut short.
    const std::string line = fmt::format("\n{}\t{}\n", path_to_json(output), json);
    const std::lock_guard lock(mutex_);
    if (!lock_ || lines_[output] == json) return;
    lines_[output] = std::move(json);
    changed_ = true;
    if (!journal_) journal_.emplace(path_ + ".journal", File::kAppend);
    journal_->write(bytes_of(line));  // if it fails, the destructor tries again
}

void Ledger::erase(const std::string& output) {
    const std::lock_guard lock(mutex_);
    changed_ = lines_.erase(output) > 0 || changed_;
}

std::vector<std::string> Ledger::outputs() const {
    std::vector<std::string> names;
    names.reserve(lines_.size());
    for (const auto& line : lines_) names.push_back(line.first);
    return names;
}

}  // namespace rigbake
