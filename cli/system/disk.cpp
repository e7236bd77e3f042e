#include "cli/system/disk.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "formats/base/codes/input.h"
#include "formats/base/codes/run.h"
#include "formats/base/limits.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kUnfinishedPrefix = ".rigbake-unfinished-";

class Descriptor {
public:
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() {
        if (number_ >= 0) close(number_);
    }
    int get() const { return number_; }

private:
    int number_;
};

std::string system_reason() { return lower_case(std::generic_category().message(errno)); }

bool write_all(int descriptor, ByteSpan bytes) {
    while (!bytes.empty()) {
        const ssize_t written = write(descriptor, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) return false;
        bytes = bytes.subspan(std::max<ssize_t>(written, 0));
    }
    // Network file systems report a full disk on closing; closing a copy asks them, and keeps the lock.
    return close(dup(descriptor)) == 0;
}

// Returns false with errno set. The lock on the unfinished file tells other runs that its writer is alive.
bool replace_file(const std::string& path, ByteSpan bytes, std::optional<mode_t> mode) {
    for (unsigned attempt = 0;; ++attempt) {
        const std::string unfinished =
            join_path(folder_of(path), fmt::format("{}{}-{}", kUnfinishedPrefix, gettid(), attempt));
        const Descriptor file(open(unfinished.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
        if (file.get() < 0 && errno == EEXIST) continue;
        if (file.get() < 0) return false;
        flock(file.get(), LOCK_EX);
        struct stat status {};
        if (fstat(file.get(), &status) == 0 && status.st_nlink == 0) continue;  // swept away before it was locked
        if (mode) fchmod(file.get(), *mode);  // it fails only on a file system that has no modes
        if (write_all(file.get(), bytes) && rename(unfinished.c_str(), path.c_str()) == 0) return true;
        const int reason = errno;
        unlink(unfinished.c_str());
        errno = reason;
        return false;
    }
}

}  // namespace

std::optional<Bytes> read_whole_file(const std::string& path, Diagnostics& diagnostics) {
    const auto fail = [&](const std::string& reason) {
        diagnostics.error(codes::kCannotRead, {path},
                          fmt::format("cannot be read: {}; check the path and its permissions", reason));
        return std::nullopt;
    };
    // Without O_NONBLOCK, opening a named pipe would wait for ever.
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    struct stat status {};
    if (file.get() < 0 || fstat(file.get(), &status) != 0) return fail(system_reason());
    if (S_ISDIR(status.st_mode)) {
        diagnostics.error(codes::kCannotRead, {path}, "cannot be read: it is a folder; name a file");
        return std::nullopt;
    }
    if (!S_ISREG(status.st_mode)) return fail("it is not a regular file");
    if (static_cast<uint64_t>(status.st_size) > limits::kFileBytes) {
        diagnostics.error(
            codes::kOverLimit, {path},
            fmt::format("the file holds {}, and the limit is 2 GiB; split it", format_bytes(status.st_size)));
        return std::nullopt;
    }
    Bytes bytes(status.st_size);
    for (size_t done = 0; done < bytes.size();) {
        const ssize_t got = read(file.get(), &bytes[done], bytes.size() - done);
        if (got < 0 && errno != EINTR) return fail(system_reason());
        if (got == 0) return fail("it shrank while it was read");
        done += std::max<ssize_t>(got, 0);
    }
    return bytes;
}

bool write_whole_file(const std::string& path, ByteSpan bytes, Diagnostics& diagnostics) {
    struct stat status {};
    std::error_code ignored;
    bool written = false;
    if (stat(path.c_str(), &status) != 0) {
        fs::create_directories(folder_of(path), ignored);
        written = replace_file(path, bytes, std::nullopt);
    } else if (S_ISREG(status.st_mode)) {
        written = replace_file(fs::is_symlink(path, ignored) ? fs::canonical(path, ignored).string() : path, bytes,
                               status.st_mode & 07777);
    } else {  // a device or a pipe, such as /dev/null, must not be renamed over
        const Descriptor device(open(path.c_str(), O_WRONLY | O_CLOEXEC));
        written = device.get() >= 0 && write_all(device.get(), bytes);
    }
    return written ||
           diagnostics.error(codes::kCannotWrite, {path},
                             fmt::format("cannot be written: {}; check the path, its permissions and the free space",
                                         system_reason()));
}

void remove_abandoned_writes(const std::string& folder) {
    std::error_code error;
    for (fs::directory_iterator at(join_path(folder, "."), error), end; !error && at != end; at.increment(error)) {
        if (!at->path().filename().string().starts_with(kUnfinishedPrefix)) continue;
        const Descriptor file(open(at->path().c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
        struct stat held {
        }, named{};
        if (flock(file.get(), LOCK_EX | LOCK_NB) == 0 && fstat(file.get(), &held) == 0 &&
            stat(at->path().c_str(), &named) == 0 && held.st_ino == named.st_ino) {
            unlink(at->path().c_str());
        }
    }
}

std::optional<FileStamp> file_stamp(const std::string& path) {
    struct stat status {};
    if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
    const auto nanoseconds = [](timespec time) { return time.tv_sec * 1'000'000'000 + time.tv_nsec; };
    return FileStamp{static_cast<uint64_t>(status.st_size), status.st_ino, nanoseconds(status.st_mtim),
                     nanoseconds(status.st_ctim)};
}

bool is_folder(const std::string& path) {
    std::error_code ignored;
    return fs::is_directory(path.empty() ? "." : path, ignored);
}

bool same_file(const std::string& a, const std::string& b) {
    std::error_code ignored;
    return fs::equivalent(a, b, ignored);
}

static std::vector<std::string> list_below(const std::string& folder, bool folders, Diagnostics& diagnostics) {
    std::vector<std::string> files;
    const std::string top = (folder.empty() ? "." : folder) + "/";
    std::error_code error, ignored;
    for (fs::recursive_directory_iterator at(top, error), end; !error && at != end; at.increment(error)) {
        const std::string& path = at->path().native();
        if (path[path.rfind('/') + 1] == '.') {
            at.disable_recursion_pending();
        } else if (folders ? at->is_directory(ignored) : at->is_regular_file(ignored)) {
            files.push_back(path.substr(top.size()));
        }
    }
    if (error) {
        diagnostics.error(
            codes::kCannotRead, {top},
            fmt::format("cannot be listed: {}; check the path and its permissions", lower_case(error.message())));
    }
    std::sort(files.begin(), files.end());
    return files;
}

std::vector<std::string> list_files(const std::string& folder, Diagnostics& diagnostics) {
    return list_below(folder, false, diagnostics);
}

std::vector<std::string> list_folders(const std::string& folder, Diagnostics& diagnostics) {
    return list_below(folder, true, diagnostics);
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

std::string folder_of(const std::string& path) {
    const size_t slash = path.rfind('/');
    return slash == std::string::npos ? "" : path.substr(0, std::max<size_t>(slash, 1));
}

std::string join_path(const std::string& folder, const std::string& path) {
    std::string joined = folder.empty() || path.starts_with('/') ? path : folder + "/" + path;
    const bool plain =
        !joined.starts_with('.') && joined.find("/.") == std::string::npos && joined.find("//") == std::string::npos;
    return plain ? joined : fs::path(joined).lexically_normal().string();
}

std::string written_path(const std::string& folder, std::string path) {
    std::replace(path.begin(), path.end(), '\\', '/');
    std::replace(path.begin(), path.end(), '\0', ' ');
    return join_path(folder, path);
}

std::string with_extension(const std::string& path, std::string_view extension) {
    return path.substr(0, path.rfind('/') + 1) + file_stem(path) + std::string(extension);
}

bool has_extension(std::string_view path, std::string_view extension) {
    return path.size() >= extension.size() &&
           equal_ignoring_case(path.substr(path.size() - extension.size()), extension);
}

bool has_source_extension(std::string_view path) {
    constexpr std::string_view kExtensions[] = {".gltf", ".glb", ".vrm", ".vrma", ".fbx", ".bvh", ".svg", ".svgz"};
    return std::any_of(std::begin(kExtensions), std::end(kExtensions),
                       [&](std::string_view each) { return has_extension(path, each); });
}

std::string relative_path(const std::string& path, const std::string& folder) {
    const auto whole = [](const std::string& part) {
        return fs::absolute(part.empty() ? "." : part).lexically_normal();
    };
    return whole(path).lexically_relative(whole(folder)).string();
}

}  // namespace rigbake
