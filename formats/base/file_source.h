#pragma once

#include <optional>
#include <string>

#include "formats/base/bytes.h"
#include "formats/base/diagnostics.h"

namespace rigbake {

/// The only way to read a file outside `cli`, so that every read reaches the depfile and the cache key.
class FileSource {
public:
    virtual ~FileSource() = default;

    /// Reads a file that the user named. A failure adds an error.
    virtual std::optional<Bytes> read(const std::string& path, Diagnostics& diagnostics) = 0;

    /// Reads a file that `from.file` refers to. `reference` is a plain path (no URI escapes; either slash), relative to
    /// that file's folder. A file that is missing, or outside the folders that may be read, adds a diagnostic of
    /// `severity` at `from`; pass a list of your own to try several places quietly.
    virtual std::optional<Bytes> read_reference(const Location& from, const std::string& reference, Severity severity,
                                                Diagnostics& diagnostics) = 0;

    /// For an image that is not at `reference`: those with its stem that fit best, in the folders that may be read, as
    /// references from `from.file`.
    virtual std::vector<std::string> similar_images(const Location& /*from*/, const std::string& /*reference*/) {
        return {};
    }
};

/// What an importer is given.
struct Input {
    std::string path;
    ByteSpan bytes;
    FileSource& files;
    std::string encoding = {};  ///< Of text that is not UTF-8, by iconv's name. Empty if the user named none.

    /// Some text of this input, as UTF-8. Without an `encoding`, stray bytes are Windows-1252, which a note says.
    std::string text(std::string_view stored, Diagnostics& diagnostics) const;
    /// The same for a whole file, whose byte order mark, if it has one, overrules `encoding`.
    std::string file_text(ByteSpan stored, Diagnostics& diagnostics) const;
};

}  // namespace rigbake
