#include "formats/gltf/read/unread.h"

#include <algorithm>

#include "formats/base/codes/input.h"
#include "formats/base/text.h"

namespace rigbake::gltf {
namespace {

// What says nothing that the rest of the file does not, or is read without a rule.
constexpr std::string_view kSilentPaths[] = {"extensionsUsed",
                                             "extensionsRequired",
                                             "asset.version",
                                             "asset.minVersion",
                                             "asset.generator",
                                             "*.name",
                                             "accessors.min",
                                             "accessors.max",
                                             "bufferViews.target",
                                             "skins.skeleton",
                                             "meshes.*extras.targetNames",
                                             "extensions.KHR_implicit_shapes",
                                             "extensions.KHR_physics_rigid_bodies",
                                             "materials.extras",
                                             "materials.extensions.*_materials_*"};

}  // namespace

UnreadKeys::UnreadKeys(const Value& json) {
    for (const char* list : {"extensionsUsed", "extensionsRequired"}) {
        for (const Value& name : json[list].items()) declared_.insert(name.text());
    }
}

void UnreadKeys::add(const std::string& owner, const Member& member) {
    constexpr size_t kLongestKey = 80;
    const Value& value = member.value;
    const bool is_extension = owner.ends_with("extensions.");
    // An extension that the file declares is either read or has been named, but a material's levels are neither.
    if (is_extension && declared_.contains(member.key) && member.key != "MSFT_lod") return;
    if (value.is_null() || (value.is_array() && value.items().empty())) return;
    const std::string path = owner + valid_utf8(std::string_view(member.key).substr(0, kLongestKey));
    if (value.is_object() && !owner.ends_with("extras.") &&
        (path == "asset" || member.key == "extensions" || member.key == "extras")) {
        for (const Member& inner : value.members()) add(path + '.', inner);
    } else {
        paths_.insert(path);
    }
}

void UnreadKeys::report(const std::string& file, Diagnostics& diagnostics) const {
    constexpr size_t kMostNamed = 40;
    std::vector<std::string> named;
    for (const std::string& path : paths_) {
        const auto fits = [&](std::string_view pattern) { return matches_wildcard(pattern, path); };
        if (std::ranges::none_of(kSilentPaths, fits)) named.push_back(path);
    }
    if (named.empty()) return;
    diagnostics.note(codes::kUnsupportedFeature, {file}, "properties are left out: " + quoted_list(named, kMostNamed));
}

}  // namespace rigbake::gltf
