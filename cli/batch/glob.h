#pragma once

#include <map>
#include <string>
#include <vector>

#include "formats/base/diagnostics.h"

namespace rigbake {

/// In a glob `*` and `?` stand for characters of one name, and `**` for any number of folders. Letter case is ignored,
/// so that a manifest means the same on every file system and `*.fbx` finds `WALK.FBX`.
bool glob_matches(std::string_view glob, std::string_view path);
bool has_wildcard(std::string_view glob);
/// The folders before the first wildcard.
std::string fixed_folder(const std::string& glob);
/// Adds the folders in which a new file could match: that one, and those below it if the glob goes deeper.
void add_searched_folders(const std::string& glob, std::vector<std::string>& folders);

/// Paths that many globs are tried on. A glob meets only those that start, or end, as it does.
class PathIndex {
public:
    explicit PathIndex(std::vector<std::string> paths = {});

    /// The places of the paths that match, ascending.
    std::vector<size_t> matching(std::string_view glob) const;
    const std::string& operator[](size_t place) const { return paths_[place]; }

private:
    std::vector<std::string> paths_;
    std::vector<std::pair<std::string, size_t>> forwards_, backwards_;  ///< Sorted, in lower case.
};

/// Expands globs against the working directory, listing each folder once.
class GlobExpander {
public:
    /// The sorted files that match. A path without wildcards, or one that exists as written, stands for itself.
    std::vector<std::string> expand(const std::string& glob, Diagnostics& diagnostics);

private:
    std::map<std::string, PathIndex> listings_;
};

}  // namespace rigbake
