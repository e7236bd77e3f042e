#include "cli/batch/cache.h"

#include <algorithm>

#include "cli/asset/disk_files.h"
#include "cli/report/json.h"
#include "cli/system/disk.h"
#include "cli/system/hash.h"
#include "formats/base/codes/build.h"
#include "formats/base/text.h"
#include "formats/json/document.h"

// An entry is a hash of its key and of all that follows, a line of JSON, and then any bytes. There are two kinds.
// The one under an asset's key lists the files that its last bake read. The one under that key joined with those files'
// states holds the result. So a result is found only when every file that went into it is the same.

namespace rigbake {
namespace {

constexpr size_t kHashDigits = 32;
constexpr std::string_view kEntryExtension = ".entry";

std::string result_key(const std::string& key, const FileStates& files) {
    std::string text = key;
    for (const auto& [path, state] : files) text.append(1, '\0').append(path).append(1, '\0').append(state);
    return content_hash(bytes_of(text + "result"));
}

std::string entry_seal(const std::string& key, ByteSpan rest) {
    return content_hash(bytes_of(key + content_hash(rest)));
}

// The entry's JSON, which is taken off the front of `entry`.
Value take_head(Bytes& entry) {
    const auto end = std::find(entry.begin(), entry.end(), '\n');
    Diagnostics ignored;
    Value head = parse_json({entry.begin(), end}, "", ignored).value_or(Value());
    entry.erase(entry.begin(), end == entry.end() ? end : end + 1);
    return head;
}

}  // namespace

std::string Cache::path_of(const std::string& key) const {
    return join_path(folder_, key.substr(0, 2) + "/" + key.substr(2) + std::string(kEntryExtension));
}

std::optional<Bytes> Cache::read_entry(const std::string& key, Diagnostics& diagnostics) const {
    const std::string path = path_of(key);
    Diagnostics missing;
    std::optional<Bytes> entry = read_whole_file(path, missing);
    if (!entry) return std::nullopt;
    if (entry->size() < kHashDigits ||
        !as_text(*entry).starts_with(entry_seal(key, ByteSpan(*entry).subspan(kHashDigits)))) {
        diagnostics.note(codes::kCacheFault, {path}, "the cache entry is damaged, so the asset is baked afresh");
        return std::nullopt;
    }
    touch_file(path);  // for pruning
    entry->erase(entry->begin(), entry->begin() + kHashDigits);
    return entry;
}

void Cache::write_entry(const std::string& key, std::string_view head, ByteSpan body, Diagnostics& diagnostics) const {
    Bytes entry(kHashDigits + head.size() + 1 + body.size(), '\n');
    std::copy(body.begin(), body.end(), std::copy(head.begin(), head.end(), entry.begin() + kHashDigits) + 1);
    const std::string seal = entry_seal(key, ByteSpan(entry).subspan(kHashDigits));
    std::copy(seal.begin(), seal.end(), entry.begin());
    if (Diagnostics failure; !write_whole_file(path_of(key), entry, failure)) {
        diagnostics.warn(codes::kCacheFault, {folder_}, "the cache " + failure.all()[0].message);
    }
}

std::optional<Outcome> Cache::find(const std::string& key, Diagnostics& diagnostics) const {
    std::optional<Bytes> listing = read_entry(key, diagnostics);
    if (!listing) return std::nullopt;
    Outcome outcome;
    const Value paths = take_head(*listing);
    for (const Value& path : paths.items())
        outcome.files[path_from_json(path.text())] = file_state(path_from_json(path.text()));
    std::optional<Bytes> entry = read_entry(result_key(key, outcome.files), diagnostics);
    if (!entry) return std::nullopt;
    std::optional<Diagnostics> said = diagnostics_from_json(take_head(*entry));
    if (!said) return std::nullopt;
    outcome.diagnostics = std::move(*said);
    const Value beside = take_head(*entry);
    for (const auto& [name, image_key] : beside.members()) {
        std::optional<Bytes> image = read_entry(image_key.text(), diagnostics);
        if (!image) return std::nullopt;
        take_head(*image);
        outcome.beside[name] = std::move(*image);
    }
    if (!outcome.diagnostics.failed()) outcome.bytes = std::move(entry);
    return outcome;
}

void Cache::store(const std::string& key, const Outcome& outcome, Diagnostics& diagnostics) const {
    Value paths = Value::array();
    for (const auto& file : outcome.files) paths.push(path_to_json(file.first));
    Value beside = Value::object();
    for (const auto& [name, image] : outcome.beside)
        write_entry(beside.append(name, content_hash(image)).text(), "{}", image, diagnostics);
    write_entry(result_key(key, outcome.files),
                print_json(diagnostics_json(outcome.diagnostics)) + "\n" + print_json(beside),
                outcome.bytes ? ByteSpan(*outcome.bytes) : ByteSpan(), diagnostics);
    write_entry(key, print_json(paths), {}, diagnostics);
}

uint64_t Cache::prune(uint64_t max_bytes) const {
    std::vector<std::pair<FileStamp, std::string>> entries;
    std::set<std::string> folders;
    uint64_t total = 0, freed = 0;
    Diagnostics ignored;
    for (const std::string& name : list_files(folder_, ignored)) {
        // The folder is the user's choice, and may hold files that are not ours.
        if (!matches_wildcard("?\?/" + std::string(kHashDigits - 2, '?') + std::string(kEntryExtension), name))
            continue;
        const std::string path = join_path(folder_, name);
        folders.insert(folder_of(path));
        if (const std::optional<FileStamp> stamp = file_stamp(path)) {
            entries.emplace_back(*stamp, path);
            total += stamp->size;
        }
    }
    std::stable_sort(entries.begin(), entries.end(),
                     [](const auto& a, const auto& b) { return a.first.modified_ns < b.first.modified_ns; });
    for (const auto& [stamp, path] : entries) {
        if (total - freed > max_bytes && remove_file(path)) freed += stamp.size;
    }
    for (const std::string& folder : folders) remove_abandoned_writes(folder);
    return freed;
}

}  // namespace rigbake
