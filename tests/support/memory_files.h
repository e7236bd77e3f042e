#pragma once

#include <map>
#include <string>

#include "formats/base/codes/input.h"
#include "formats/base/file_source.h"

namespace rigbake::test {

/// Files by their exact name, with no folders. For tests and fuzzers of importers.
struct MemoryFiles : FileSource {
    std::map<std::string, Bytes> files;

    std::optional<Bytes> read(const std::string& path, Diagnostics& diagnostics) override {
        return read_reference({path}, path, Severity::kError, diagnostics);
    }

    std::optional<Bytes> read_reference(const Location& from, const std::string& reference, Severity severity,
                                        Diagnostics& diagnostics) override {
        if (const auto found = files.find(reference); found != files.end()) return found->second;
        diagnostics.add({severity, codes::kMissingFile, from, "'" + reference + "' is missing"});
        return std::nullopt;
    }
};

}  // namespace rigbake::test
