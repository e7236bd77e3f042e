#include "bake/rig/drawn.h"

#include <fmt/format.h>

#include <functional>

#include "bake/rig/parts.h"
#include "formats/base/codes/scene.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

// Returns the names of their nodes.
template <class Test>
std::vector<std::string> drop_meshes_if(Scene& rig, Test is_dropped) {
    std::vector<std::string> names;
    std::vector<bool> kept;
    for (const Mesh& mesh : rig.meshes) {
        const std::string& name = rig.nodes[mesh.node].name;
        kept.push_back(!std::invoke(is_dropped, mesh));
        if (!kept.back() && (names.empty() || names.back() != name)) names.push_back(name);
    }
    if (!names.empty()) erase_meshes(rig, kept);
    return names;
}

}  // namespace

void drop_hidden_meshes(Scene& rig, Diagnostics& diagnostics) {
    const std::vector<std::string> names = drop_meshes_if(rig, &Mesh::hidden);
    if (names.empty()) return;
    diagnostics.add(
        {rig.meshes.empty() ? Severity::kWarning : Severity::kNote,
         codes::kNotDrawn,
         {rig.file},
         fmt::format("meshes that are hidden, or outside the default scene, are left out: {}; show them, or "
                     "pass --keep-hidden",
                     quoted_list(names, 20))});
}

void drop_coarser_levels(Scene& rig, std::string_view reason, Diagnostics& diagnostics) {
    const std::vector<std::string> names = drop_meshes_if(rig, &Mesh::first_level);
    for (Mesh& mesh : rig.meshes) mesh.last_level = kLastLevel;
    if (names.empty()) return;
    diagnostics.note(
        codes::kAuthoredLevels, {rig.file},
        fmt::format("the coarser levels of detail, {}, are left out, since {}", quoted_list(names), reason));
}

}  // namespace rigbake
