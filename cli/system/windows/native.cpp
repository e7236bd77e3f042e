// For Windows 10 and later. The C and C++ libraries' file calls stop at 260 characters, so these are Windows' own.
#include "cli/system/native.h"

#define NOMINMAX 1
#define WIN32_LEAN_AND_MEAN
#include <fcntl.h>
#include <io.h>
#include <windows.h>
// After windows.h.
#include <shellapi.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <system_error>
#include <thread>

#include "formats/base/text.h"

namespace rigbake {
namespace {

constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
constexpr DWORD kLargestTransfer = 1 << 26;
// Virus scanners and indexers hold a new file for a moment.
constexpr int kMoveAttempts = 20;
constexpr DWORD kMoveWaitMilliseconds = 50;
// A folder's name must leave room for a short file name within MAX_PATH.
constexpr size_t kLongestPlainPath = MAX_PATH - 13;

std::wstring wide(std::string_view text) {
    std::wstring result(text.size(), 0);
    const auto size = static_cast<int>(text.size());
    result.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, result.data(), size));
    return result;
}

std::string narrowed(std::wstring_view text) {
    std::string result(3 * text.size(), 0);
    const auto size = static_cast<int>(text.size());
    result.resize(WideCharToMultiByte(CP_UTF8, 0, text.data(), size, result.data(), 3 * size, nullptr, nullptr));
    return result;
}

// For the calls that give the size needed when there is no room, and else the length written.
template <class Call>
std::wstring text_from(Call call) {
    std::wstring text(call(nullptr, 0), 0);
    text.resize(std::min<size_t>(text.size(), call(text.data(), static_cast<DWORD>(text.size()))));
    return text;
}

