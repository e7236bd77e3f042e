// Finds images by their stem, anywhere below a folder.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace rigbake {

/// The images below `folder` with this stem in any letter case, relative to it and sorted. Any thread may call it.
std::vector<std::string> images_named(const std::string& folder, const std::string& stem);
/// A folder is listed once, however many assets search it, until this is called.
void forget_image_listings();

/// Stands for a search among the files that a bake read, so that the cache notices when its answer changes.
std::string search_as_path(const std::string& folder, const std::string& stem);
/// The answer now, as text; nothing if `path` is no search.
std::optional<std::string> search_state(const std::string& path);

/// Those of `found` that fit `reference` best: by the whole name, then by the folders on its way, then by the format.
std::vector<std::string> best_images(const std::vector<std::string>& found, const std::string& reference);

}  // namespace rigbake
