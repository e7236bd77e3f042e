// How things get their names, and the one way in which a setting finds them by name.
#pragma once

#include <functional>
#include <span>

#include "bake/rig/reference.h"
#include "bake/rig/settings.h"
#include "formats/scene/source.h"

namespace rigbake {

/// Makes every name valid UTF-8, applies the exact `joint_names`, and gives each node, morph and clip its own name.
/// The first of equal names keeps it, and a suffix never takes a name that the file uses.
void settle_names(Scene& scene, std::span<const NamePair> joint_names, Diagnostics& diagnostics);

/// The clips' part of that, for when more have joined.
void settle_clip_names(Scene& scene, Diagnostics& diagnostics);

/// Whether an exporter made this clip name up: "Take 001", "mixamo.com".
bool is_meaningless_clip_name(std::string_view name);

/// "mixamorig:Hips", "mixamorig_Hips" and "Armature|Hips" are all "Hips".
std::string_view without_namespace(std::string_view name);
/// The same in lower case.
std::string bare_joint_name(std::string_view name);

template <class Named>
std::vector<std::string> names_of(const std::vector<Named>& items) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const Named& item : items) names.push_back(item.name);
    return names;
}

/// The nodes' names of one source after another.
std::vector<std::string> node_names(std::span<const Source> sources);

/// A view of a list of names, or of things that have a `name`.
struct NameList {
    template <class Item>
    NameList(const std::vector<Item>& items)  // NOLINT(google-explicit-constructor)
        : size(items.size()), at([&items](size_t i) -> std::string_view {
              if constexpr (std::is_same_v<Item, std::string>) {
                  return items[i];
              } else {
                  return items[i].name;
              }
          }) {
        if constexpr (std::is_same_v<Item, Clip>) {
            former = [&items](size_t i) -> std::string_view { return items[i].former_name; };
        }
    }

    size_t size;
    std::function<std::string_view(size_t)> at;
    std::function<std::string_view(size_t)> former;  ///< Only of clips.
};

inline bool is_wildcard(std::string_view name) { return name.find_first_of("*?") != std::string_view::npos; }

/// The indices, ascending, of what `pattern` names. The first of these readings that fits anything is taken: the exact
/// name; a wildcard; either of those without the names' namespaces; a name in any letter case, with one side's
/// namespace dropped; a name in any Unicode normal form; a clip's former name.
std::vector<uint32_t> find_names(std::string_view pattern, const NameList& known);
/// Whether each of `known` is named by any of `patterns`.
std::vector<bool> named_by_any(std::span<const std::string> patterns, const NameList& known);

/// `find_names`, with an error that there is no such `kind`, and the nearest name, if it fits none.
std::vector<uint32_t> resolve_names(const NameRef& ref, const NameList& known, std::string_view kind,
                                    Diagnostics& diagnostics);
/// The same for a setting that needs one: to fit several is an error too.
std::optional<uint32_t> resolve_name(const NameRef& ref, const NameList& known, std::string_view kind,
                                     Diagnostics& diagnostics);

/// What `pair` makes of a name that it fits. Each '*' of the new name is what that '*' of the old one stood for.
std::string renamed(const NamePair& pair, std::string_view name);
/// An exact pair for each node of `sources` that `pairs` fit, the one that wins last. Warns of a pair that fits none.
std::vector<NamePair> exact_joint_names(std::span<const NamePair> pairs, std::span<const Source> sources,
                                        Diagnostics& diagnostics);

/// For each of `wanted`, its partner among `offered`, or kNone. Equal names pair off in order. Of those that are left,
/// each then takes the only one that has the same `bare_name`, if that is given, and then those of
/// `pair_loosely`.
std::vector<uint32_t> pair_by_name(std::span<const std::string> wanted, std::span<const std::string> offered,
                                   std::string (*bare_name)(std::string_view) = nullptr);
/// The same pairs as seen from the second list, which has `count` items.
std::vector<uint32_t> reversed_pairs(std::span<const uint32_t> partners, size_t count);

}  // namespace rigbake
