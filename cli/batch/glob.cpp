#include "cli/batch/glob.h"

#include <algorithm>

#include "cli/system/disk.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

std::vector<std::string> lower_case_parts(std::string_view path) {
    std::vector<std::string> parts;
    for (size_t start = 0; start <= path.size();) {
        const size_t end = std::min(path.find('/', start), path.size());
        parts.push_back(lower_case(path.substr(start, end - start)));
        start = end + 1;
    }
    return parts;
}

}  // namespace

bool glob_matches(std::string_view glob, std::string_view path) {
    const std::vector<std::string> names = lower_case_parts(path);
    // reached[n]: the parts of the glob so far can stand for the first n names.
    std::vector<bool> reached(names.size() + 1);
    reached[0] = true;
    for (const std::string& part : lower_case_parts(glob)) {
        if (part == "**") {
            std::fill(std::find(reached.begin(), reached.end(), true), reached.end(), true);
            continue;
        }
        for (size_t n = names.size(); n > 0; --n) reached[n] = reached[n - 1] && matches_wildcard(part, names[n - 1]);
        reached[0] = false;
    }
    return reached.back();
}

bool has_wildcard(std::string_view glob) { return glob.find_first_of("*?") != std::string_view::npos; }

std::string fixed_folder(const std::string& glob) { return folder_of(glob.substr(0, glob.find_first_of("*?"))); }

void add_searched_folders(const std::string& glob, std::vector<std::string>& folders) {
    const std::string top = fixed_folder(glob);
    folders.push_back(top.empty() ? "." : top);
    const std::string wild = glob.substr(glob.find_first_of("*?"));
    if (wild.find('/') == std::string::npos && wild != "**") return;
    Diagnostics told_when_expanded;
    for (const std::string& below : list_folders(top, told_when_expanded)) folders.push_back(join_path(top, below));
}

std::vector<std::string> GlobExpander::expand(const std::string& glob, Diagnostics& diagnostics) {
    if (!has_wildcard(glob) || file_stamp(glob)) return {glob};
    const std::string folder = fixed_folder(glob);
    const auto [listing, added] = listings_.try_emplace(folder);
    if (added && is_folder(folder)) listing->second = list_files(folder, diagnostics);
    std::vector<std::string> found;
    for (const std::string& file : listing->second) {
        std::string path = join_path(folder, file);
        if (glob_matches(glob, path)) found.push_back(std::move(path));
    }
    return found;
}

}  // namespace rigbake
