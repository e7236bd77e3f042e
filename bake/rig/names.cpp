#include "bake/rig/names.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "bake/rig/loose_names.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/rig.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

// Returns the names that were repeated.
template <class Named>
std::vector<std::string> make_names_unique(std::vector<Named>& items, std::string_view unnamed_prefix) {
    std::set<std::string> taken, seen, repeated;
    for (Named& item : items) taken.insert(item.name = valid_utf8(item.name));
    for (size_t i = 0; i < items.size(); ++i) {
        std::string& name = items[i].name;
        if (name.empty()) {
            name = claim_name(fmt::format("{}_{}", unnamed_prefix, i), taken);
        } else if (!seen.insert(name).second) {
            repeated.insert(name);
            name = claim_name(name, taken);
        }
    }
    return {repeated.begin(), repeated.end()};
}

void warn_of_repeats(std::span<const std::string> repeated, std::string_view kind, const Scene& scene,
                     Diagnostics& diagnostics) {
    if (repeated.empty()) return;
    diagnostics.warn(codes::kRepeatedName, {scene.file},
                     fmt::format("several {} are named {}, so the later ones end in _2, _3 and so on; rename them",
                                 kind, quoted_list(repeated)));
}

// Blender names a rigid part after its bone. The joint is what clips and games look for, so it keeps the name.
void rename_parts_named_after_joints(Scene& scene, Diagnostics& diagnostics) {
    std::vector<bool> is_part(scene.nodes.size());
    for (const Mesh& mesh : scene.meshes) is_part[mesh.node] = true;
    std::set<std::string> joints, taken;
    for (size_t node = 0; node < scene.nodes.size(); ++node) {
        taken.insert(scene.nodes[node].name);
        if (!is_part[node]) joints.insert(scene.nodes[node].name);
    }
    std::vector<std::string> changed;
    for (size_t node = 0; node < scene.nodes.size(); ++node) {
        std::string& name = scene.nodes[node].name;
        if (is_part[node] && !name.empty() && joints.contains(name)) changed.push_back(name = claim_name(name, taken));
    }
    if (changed.empty()) return;
    diagnostics.note(codes::kRepeatedName, {scene.file},
                     "mesh nodes that share a joint's name became " + quoted_list(changed));
}

// Meshes of one face usually share their morphs' names, so those are told apart by their node, without a warning.
void settle_morph_names(Scene& scene) {
    std::map<std::string, size_t> uses;
    for (const Morph& morph : scene.morphs) ++uses[morph.name];
    for (Morph& morph : scene.morphs) {
        if (!morph.name.empty() && uses[morph.name] > 1) morph.name = scene.nodes[morph.node].name + "/" + morph.name;
    }
    make_names_unique(scene.morphs, "morph");
}

std::string no_such_name(std::string_view kind, std::string_view name, const NameList& known) {
    std::map<std::string_view, size_t> uses;
    for (size_t i = 0; i < known.size; ++i) ++uses[without_namespace(known.at(i))];
    // A long namespace would hide how near a name is, so they are offered as this one was written.
    std::vector<std::string> offered;
    for (size_t i = 0; i < known.size; ++i) {
        const std::string_view bare = without_namespace(known.at(i));
        offered.emplace_back(without_namespace(name) == name && uses[bare] == 1 ? bare : known.at(i));
    }
    return fmt::format("there is no {} '{}'; {}", kind, name, suggestion(name, offered));
}

}  // namespace

void settle_names(Scene& scene, std::span<const NamePair> joint_names, Diagnostics& diagnostics) {
    std::map<std::string, std::string> new_names;
    for (const NamePair& pair : joint_names) new_names[pair.from] = pair.to;
    for (Node& node : scene.nodes) {
        if (const auto found = new_names.find(node.name); found != new_names.end()) node.name = found->second;
    }
    rename_parts_named_after_joints(scene, diagnostics);
    warn_of_repeats(make_names_unique(scene.nodes, "node"), "nodes", scene, diagnostics);
    settle_morph_names(scene);
    settle_clip_names(scene, diagnostics);
    for (Mesh& mesh : scene.meshes) mesh.name = mesh.name.empty() ? scene.nodes[mesh.node].name : valid_utf8(mesh.name);
    for (Skin& skin : scene.skins) skin.name = valid_utf8(skin.name);
    for (Material& material : scene.materials) material.name = valid_utf8(material.name);
    for (Image& image : scene.images) image.name = valid_utf8(image.name);
}

