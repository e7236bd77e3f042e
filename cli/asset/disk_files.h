#pragma once

#include <map>

#include "formats/base/file_source.h"

namespace rigbake {

/// The hash of a file's content or, if there is no such file, a text that changes when one appears in any letter case.
std::string file_state(const std::string& path);

/// A path need not be UTF-8, and JSON must be. These escape the difference, and control characters, with "%XX".
std::string path_to_json(std::string_view path);
std::string path_from_json(std::string_view text);

/// Reads files for one asset, keeps references within the folders that it may use, and records what it read.
/// A file may refer to anything below its own folder, below the nearest folder above it that holds `rigbake.json` or
/// `.git`, or below a path given to `allow`. Links are resolved before the test. Not thread-safe.
class DiskFiles : public FileSource {
public:
    void allow(const std::string& path) { allowed_.push_back(path); }

    std::optional<Bytes> read(const std::string& path, Diagnostics& diagnostics) override;
    std::optional<Bytes> read_reference(const Location& from, const std::string& reference, Severity severity,
                                        Diagnostics& diagnostics) override;
    std::vector<std::string> similar_images(const Location& from, const std::string& reference) override;

    /// Records which sources and recipes a folder holds, as a read of its path with a slash at the end.
    void watch_folder(const std::string& folder);

    /// Each path that was tried, and each `search_as_path`, with its `file_state` at that moment.
    const std::map<std::string, std::string>& reads() const { return reads_; }

private:
    bool may_read(const std::string& from, const std::string& path) const;

    std::vector<std::string> allowed_;
    std::map<std::string, std::string> reads_;
};

}  // namespace rigbake
