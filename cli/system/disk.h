// Whole files in and out.
#pragma once

#include <optional>
#include <string>

#include "cli/system/native.h"
#include "cli/system/paths.h"
#include "formats/base/diagnostics.h"

namespace rigbake {

/// A failure adds `cannot_read`, or `over_limit` for a file that is too large.
std::optional<Bytes> read_whole_file(const std::string& path, Diagnostics& diagnostics);

/// Up to `most` bytes of a regular file, and none of anything else.
Bytes read_file_start(const std::string& path, size_t most);

/// Writes beside `path`, then renames, so that `path` always holds a whole file. Makes missing folders, and keeps
/// the mode of a file that it replaces. A failure adds `cannot_write` and leaves what was there.
/// This is for rigbake's own records. A file that the user names goes through `write_output`.
bool write_whole_file(const std::string& path, ByteSpan bytes, Diagnostics& diagnostics);
/// Deletes the unfinished files that killed runs left in `folder`.
void remove_abandoned_writes(const std::string& folder);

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

}  // namespace rigbake