std::wstring native_path(const std::string& path) {
    const std::wstring given = wide(path);
    const std::wstring full =
        text_from([&](wchar_t* to, DWORD room) { return GetFullPathNameW(given.c_str(), room, to, nullptr); });
    if (full.size() < kLongestPlainPath || full.starts_with(LR"(\\?\)")) return full;
    return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

std::string plain_path(std::wstring_view native) {
    std::string path = narrowed(native);
    std::ranges::replace(path, '\\', '/');
    return path.starts_with("//?/UNC/") ? "/" + path.substr(7) : path.starts_with("//?/") ? path.substr(4) : path;
}

// A handle to a file or a folder, for asking about it.
struct Opened {
    explicit Opened(const std::string& path, DWORD access = FILE_READ_ATTRIBUTES)
        : handle(CreateFileW(native_path(path).c_str(), access, kShareAll, nullptr, OPEN_EXISTING,
                             FILE_FLAG_BACKUP_SEMANTICS, nullptr)) {}
    Opened(const Opened&) = delete;
    Opened& operator=(const Opened&) = delete;
    ~Opened() {
        if (handle != INVALID_HANDLE_VALUE) CloseHandle(handle);
    }

    HANDLE handle;
};

HANDLE handle_of(intptr_t number) { return reinterpret_cast<HANDLE>(number); }

FileStatus status_from(HANDLE handle) {
    if (handle == INVALID_HANDLE_VALUE) return {};
    BY_HANDLE_FILE_INFORMATION file;
    FILE_BASIC_INFO times;
    if (GetFileType(handle) != FILE_TYPE_DISK || !GetFileInformationByHandle(handle, &file) ||
        !GetFileInformationByHandleEx(handle, FileBasicInfo, &times, sizeof(times))) {
        return {FileKind::kOther};
    }
    // Windows counts tenths of a microsecond from 1601, and has no time of change on FAT.
    const auto nanoseconds = [](int64_t ticks) { return std::max<int64_t>(ticks - 116'444'736'000'000'000, 0) * 100; };
    const auto joined = [](DWORD high, DWORD low) { return uint64_t{high} << 32 | low; };
    const int64_t modified = times.LastWriteTime.QuadPart, changed = times.ChangeTime.QuadPart;
    return {file.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? FileKind::kFolder : FileKind::kFile,
            {joined(file.nFileSizeHigh, file.nFileSizeLow), joined(file.nFileIndexHigh, file.nFileIndexLow),
             nanoseconds(modified), nanoseconds(changed != 0 ? changed : modified)},
            file.dwVolumeSerialNumber};
}

}  // namespace

std::vector<std::string> start_process(int /*argc*/, char** /*argv*/) {
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    static const UINT kConsolePage = GetConsoleOutputCP();
    if (SetConsoleOutputCP(CP_UTF8)) std::atexit([] { SetConsoleOutputCP(kConsolePage); });
    int count = 0;
    wchar_t** const words = CommandLineToArgvW(GetCommandLineW(), &count);
    std::vector<std::string> arguments;
    for (int i = 1; i < count; ++i) arguments.push_back(narrowed(words[i]));
    LocalFree(words);
    return arguments;
}

std::optional<std::string> environment_variable(const char* name) {
    const wchar_t* value = _wgetenv(wide(name).c_str());
    return value ? std::optional(narrowed(value)) : std::nullopt;
}

bool has_terminal() {
    const HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode = 0;
    return GetConsoleMode(console, &mode) && SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

unsigned available_cores() { return std::max(1u, std::thread::hardware_concurrency()); }

std::string last_failure() {
    const DWORD error = GetLastError();
    if (error == ERROR_SHARING_VIOLATION) return "another program has it open, and must close it";
    if (error == ERROR_INVALID_NAME) return "Windows does not allow that name";
    const std::error_condition portable = std::system_category().default_error_condition(static_cast<int>(error));
    return portable.category() == std::generic_category() ? lower_case(portable.message())
                                                          : "Windows gives error " + std::to_string(error);
}

FileStatus file_status(const std::string& path) { return status_from(Opened(path).handle); }

std::optional<std::vector<FolderEntry>> folder_entries(const std::string& folder) {
    WIN32_FIND_DATAW found;
    const HANDLE search = FindFirstFileW(native_path(folder + "/*").c_str(), &found);
    if (search == INVALID_HANDLE_VALUE) return std::nullopt;
    std::vector<FolderEntry> entries;
    do {
        const std::string name = narrowed(found.cFileName);
        // Other reparse points, such as those of a synchronised folder, are ordinary files and folders.
        const bool is_link =
            (found.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) && IsReparseTagNameSurrogate(found.dwReserved0);
        const FileKind kind = found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? FileKind::kFolder : FileKind::kFile;
        if (name != "." && name != "..") entries.push_back({name, kind, is_link});
    } while (FindNextFileW(search, &found));
    FindClose(search);
    return entries;
}

std::string absolute_path(const std::string& path) { return plain_path(native_path(path.empty() ? "." : path)); }

std::string real_path(const std::string& path) {
    const std::string whole = absolute_path(path);
    for (size_t end = whole.size(); end > 2 && end != std::string::npos; end = whole.rfind('/', end - 1)) {
        const Opened file(whole.substr(0, end));
        const std::wstring found =
            text_from([&](wchar_t* to, DWORD room) { return GetFinalPathNameByHandleW(file.handle, to, room, 0); });
        if (!found.empty()) return plain_path(found) + whole.substr(end);
    }
    return whole;
}

void change_folder(const std::string& folder) {
    if (!SetCurrentDirectoryW(native_path(folder).c_str()))
        throw std::runtime_error("cannot work in '" + folder + "': " + last_failure());
}

bool make_folder(const std::string& path) { return CreateDirectoryW(native_path(path).c_str(), nullptr); }
bool remove_file(const std::string& path) { return DeleteFileW(native_path(path).c_str()); }

void touch_file(const std::string& path) {
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    SetFileTime(Opened(path, FILE_WRITE_ATTRIBUTES).handle, nullptr, nullptr, &now);
}

bool move_over(const std::string& from, const std::string& to) {
    const std::wstring source = native_path(from), target = native_path(to), aside = native_path(from + "-old");
    for (int attempt = 1; !MoveFileExW(source.c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING); ++attempt) {
        const DWORD error = GetLastError(), attributes = GetFileAttributesW(target.c_str());
        const bool is_held = (error == ERROR_ACCESS_DENIED || error == ERROR_SHARING_VIOLATION) &&
                             !(attributes & (FILE_ATTRIBUTE_READONLY | FILE_ATTRIBUTE_DIRECTORY));
        if (!is_held) return SetLastError(error), false;
        // An open file cannot be replaced, but its reader may let it be renamed.
        if (MoveFileExW(target.c_str(), aside.c_str(), 0)) {
            if (MoveFileExW(source.c_str(), target.c_str(), 0)) return DeleteFileW(aside.c_str()), true;
            MoveFileExW(aside.c_str(), target.c_str(), 0);
        }
        if (attempt == kMoveAttempts) return SetLastError(ERROR_SHARING_VIOLATION), false;
        Sleep(kMoveWaitMilliseconds);
    }
    return true;
}

File::File(const std::string& path, Mode mode) {
    constexpr DWORD kAccess[] = {GENERIC_READ, GENERIC_WRITE, GENERIC_WRITE, GENERIC_READ | FILE_APPEND_DATA};
    constexpr DWORD kCreation[] = {OPEN_EXISTING, OPEN_EXISTING, CREATE_NEW, OPEN_ALWAYS};
    const DWORD flags = mode == kRead ? FILE_FLAG_BACKUP_SEMANTICS : FILE_ATTRIBUTE_NORMAL;
    handle_ = reinterpret_cast<intptr_t>(
        CreateFileW(native_path(path).c_str(), kAccess[mode], kShareAll, nullptr, kCreation[mode], flags, nullptr));
}

File::~File() {
    if (is_open()) CloseHandle(handle_of(handle_));
}

FileStatus File::status() const { return status_from(handle_of(handle_)); }

std::optional<size_t> File::read(std::span<uint8_t> bytes) const {
    DWORD got = 0;
    const auto wanted = static_cast<DWORD>(std::min<size_t>(bytes.size(), kLargestTransfer));
    return ReadFile(handle_of(handle_), bytes.data(), wanted, &got, nullptr) ? std::optional<size_t>(got)
                                                                             : std::nullopt;
}

bool File::write(ByteSpan bytes) const {
    for (DWORD written = 0; !bytes.empty(); bytes = bytes.subspan(written)) {
        const auto wanted = static_cast<DWORD>(std::min<size_t>(bytes.size(), kLargestTransfer));
        if (!WriteFile(handle_of(handle_), bytes.data(), wanted, &written, nullptr)) return false;
    }
    return true;
}

bool File::lock(bool wait) const {
    // Windows keeps readers from locked bytes, so the lock is on one far past the end.
    OVERLAPPED place{};
    place.OffsetHigh = 0x7FFFFFFF;
    return LockFileEx(handle_of(handle_), LOCKFILE_EXCLUSIVE_LOCK | (wait ? 0 : LOCKFILE_FAIL_IMMEDIATELY), 0, 1, 0,
                      &place);
}

// A new file takes its permissions from its folder, as the old one did.
void File::copy_mode(const std::string& /*path*/) const {}

}  // namespace rigbake
