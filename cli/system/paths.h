// Paths as text. They are kept with forward slashes, which every system takes.
#pragma once

#include <string>

namespace rigbake {

/// On Windows, the path with each backslash as a slash. Elsewhere a backslash is part of a name.
std::string with_slashes(std::string path);
/// The length of the "/" that an absolute path begins with, or on Windows the "C:/" or "//"; 0 for a relative one.
size_t root_length(std::string_view path);

/// The folder of a bare name is "", which stands for the working directory.
std::string folder_of(const std::string& path);
std::string join_path(const std::string& folder, const std::string& path);
/// `join_path` for a path that was written in a file, perhaps on Windows, with backslashes.
std::string written_path(const std::string& folder, std::string path);
std::string with_extension(const std::string& path, std::string_view extension);
/// `extension` is in lower case with its dot; the path's may be in any case.
bool has_extension(std::string_view path, std::string_view extension);
/// Whether the name is that of a glTF, GLB, FBX, BVH or SVG file.
bool has_source_extension(std::string_view path);
/// The path from `folder` to `path`, each of which is absolute or relative to the working directory. It is absolute if
/// they are on different drives.
std::string relative_path(const std::string& path, const std::string& folder);

}  // namespace rigbake
