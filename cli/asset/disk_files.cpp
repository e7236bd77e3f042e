#include "cli/asset/disk_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "cli/asset/image_search.h"
#include "cli/system/disk.h"
#include "cli/system/hash.h"
#include "formats/base/codes/input.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

// As far as from Pack/Models/Characters/FBX/ to Pack/. Beyond that, an image of the same name is likely another's.
constexpr size_t kMostLevelsUp = 3;

// Both are real paths.
bool is_within(const std::string& path, const std::string& top) {
    return !top.empty() && (path + "/").starts_with(top.ends_with('/') ? top : top + "/");
}

std::string project_root(std::string folder) {
    const auto holds = [&](const char* name) {
        return file_status(join_path(folder, name)).kind != FileKind::kMissing;
    };
    for (; folder.size() > root_length(folder); folder = folder_of(folder)) {
        if (holds("rigbake.json") || holds(".git")) return folder;
    }
    return {};
}

// Files saved on Windows or macOS may spell a path in any letter case. Of several that fit, the least wins.
std::optional<std::string> find_ignoring_case(const std::string& wanted) {
    std::string found = wanted.substr(0, root_length(wanted));
    for (size_t start = found.size(), end = 0; start < wanted.size(); start = end + 1) {
        end = std::min(wanted.find('/', start), wanted.size());
        const std::string part = wanted.substr(start, end - start);
        std::string next = join_path(found, part);
        if (file_status(next).kind == FileKind::kMissing) {
            next.clear();
            for (const FolderEntry& entry :
                 folder_entries(join_path(found, ".")).value_or(std::vector<FolderEntry>())) {
                const std::string candidate = equal_ignoring_case(entry.name, part) ? join_path(found, entry.name) : "";
                if (!candidate.empty() && (next.empty() || candidate < next)) next = candidate;
            }
            if (next.empty()) return std::nullopt;
        }
        found = next;
    }
    return file_stamp(found) ? std::optional(found) : std::nullopt;
}

std::string folder_state(const std::string& folder) {
    std::set<std::string> names;
    for (const FolderEntry& entry : folder_entries(folder).value_or(std::vector<FolderEntry>())) {
        if (has_source_extension(entry.name) || has_extension(entry.name, ".json") ||
            (!entry.name.starts_with('.') && is_folder(join_path(folder, entry.name))))
            names.insert(entry.name);
    }
    std::string listing;
    for (const std::string& name : names) listing += name + '/';
    return content_hash(bytes_of(listing));
}

}  // namespace

std::string file_state(const std::string& path) {
    if (path.ends_with('/')) return folder_state(path);
    Diagnostics ignored;
    if (const std::optional<Bytes> bytes = read_whole_file(path, ignored)) return content_hash(*bytes);
    if (std::optional<std::string> answer = search_state(path)) return *answer;
    return "missing " + path_to_json(find_ignoring_case(path).value_or(""));
}

std::string path_to_json(std::string_view path) {
    std::string text;
    for (const char letter : path) {
        if (letter >= ' ' && letter <= '~' && letter != '%') {
            text += letter;
        } else {
            text += fmt::format("%{:02X}", static_cast<uint8_t>(letter));
        }
    }
    return text;
}

std::string path_from_json(std::string_view text) {
    std::string path;
    for (size_t at = 0; at < text.size(); ++at) {
        auto byte = static_cast<uint8_t>(text[at]);
        if (byte == '%' && at + 2 < text.size()) {
            std::from_chars(text.data() + at + 1, text.data() + at + 3, byte, 16);
            at += 2;
        }
        path += static_cast<char>(byte);
    }
    return path;
}

bool DiskFiles::may_read(const std::string& from, const std::string& path) const {
    const std::string target = real_path(path), folder = real_path(folder_of(from));
    // Build sandboxes link each input on its own, so the folder that the asset really lies in counts too.
    return is_within(target, folder) || is_within(target, folder_of(real_path(from))) ||
           is_within(target, project_root(folder)) ||
           std::any_of(allowed_.begin(), allowed_.end(),
                       [&](const std::string& top) { return is_within(target, real_path(top)); });
}

void DiskFiles::watch_folder(const std::string& folder) { reads_[folder + '/'] = folder_state(folder); }

std::optional<Bytes> DiskFiles::read(const std::string& path, Diagnostics& diagnostics) {
    std::optional<Bytes> bytes = read_whole_file(path, diagnostics);
    reads_[path] = bytes ? content_hash(*bytes) : file_state(path);
    return bytes;
}

std::optional<Bytes> DiskFiles::read_reference(const Location& from, const std::string& reference, Severity severity,
                                               Diagnostics& diagnostics) {
    const std::string spelt = written_path(folder_of(from.file), reference);
    const std::optional<std::string> found = file_stamp(spelt) ? spelt : find_ignoring_case(spelt);
    if (found && !may_read(from.file, *found)) {
        diagnostics.add(
            {severity, codes::kOutsideRoot, from,
             fmt::format("'{}' lies outside the asset's folder and the project; move it, or name its folder "
                         "with --allow-read",
                         reference)});
        return std::nullopt;
    }
    if (found != spelt) reads_[spelt] = file_state(spelt);
    if (!found) {
        diagnostics.add(
            {severity, codes::kMissingFile, from,
             fmt::format("the file '{}' is missing; put it there, or export with everything embedded", reference)});
        return std::nullopt;
    }
    if (*found != spelt) {
        diagnostics.note(
            codes::kFileCase, from,
            fmt::format("'{}' was found only as '{}'; rename the file, as other tools on Linux will not find it",
                        reference, relative_path(*found, folder_of(from.file))));
    }
    std::optional<Bytes> bytes = read(*found, diagnostics);
    if (bytes && as_text(*bytes).starts_with("version https://git-lfs")) {
        diagnostics.add({severity, codes::kLfsPointer, from,
                         fmt::format("'{}' is a Git LFS pointer, not the file itself; run `git lfs pull`", reference)});
        return std::nullopt;
    }
    return bytes;
}

// The nearest folder that has any wins, so that a character's own images come before its neighbour's.
std::vector<std::string> DiskFiles::similar_images(const Location& from, const std::string& reference) {
    const std::string home = folder_of(from.file), stem = file_stem(written_path("", reference));
    std::vector<std::string> folders{home};
    while (folders.size() <= kMostLevelsUp && may_read(from.file, join_path(folders.back(), ".."))) {
        folders.push_back(join_path(folders.back(), ".."));
    }
    folders.insert(folders.end(), allowed_.begin(), allowed_.end());
    for (const std::string& folder : folders) {
        const std::string search = search_as_path(folder, stem);
        reads_[search] = search_state(search).value_or("");
        std::vector<std::string> found = best_images(images_named(folder, stem), reference);
        for (std::string& path : found) path = relative_path(join_path(folder, path), home);
        if (!found.empty()) return found;
    }
    return {};
}

}  // namespace rigbake