void settle_clip_names(Scene& scene, Diagnostics& diagnostics) {
    warn_of_repeats(make_names_unique(scene.clips, "clip"), "clips", scene, diagnostics);
}

bool is_meaningless_clip_name(std::string_view name) {
    constexpr std::string_view kMadeUp[] = {"",          "take",      "clip",      "anim",           "animation",
                                            "animstack", "action",    "scene",     "armatureaction", "unreal take",
                                            "default",   "baselayer", "layer",     "default take",   "all animations",
                                            "armature",  "rig",       "mixamo.com"};
    const std::string lower = lower_case(name);
    // Blender joins the object, the take and the layer with bars.
    for (size_t start = 0; start <= lower.size();) {
        const size_t end = std::min(lower.find('|', start), lower.size());
        std::string_view part = std::string_view(lower).substr(start, end - start);
        part = part.substr(0, part.find_last_not_of("0123456789 ._") + 1);
        if (std::find(std::begin(kMadeUp), std::end(kMadeUp), part) == std::end(kMadeUp)) return false;
        start = end + 1;
    }
    return true;
}

std::string_view without_namespace(std::string_view name) {
    name.remove_prefix(name.find_last_of(":|") + 1);
    // Exporters that cannot write a colon leave "mixamorig_Hips", "mixamorig1_Hips" or "mixamorigHips".
    constexpr std::string_view kMixamo = "mixamorig";
    if (!equal_ignoring_case(name.substr(0, kMixamo.size()), kMixamo)) return name;
    return name.substr(std::min(name.find_first_not_of("0123456789_", kMixamo.size()), name.size()));
}

std::string bare_joint_name(std::string_view name) { return lower_case(without_namespace(name)); }

std::vector<std::string> node_names(std::span<const Source> sources) {
    std::vector<std::string> names;
    for (const Source& source : sources) std::ranges::move(names_of(source.scene.nodes), std::back_inserter(names));
    return names;
}

std::vector<uint32_t> find_names(std::string_view pattern, const NameList& known) {
    std::vector<uint32_t> found;
    const auto read_as = [&](const auto& fits) {
        if (!found.empty()) return;
        for (uint32_t i = 0; i < known.size; ++i) {
            if (fits(known.at(i))) found.push_back(i);
        }
    };
    read_as([&](std::string_view name) { return name == pattern; });
    read_as([&](std::string_view name) { return matches_wildcard(pattern, name); });
    read_as([&](std::string_view name) { return matches_wildcard(pattern, without_namespace(name)); });
    read_as([&](std::string_view name) {
        return equal_ignoring_case(pattern, name) || equal_ignoring_case(pattern, without_namespace(name)) ||
               equal_ignoring_case(without_namespace(pattern), name);
    });
    if (std::ranges::any_of(pattern, [](char c) { return (c & 0x80) != 0; })) {
        read_as([&, wanted = folded(pattern)](std::string_view name) {
            return folded(without_namespace(name)) == wanted || folded(name) == wanted;
        });
    }
    for (uint32_t i = 0; known.former && found.empty() && i < known.size; ++i) {
        if (!known.former(i).empty() && matches_wildcard(pattern, known.former(i))) found.push_back(i);
    }
    return found;
}

std::vector<bool> named_by_any(std::span<const std::string> patterns, const NameList& known) {
    std::vector<bool> named(known.size);
    for (const std::string& pattern : patterns) {
        for (const uint32_t index : find_names(pattern, known)) named[index] = true;
    }
    return named;
}

