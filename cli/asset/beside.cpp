#include "cli/asset/beside.h"

#include "cli/system/disk.h"
#include "cli/system/output.h"

namespace rigbake {
namespace {

// A name that holds the hash of an image is nobody's work, whatever has become of the bytes.
constexpr OutputKind kImageOutput{"an image", "*"};

bool holds_already(const std::string& path, const Bytes& bytes) {
    Diagnostics missing;
    return read_whole_file(path, missing) == bytes;
}

}  // namespace

FilesBeside take_files_beside(Scene& rig) {
    FilesBeside files;
    for (Image& image : rig.images) {
        if (image.is_beside) files[image.reference] = std::move(image.bytes);
    }
    return files;
}

std::string stale_file_beside(const std::string& output, const FilesBeside& files) {
    for (const auto& [name, bytes] : files) {
        if (std::string path = join_path(folder_of(output), name); !holds_already(path, bytes)) return path;
    }
    return "";
}

bool write_files_beside(const std::string& output, const FilesBeside& files, Diagnostics& diagnostics) {
    for (const auto& [name, bytes] : files) {
        const std::string path = join_path(folder_of(output), name);
        if (!holds_already(path, bytes) && !write_output(path, bytes, kImageOutput, false, diagnostics)) return false;
    }
    return true;
}

}  // namespace rigbake
