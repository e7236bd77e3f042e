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

using KeyedPlaces = std::span<const std::pair<std::string, size_t>>;

// Those that start as `glob` does. The '/' beside a wildcard is left out, since "**" may stand for no folder.
KeyedPlaces starting_like(KeyedPlaces sorted, std::string_view glob) {
    std::string_view start = glob.substr(0, glob.find_first_of("*?"));
    if (start.ends_with('/')) start.remove_suffix(1);
    const auto first = std::ranges::partition_point(sorted, [&](const auto& each) { return each.first < start; });
    return {first,
            std::partition_point(first, sorted.end(), [&](const auto& each) { return each.first.starts_with(start); })};
}

std::string reversed(const std::string& text) { return {text.rbegin(), text.rend()}; }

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

PathIndex::PathIndex(std::vector<std::string> paths) : paths_(std::move(paths)) {
    for (size_t i = 0; i < paths_.size(); ++i) {
        forwards_.emplace_back(lower_case(paths_[i]), i);
        backwards_.emplace_back(reversed(forwards_.back().first), i);
    }
    std::ranges::sort(forwards_);
    std::ranges::sort(backwards_);
}

std::vector<size_t> PathIndex::matching(std::string_view glob) const {
    const std::string lower = lower_case(glob);
    const KeyedPlaces by_start = starting_like(forwards_, lower), by_end = starting_like(backwards_, reversed(lower));
    std::vector<size_t> places;
    for (const auto& each : by_start.size() < by_end.size() ? by_start : by_end) {
        if (glob_matches(glob, paths_[each.second])) places.push_back(each.second);
    }
    std::ranges::sort(places);
    return places;
}

std::vector<std::string> GlobExpander::expand(const std::string& glob, Diagnostics& diagnostics) {
    if (!has_wildcard(glob) || file_stamp(glob)) return {glob};
    const std::string folder = fixed_folder(glob);
    const auto [listing, added] = listings_.try_emplace(folder);
    if (added && is_folder(folder)) {
        std::vector<std::string> files = list_files(folder, diagnostics);
        for (std::string& file : files) file = join_path(folder, file);
        listing->second = PathIndex(std::move(files));
    }
    std::vector<std::string> found;
    for (const size_t place : listing->second.matching(glob)) found.push_back(listing->second[place]);
    return found;
}

}  // namespace rigbake
