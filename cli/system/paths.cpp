#include "cli/system/paths.h"

#include <algorithm>
#include <filesystem>

#include "cli/system/native.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

// The standard library's paths know neither network roots nor, on Windows, bytes that are not UTF-8.
std::filesystem::path below_root(const std::string& path) {
    const std::string rest = (root_length(path) > 0 ? "/" : "") + path.substr(root_length(path));
    const std::string text = kOnWindows ? valid_utf8(rest) : rest;
    return std::u8string(text.begin(), text.end());
}

std::string text_of(const std::filesystem::path& path) {
    const std::u8string text = path.generic_u8string();
    return {text.begin(), text.end()};
}

}  // namespace

std::string with_slashes(std::string path) {
    if (kOnWindows) std::ranges::replace(path, '\\', '/');
    return path;
}

size_t root_length(std::string_view path) {
    const std::string start = with_slashes(std::string(path.substr(0, 3)));
    if (kOnWindows && start.starts_with("//")) return 2;
    if (kOnWindows && start.size() == 3 && start.ends_with(":/")) return 3;
    return start.starts_with('/') ? 1 : 0;
}

std::string folder_of(const std::string& path) {
    const std::string plain = with_slashes(path);
    const size_t slash = plain.rfind('/');
    return slash == std::string::npos ? "" : plain.substr(0, std::max(slash, root_length(plain)));
}

std::string join_path(const std::string& folder, const std::string& path) {
    std::string joined = with_slashes(
        folder.empty() || root_length(path) > 0 ? path : folder + (folder.ends_with('/') ? "" : "/") + path);
    if (!joined.starts_with('.') && joined.find("/.") == std::string::npos && joined.find("//") == std::string::npos)
        return joined;
    return joined.substr(0, std::max<size_t>(root_length(joined), 1) - 1) +
           text_of(below_root(joined).lexically_normal());
}

std::string written_path(const std::string& folder, std::string path) {
    std::replace(path.begin(), path.end(), '\\', '/');
    std::replace(path.begin(), path.end(), '\0', ' ');
    return join_path(folder, path);
}

std::string with_extension(const std::string& path, std::string_view extension) {
    return path.substr(0, with_slashes(path).rfind('/') + 1) + file_stem(path) + std::string(extension);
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
    std::string to = absolute_path(path);
    const std::string from = absolute_path(folder);
    if (!equal_ignoring_case(to.substr(0, root_length(to)), from.substr(0, root_length(from)))) return to;
    return text_of(below_root(to).lexically_relative(below_root(from)));
}

}  // namespace rigbake
