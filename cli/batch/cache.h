// Results by content. Entries are written by rename and carry their own hash, so any number of builds may share one
// cache without locks, and a damaged entry is only a miss.
#pragma once

#include <map>
#include <optional>

#include "cli/asset/beside.h"
#include "formats/base/bytes.h"
#include "formats/base/diagnostics.h"

namespace rigbake {

/// Paths, each with the `file_state` that a bake found there.
using FileStates = std::map<std::string, std::string>;

/// What baking an asset gave.
struct Outcome {
    std::optional<Bytes> bytes;  ///< Nothing if the asset is bad.
    Diagnostics diagnostics;
    FileStates files;
    FilesBeside beside;
};

class Cache {
public:
    explicit Cache(std::string folder) : folder_(std::move(folder)) {}

    /// `key` is a hash of the tool, the recipe and its inputs' content. The cache adds the files that those refer to.
    /// Trouble with the cache itself goes to `diagnostics`, as notes and warnings.
    std::optional<Outcome> find(const std::string& key, Diagnostics& diagnostics) const;
    void store(const std::string& key, const Outcome& outcome, Diagnostics& diagnostics) const;

    /// Deletes the entries that were used least recently, until the rest fit. Returns how many bytes that freed.
    uint64_t prune(uint64_t max_bytes) const;

private:
    std::string path_of(const std::string& key) const;
    std::optional<Bytes> read_entry(const std::string& key, Diagnostics& diagnostics) const;
    void write_entry(const std::string& key, std::string_view head, ByteSpan body, Diagnostics& diagnostics) const;

    std::string folder_;
};

}  // namespace rigbake
