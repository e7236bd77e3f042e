// For Linux and macOS.
#include "cli/system/native.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <thread>

#include "formats/base/text.h"

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

namespace rigbake {
namespace {

namespace fs = std::filesystem;

// macOS refuses to move 2 GiB in one call.
constexpr size_t kLargestTransfer = 1 << 30;

FileStatus status_from(const struct stat& status) {
    const auto nanoseconds = [](timespec time) { return time.tv_sec * int64_t{1'000'000'000} + time.tv_nsec; };
    const FileKind kind = S_ISREG(status.st_mode)   ? FileKind::kFile
                          : S_ISDIR(status.st_mode) ? FileKind::kFolder
                                                    : FileKind::kOther;
    return {kind,
            {static_cast<uint64_t>(status.st_size), status.st_ino, nanoseconds(status.st_mtim),
             nanoseconds(status.st_ctim)},
            static_cast<uint64_t>(status.st_dev)};
}

}  // namespace

std::vector<std::string> start_process(int argc, char** argv) {
    std::signal(SIGXFSZ, SIG_IGN);  // a file size limit is then a failed write, which is cleaned up and reported
    return {argv + 1, argv + argc};
}

std::optional<std::string> environment_variable(const char* name) {
    const char* value = std::getenv(name);
    return value ? std::optional<std::string>(value) : std::nullopt;
}

bool has_terminal() { return isatty(STDERR_FILENO) && environment_variable("TERM").value_or("dumb") != "dumb"; }

unsigned available_cores() {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof(allowed), &allowed) == 0) return CPU_COUNT(&allowed);
#endif
    return std::max(1u, std::thread::hardware_concurrency());
}

std::string last_failure() { return lower_case(std::generic_category().message(errno)); }

FileStatus file_status(const std::string& path) {
    struct stat status {};
    return stat(path.c_str(), &status) == 0 ? status_from(status) : FileStatus{};
}

std::optional<std::vector<FolderEntry>> folder_entries(const std::string& folder) {
    std::vector<FolderEntry> entries;
    std::error_code error, ignored;
    for (fs::directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) {
        const FileKind kind = at->is_regular_file(ignored) ? FileKind::kFile
                              : at->is_directory(ignored)  ? FileKind::kFolder
                                                           : FileKind::kOther;
        entries.push_back({at->path().filename().string(), kind, at->is_symlink(ignored)});
    }
    errno = error.value();
    return error ? std::nullopt : std::optional(std::move(entries));
}

std::string absolute_path(const std::string& path) {
    std::error_code ignored;
    return fs::absolute(path.empty() ? "." : path, ignored).lexically_normal().string();
}

std::string real_path(const std::string& path) {
    std::error_code ignored;
    return fs::weakly_canonical(fs::absolute(path.empty() ? "." : path, ignored), ignored).string();
}

void change_folder(const std::string& folder) { fs::current_path(folder); }

bool make_folder(const std::string& path) { return mkdir(path.c_str(), 0777) == 0; }
bool remove_file(const std::string& path) { return unlink(path.c_str()) == 0; }
void touch_file(const std::string& path) { utimensat(AT_FDCWD, path.c_str(), nullptr, 0); }
bool move_over(const std::string& from, const std::string& to) { return rename(from.c_str(), to.c_str()) == 0; }

File::File(const std::string& path, Mode mode) {
    // Without O_NONBLOCK, opening a named pipe to read would wait for ever.
    constexpr int kFlags[] = {O_RDONLY | O_NONBLOCK, O_WRONLY, O_WRONLY | O_CREAT | O_EXCL,
                              O_RDWR | O_CREAT | O_APPEND};
    handle_ = open(path.c_str(), kFlags[mode] | O_CLOEXEC, 0666);
}

File::~File() {
    if (is_open()) close(handle_);
}

FileStatus File::status() const {
    struct stat status {};
    return is_open() && fstat(handle_, &status) == 0 ? status_from(status) : FileStatus{};
}

std::optional<size_t> File::read(std::span<uint8_t> bytes) const {
    for (;;) {
        const ssize_t got = ::read(handle_, bytes.data(), std::min(bytes.size(), kLargestTransfer));
        if (got >= 0) return got;
        if (errno != EINTR) return std::nullopt;
    }
}

bool File::write(ByteSpan bytes) const {
    while (!bytes.empty()) {
        const ssize_t written = ::write(handle_, bytes.data(), std::min(bytes.size(), kLargestTransfer));
        if (written < 0 && errno != EINTR) return false;
        bytes = bytes.subspan(std::max<ssize_t>(written, 0));
    }
    // Network file systems report a full disk on closing; closing a copy asks them, and keeps the lock.
    return close(dup(handle_)) == 0;
}

bool File::lock(bool wait) const { return flock(handle_, wait ? LOCK_EX : LOCK_EX | LOCK_NB) == 0; }

void File::copy_mode(const std::string& path) const {
    // It fails only on a file system that has no modes.
    if (struct stat status{}; stat(path.c_str(), &status) == 0) fchmod(handle_, status.st_mode & 07777);
}

}  // namespace rigbake
