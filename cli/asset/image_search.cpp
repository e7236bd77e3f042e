#include "cli/asset/image_search.h"

#include <algorithm>
#include <deque>
#include <map>
#include <mutex>

#include "cli/asset/disk_files.h"
#include "cli/system/disk.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

// An asset in a home folder must not have the whole disk listed. Shallow folders are listed first.
constexpr size_t kMostSearchedEntries = 200'000;
constexpr std::string_view kAnyDepth = "/**/", kAnyExtension = ".*";
// In order of preference.
constexpr std::string_view kImageExtensions[] = {".png", ".tga", ".jpg",  ".jpeg", ".webp", ".bmp", ".psd",
                                                 ".gif", ".tif", ".tiff", ".dds",  ".ktx2", ".exr"};

using ImageListing = std::multimap<std::string, std::string>;  // From the stem in lower case.

size_t extension_rank(std::string_view path) {
    return std::ranges::find_if(kImageExtensions, [&](std::string_view each) { return has_extension(path, each); }) -
           kImageExtensions;
}

ImageListing list_images(const std::string& top) {
    ImageListing images;
    size_t entries = 0;
    for (std::deque<std::string> folders{""}; !folders.empty() && entries < kMostSearchedEntries; folders.pop_front()) {
        std::vector<std::string> below;
        for (const auto& [name, kind, is_link] :
             folder_entries(top + "/" + folders[0]).value_or(std::vector<FolderEntry>())) {
            ++entries;
            if (name.starts_with('.')) continue;
            if (kind == FileKind::kFolder) {
                if (!is_link) below.push_back(folders[0] + name + "/");
            } else if (extension_rank(name) < std::size(kImageExtensions)) {
                images.emplace(lower_case(file_stem(name)), folders[0] + name);
            }
        }
        std::ranges::sort(below);
        folders.insert(folders.end(), below.begin(), below.end());
    }
    return images;
}

// One for the process, as the disk is.
struct ImageListings {
    std::mutex mutex;
    std::map<std::string, ImageListing> by_folder;
};

ImageListings& image_listings() {
    static ImageListings instance;
    return instance;
}

// How many parts, from the end, two paths share.
size_t shared_ending(std::string a, std::string b) {
    size_t parts = 0;
    for (; a.size() > root_length(a) && a.substr(a.rfind('/') + 1) == b.substr(b.rfind('/') + 1); ++parts) {
        a = folder_of(a);
        b = folder_of(b);
    }
    return parts;
}

}  // namespace

std::vector<std::string> images_named(const std::string& folder, const std::string& stem) {
    const std::lock_guard lock(image_listings().mutex);
    const auto [entry, is_new] = image_listings().by_folder.try_emplace(absolute_path(join_path(folder, ".")));
    if (is_new) entry->second = list_images(folder.empty() ? "." : folder);
    std::vector<std::string> found;
    for (auto [at, end] = entry->second.equal_range(lower_case(stem)); at != end; ++at) found.push_back(at->second);
    std::ranges::sort(found);
    return found;
}

void forget_image_listings() {
    const std::lock_guard lock(image_listings().mutex);
    image_listings().by_folder.clear();
}

std::string search_as_path(const std::string& folder, const std::string& stem) {
    return std::string(folder.empty() ? "." : folder).append(kAnyDepth).append(stem).append(kAnyExtension);
}

std::optional<std::string> search_state(const std::string& path) {
    const size_t at = path.rfind(kAnyDepth);
    if (at == std::string::npos || !path.ends_with(kAnyExtension)) return std::nullopt;
    const size_t start = at + kAnyDepth.size();
    const std::string stem = path.substr(start, path.size() - kAnyExtension.size() - start);
    std::string state = "found";
    for (const std::string& found : images_named(path.substr(0, at), stem)) state += " " + path_to_json(found);
    return state;
}

std::vector<std::string> best_images(const std::vector<std::string>& found, const std::string& reference) {
    const std::string wanted = lower_case(written_path("", reference));
    std::map<std::array<size_t, 4>, std::vector<std::string>> by_misfit;
    for (const std::string& path : found) {
        const std::string lower = lower_case(path);
        const size_t depth = std::ranges::count(path, '/');
        by_misfit[{shared_ending(lower, wanted) == 0, SIZE_MAX - shared_ending(folder_of(lower), folder_of(wanted)),
                   extension_rank(path), depth}]
            .push_back(path);
    }
    return found.empty() ? found : by_misfit.begin()->second;
}

}  // namespace rigbake
