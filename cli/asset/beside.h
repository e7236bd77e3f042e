// The images that --texture-folder puts beside a baked file.
#pragma once

#include <map>

#include "formats/base/diagnostics.h"
#include "formats/scene/scene.h"

namespace rigbake {

/// By their paths from the baked file's folder.
using FilesBeside = std::map<std::string, Bytes>;

/// Moves them out of the rig that was baked.
FilesBeside take_files_beside(Scene& rig);

/// The first that is missing beside `output`, or differs; empty if there is none.
std::string stale_file_beside(const std::string& output, const FilesBeside& files);
/// Writes those that are. Call it before writing `output`: their names follow their content, so the old one stays
/// whole.
bool write_files_beside(const std::string& output, const FilesBeside& files, Diagnostics& diagnostics);

}  // namespace rigbake
