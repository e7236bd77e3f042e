// Whole files in and out.
#pragma once

#include <optional>
#include <string>

#include "formats/base/bytes.h"
#include "formats/base/diagnostics.h"

namespace rigbake {

/// A failure adds `cannot_read`, or `over_limit` for a file that is too large.
std::optional<Bytes> read_whole_file(const std::string& path, Diagnostics& diagnostics);

/// Writes beside `path`, then renames, so that `path` always holds a whole file. Makes missing folders, and keeps
/// the mode of a file that it replaces. A failure adds `cannot_write` and leaves what was there.
/// This is for rigbake's own records. A file that the user names goes through `write_output`.
bool write_whole_file(const std::string& path, ByteSpan bytes, Diagnostics& diagnostics);
/// Deletes the unfinished files that killed runs left in `folder`.
void remove_abandoned_writes(const std::string& folder);

/// What shows that a file has not changed, without reading it.
struct FileStamp {
    uint64_t size = 0, inode = 0;
    int64_t modified_ns = 0, changed_ns = 0;
    bool operator==(const FileStamp&) const = default;
};
/// Nothing unless `path` is a regular file, or a link to one.
std::optional<FileStamp> file_stamp(const std::string& path);
bool is_folder(const std::string& path);
bool same_file(const std::string& a, const std::string& b);

/// The files below `folder`, relative to it and sorted. Hidden entries are left out, and links to folders are not
/// followed.
std::vector<std::string> list_files(const std::string& folder, Diagnostics& diagnostics);
std::vector<std::string> list_folders(const std::string& folder, Diagnostics& diagnostics);
/// `paths`, with each folder replaced by the .json files below it. A folder without any is an error.
std::vector<std::string> json_files(std::span<const std::string> paths, Diagnostics& diagnostics);

/// These work on the text alone. The folder of a bare name is "", which stands for the working directory.
std::string folder_of(const std::string& path);
std::string join_path(const std::string& folder, const std::string& path);
/// `join_path` for a path that was written in a file, perhaps on Windows, with backslashes.
std::string written_path(const std::string& folder, std::string path);
std::string with_extension(const std::string& path, std::string_view extension);
/// `extension` is in lower case with its dot; the path's may be in any case.
bool has_extension(std::string_view path, std::string_view extension);
/// Whether the name is that of a glTF, GLB, FBX, BVH or SVG file.
bool has_source_extension(std::string_view path);
/// The path from `folder` to `path`, each of which is absolute or relative to the working directory.
std::string relative_path(const std::string& path, const std::string& folder);

}  // namespace rigbake
