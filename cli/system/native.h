// All that rigbake asks of the operating system. posix/ and windows/ each answer it. Paths and texts are UTF-8.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/base/bytes.h"

namespace rigbake {

#ifdef _WIN32
inline constexpr bool kOnWindows = true;
#else
inline constexpr bool kOnWindows = false;
#endif

/// Readies the standard streams for bytes and UTF-8, and gives the arguments after the program's name.
std::vector<std::string> start_process(int argc, char** argv);
std::optional<std::string> environment_variable(const char* name);
/// Whether stderr is a terminal that understands escape sequences.
bool has_terminal();
/// The cores that this process may run on.
unsigned available_cores();

/// Why the last call here failed on this thread, in lower case.
std::string last_failure();

/// What shows that a file has not changed, without reading it. Times count from 1970.
struct FileStamp {
    uint64_t size = 0, inode = 0;
    int64_t modified_ns = 0, changed_ns = 0;
    bool operator==(const FileStamp&) const = default;
};

enum class FileKind : uint8_t { kMissing, kFile, kFolder, kOther };

struct FileStatus {
    FileKind kind = FileKind::kMissing;
    FileStamp stamp;
    uint64_t device = 0;
};
/// Links are followed.
FileStatus file_status(const std::string& path);

struct FolderEntry {
    std::string name;
    FileKind kind = FileKind::kMissing;  ///< Of a link, that of its target.
    bool is_link = false;
};
/// In no order. Nothing if it cannot be listed.
std::optional<std::vector<FolderEntry>> folder_entries(const std::string& folder);

/// Both have forward slashes and no "..". The second also resolves links, as far as the path exists.
std::string absolute_path(const std::string& path);
std::string real_path(const std::string& path);
void change_folder(const std::string& folder);

bool make_folder(const std::string& path);
bool remove_file(const std::string& path);
/// Sets its time to now.
void touch_file(const std::string& path);
/// Renames in one step, over any file at `to`. A program that has that file open goes on reading the old one.
bool move_over(const std::string& from, const std::string& to);

/// An open file. Others may read, write, rename and remove it meanwhile.
class File {
public:
    /// `kCreate` fails if the file exists, `kWrite` if it does not, and `kAppend` in neither case.
    enum Mode : uint8_t { kRead, kWrite, kCreate, kAppend };

    File(const std::string& path, Mode mode);
    File(const File&) = delete;
    File& operator=(const File&) = delete;
    ~File();

    bool is_open() const { return handle_ != -1; }
    FileStatus status() const;
    /// The number of bytes read, which is 0 only at the end.
    std::optional<size_t> read(std::span<uint8_t> bytes) const;
    bool write(ByteSpan bytes) const;
    /// Takes a lock that is held until the file is closed, and that hinders only other locks.
    bool lock(bool wait) const;
    /// Takes on the permissions of another file, if there is one.
    void copy_mode(const std::string& path) const;

private:
    intptr_t handle_ = -1;
};

}  // namespace rigbake
