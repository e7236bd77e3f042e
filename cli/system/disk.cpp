#include "cli/system/disk.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <random>
#include <thread>

#include "formats/base/codes/input.h"
#include "formats/base/codes/run.h"
#include "formats/base/limits.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

constexpr std::string_view kUnfinishedPrefix = ".rigbake-unfinished-";
constexpr int kWriteAttempts = 4;

void make_folders(const std::string& folder) {
    if (folder.size() <= root_length(folder) || file_status(folder).kind != FileKind::kMissing) return;
    make_folders(folder_of(folder));
    make_folder(folder);
}

// Gives the reason if it fails. The lock on the unfinished file tells other runs that its writer is alive.
std::optional<std::string> replace_file(const std::string& path, ByteSpan bytes) {
    // std::random_device would need glibc 2.36.
    thread_local std::mt19937_64 names(std::chrono::system_clock::now().time_since_epoch().count() ^
                                       std::hash<std::thread::id>()(std::this_thread::get_id()));
    for (int attempt = 1;; ++attempt) {
        const std::string unfinished = join_path(folder_of(path), fmt::format("{}{:x}", kUnfinishedPrefix, names()));
        const File file(unfinished, File::kCreate);
        if (!file.is_open()) return last_failure();
        file.lock(true);
        file.copy_mode(path);
        if (file.write(bytes) && move_over(unfinished, path)) return std::nullopt;
        std::string reason = last_failure();
        // If it is gone, another run swept it away before it was locked.
        if (remove_file(unfinished) || attempt == kWriteAttempts) return reason;
    }
}

void list_below(const std::string& top, const std::string& below, FileKind kind, std::vector<std::string>& found,
                Diagnostics& diagnostics) {
    const std::optional<std::vector<FolderEntry>> entries = folder_entries(top + below);
    if (!entries) {
        diagnostics.error(codes::kCannotRead, {top + below},
                          fmt::format("cannot be listed: {}; check the path and its permissions", last_failure()));
        return;
    }
    for (const FolderEntry& entry : *entries) {
        if (entry.name.starts_with('.')) continue;
        if (entry.kind == kind) found.push_back(below + entry.name);
        if (entry.kind == FileKind::kFolder && !entry.is_link)
            list_below(top, below + entry.name + "/", kind, found, diagnostics);
    }
}

std::vector<std::string> list_sorted(const std::string& folder, FileKind kind, Diagnostics& diagnostics) {
    std::vector<std::string> found;
    list_below((folder.empty() ? "." : folder) + "/", "", kind, found, diagnostics);
    std::ranges::sort(found);
    return found;
}

}  // namespace

std::optional<Bytes> read_whole_file(const std::string& path, Diagnostics& diagnostics) {
    const auto fail = [&](const std::string& reason) {
        diagnostics.error(codes::kCannotRead, {path},
                          fmt::format("cannot be read: {}; check the path and its permissions", reason));
        return std::nullopt;
    };
    const File file(path, File::kRead);
    if (!file.is_open()) return fail(last_failure());
    const FileStatus status = file.status();
    if (status.kind == FileKind::kFolder) {
        diagnostics.error(codes::kCannotRead, {path},
                          "cannot be read: it is a folder; name a file, or several as FOLDER/*");
        return std::nullopt;
    }
    if (status.kind != FileKind::kFile) return fail("it is not a regular file");
    if (status.stamp.size > limits::kFileBytes) {
        diagnostics.error(
            codes::kOverLimit, {path},
            fmt::format("the file holds {}, and the limit is 2 GiB; split it", format_bytes(status.stamp.size)));
        return std::nullopt;
    }
    Bytes bytes(status.stamp.size);
    for (size_t done = 0; done < bytes.size();) {
        const std::optional<size_t> got = file.read(std::span(bytes).subspan(done));
        if (!got) return fail(last_failure());
        if (*got == 0) return fail("it shrank while it was read");
        done += *got;
    }
    return bytes;
}

Bytes read_file_start(const std::string& path, size_t most) {
    if (!file_stamp(path)) return {};
    Bytes bytes(most);
    bytes.resize(File(path, File::kRead).read(bytes).value_or(0));
    return bytes;
}

bool write_whole_file(const std::string& path, ByteSpan bytes, Diagnostics& diagnostics) {
    const FileKind kind = file_status(path).kind;
    std::optional<std::string> failure;
    if (kind == FileKind::kMissing) make_folders(folder_of(path));
    if (kind == FileKind::kMissing || kind == FileKind::kFile) {
        failure = replace_file(kind == FileKind::kFile ? real_path(path) : path, bytes);
    } else if (const File device(path, File::kWrite); !device.is_open() || !device.write(bytes)) {
        failure = last_failure();  // a device or a pipe, such as /dev/null, must not be renamed over
    }
    return !failure ||
           diagnostics.error(
               codes::kCannotWrite, {path},
               fmt::format("cannot be written: {}; check the path, its permissions and the free space", *failure));
}

void remove_abandoned_writes(const std::string& folder) {
    for (const FolderEntry& entry : folder_entries(join_path(folder, ".")).value_or(std::vector<FolderEntry>())) {
        if (!entry.name.starts_with(kUnfinishedPrefix)) continue;
        const std::string path = join_path(folder, entry.name);
        if (const File file(path, File::kRead); file.is_open() && file.lock(false)) remove_file(path);
    }
}

std::optional<FileStamp> file_stamp(const std::string& path) {
    const FileStatus status = file_status(path);
    return status.kind == FileKind::kFile ? std::optional(status.stamp) : std::nullopt;
}

bool is_folder(const std::string& path) { return file_status(path.empty() ? "." : path).kind == FileKind::kFolder; }

bool same_file(const std::string& a, const std::string& b) {
    const FileStatus first = file_status(a), second = file_status(b);
    const bool has_identity = first.kind == FileKind::kFile || first.kind == FileKind::kFolder;
    return has_identity && first.kind == second.kind && first.device == second.device &&
           (first.stamp.inode != 0 ? first.stamp.inode == second.stamp.inode : real_path(a) == real_path(b));
}

std::vector<std::string> list_files(const std::string& folder, Diagnostics& diagnostics) {
    return list_sorted(folder, FileKind::kFile, diagnostics);
}

std::vector<std::string> list_folders(const std::string& folder, Diagnostics& diagnostics) {
    return list_sorted(folder, FileKind::kFolder, diagnostics);
}

std::vector<std::string> json_files(std::span<const std::string> paths, Diagnostics& diagnostics) {
    std::vector<std::string> files;
    for (const std::string& path : paths) {
        if (!is_folder(path)) {
            files.push_back(path);
            continue;
        }
        const size_t before = files.size();
        for (const std::string& name : list_files(path, diagnostics)) {
            if (has_extension(name, ".json")) files.push_back(join_path(path, name));
        }
        if (files.size() == before) diagnostics.error(codes::kBadValue, {path}, "it holds no .json file; name one");
    }
    return files;
}

}  // namespace rigbake