std::vector<uint32_t> resolve_names(const NameRef& ref, const NameList& known, std::string_view kind,
                                    Diagnostics& diagnostics) {
    std::vector<uint32_t> found = find_names(ref.name, known);
    if (found.empty()) diagnostics.error(codes::kUnknownName, ref.where, no_such_name(kind, ref.name, known));
    return found;
}

std::optional<uint32_t> resolve_name(const NameRef& ref, const NameList& known, std::string_view kind,
                                     Diagnostics& diagnostics) {
    const std::vector<uint32_t> found = resolve_names(ref, known, kind, diagnostics);
    if (found.size() == 1) return found.front();
    if (found.empty()) return std::nullopt;
    std::vector<std::string> fitting(found.size());
    std::ranges::transform(found, fitting.begin(), known.at);
    diagnostics.error(codes::kBadValue, ref.where,
                      fmt::format("'{}' matches {} names, {}; give one", ref.name, found.size(), quoted_list(fitting)));
    return std::nullopt;
}

std::string renamed(const NamePair& pair, std::string_view name) {
    std::string_view pattern = pair.from, rest = pair.to;
    if (!matches_wildcard(pattern, name)) name = without_namespace(name);
    if (!matches_wildcard(pattern, name)) return pair.to;
    std::string result;
    while (pattern.find('*') != std::string_view::npos && rest.find('*') != std::string_view::npos) {
        name.remove_prefix(pattern.find('*'));
        pattern.remove_prefix(pattern.find('*') + 1);
        size_t taken = 0;
        while (!matches_wildcard(pattern, name.substr(taken))) ++taken;
        result.append(rest.substr(0, rest.find('*'))).append(name.substr(0, taken));
        rest.remove_prefix(rest.find('*') + 1);
        name.remove_prefix(taken);
    }
    return result.append(rest);
}

std::vector<NamePair> exact_joint_names(std::span<const NamePair> pairs, std::span<const Source> sources,
                                        Diagnostics& diagnostics) {
    if (pairs.empty()) return {};
    const std::vector<std::string> names = node_names(sources);
    std::vector<NamePair> exact;
    // A joint that is named outright overrides a wildcard, wherever it stands.
    for (const bool wild : {true, false}) {
        for (const NamePair& pair : pairs) {
            if (is_wildcard(pair.from) != wild) continue;
            const std::vector<uint32_t> found = find_names(pair.from, names);
            for (const uint32_t node : found) exact.push_back({names[node], renamed(pair, names[node])});
            if (!found.empty()) continue;
            diagnostics.warn(codes::kUnknownName, {sources[0].scene.file, "joint_names"},
                             no_such_name("joint", pair.from, names));
        }
    }
    return exact;
}

std::vector<uint32_t> pair_by_name(std::span<const std::string> wanted, std::span<const std::string> offered,
                                   std::string (*bare_name)(std::string_view)) {
    std::vector<uint32_t> partners(wanted.size(), kNone);
    std::multimap<std::string, uint32_t> unpaired;
    for (uint32_t i = 0; i < offered.size(); ++i) unpaired.emplace(offered[i], i);
    for (size_t i = 0; i < wanted.size(); ++i) {
        const auto found = unpaired.lower_bound(wanted[i]);
        if (found != unpaired.end() && found->first == wanted[i]) partners[i] = unpaired.extract(found).mapped();
    }
    if (!bare_name) return partners;
    std::map<std::string, uint32_t> only;
    for (const auto& [name, index] : unpaired) {
        if (const auto [entry, added] = only.emplace(bare_name(name), index); !added) entry->second = kNone;
    }
    for (size_t i = 0; i < wanted.size(); ++i) {
        if (partners[i] != kNone) continue;
        if (const auto found = only.extract(bare_name(wanted[i]))) partners[i] = found.mapped();
    }
    pair_loosely(wanted, offered, bare_name, partners);
    return partners;
}

std::vector<uint32_t> reversed_pairs(std::span<const uint32_t> partners, size_t count) {
    std::vector<uint32_t> reversed(count, kNone);
    for (uint32_t i = 0; i < partners.size(); ++i) {
        if (partners[i] != kNone) reversed[partners[i]] = i;
    }
    return reversed;
}

}  // namespace rigbake
