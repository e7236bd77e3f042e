// Where tests find their inputs and put their outputs.
#pragma once

#include <string>
#include <string_view>

#include "formats/base/bytes.h"

namespace rigbake::test {

/// Absolute paths below the checkout and the build folder.
std::string source_path(std::string_view relative);
std::string build_path(std::string_view relative);
/// A file of the optional corpus, which lies beside the checkout; empty if it is not there, and the test then skips.
std::string corpus_path(std::string_view relative);

/// Throws if the file cannot be read.
Bytes read_file(const std::string& path);
std::string read_text(const std::string& path);

/// A new, empty folder that is deleted with this object.
class Scratch {
public:
    Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();

    const std::string& path() const { return path_; }
    std::string operator/(std::string_view relative) const { return path_ + "/" + std::string(relative); }
    /// Makes the folders on the way, and returns the file's path.
    std::string write(std::string_view relative, std::string_view contents) const;

private:
    std::string path_;
};

}  // namespace rigbake::test
