// What earlier builds wrote into one output folder, and from what. It lets a build skip an asset without reading a
// file, explain a rebuild, and tell its own outputs from other people's. Losing it costs only time.
#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "cli/system/disk.h"
#include "formats/base/value.h"

namespace rigbake {

struct FileRecord {
    std::string path;
    std::string state;  ///< See `file_state`.
    std::string stamp;  ///< While the file has this stamp its state holds. Empty if it must be read to tell.
    bool operator==(const FileRecord&) const = default;
};

struct AssetRecord {
    std::string tool;
    Value recipe;
    std::vector<FileRecord> inputs;
    FileRecord output;                         ///< After a failed bake, still that of the last good one.
    std::vector<std::string> earlier_outputs;  ///< States that a killed build may have left the output in.
    Diagnostics diagnostics;
    std::string name;  ///< See `Job`.
};

/// Nanoseconds on the clock that stamps files.
int64_t file_clock_now();
/// A record of a file whose state was taken after `since`. It has a stamp only if no change since could share it.
FileRecord record_file(const std::string& path, std::string state, int64_t since);
/// Whether the file is as recorded. Reads it if the stamp does not tell, and then renews the stamp.
bool confirm_file(FileRecord& record);

class Ledger {
public:
    /// With `writable`, waits for any other build that holds the ledger, and holds it until destroyed.
    Ledger(std::string path, bool writable, Diagnostics& diagnostics);
    Ledger(const Ledger&) = delete;
    Ledger& operator=(const Ledger&) = delete;
    ~Ledger();

    /// Any thread may call these three. `put` is on disk when it returns, so it can precede the write it tells of.
    std::optional<AssetRecord> find(const std::string& output) const;
    void put(const std::string& output, const AssetRecord& record);
    void erase(const std::string& output);

    std::vector<std::string> outputs() const;
    /// Whether a build was cut short here, and may have left unfinished files.
    bool was_interrupted() const { return interrupted_; }

private:
    std::string path_;
    std::map<std::string, std::string> lines_;  ///< By output. Kept as text, which is a tenth of the size.
    mutable std::mutex mutex_;
    std::optional<File> lock_, journal_;
    bool changed_ = false, interrupted_ = false;
};

}  // namespace rigbake
