// Which meshes an asset keeps.
#include <algorithm>

#include "bake/rig/names.h"
#include "bake/rig/parts.h"

namespace rigbake {
namespace {

// Erases the items that were in use and no longer are, and returns the new index of each.
template <class Item>
std::vector<uint32_t> erase_orphans(std::vector<Item>& items, const std::vector<bool>& was_used,
                                    const std::vector<bool>& is_used) {
    std::vector<uint32_t> new_index;
    std::vector<Item> kept;
    for (size_t i = 0; i < items.size(); ++i) {
        new_index.push_back(static_cast<uint32_t>(kept.size()));
        if (is_used[i] || !was_used[i]) kept.push_back(std::move(items[i]));
    }
    items = std::move(kept);
    return new_index;
}

std::vector<bool> materials_in_use(const Scene& rig) {
    std::vector<bool> used(rig.materials.size());
    for (const Mesh& mesh : rig.meshes) {
        if (mesh.material != kNone) used[mesh.material] = true;
    }
    return used;
}

}  // namespace

std::vector<bool> images_in_use(const Scene& rig) {
    std::vector<bool> used(rig.images.size());
    for (const Material& material : rig.materials) {
        for (const Texture* texture : textures_of(material)) {
            if (texture->image != kNone) used[texture->image] = true;
        }
    }
    return used;
}

void erase_orphan_images(Scene& rig, std::vector<bool> was_used) {
    was_used.resize(rig.images.size(), true);
    const std::vector<uint32_t> new_image = erase_orphans(rig.images, was_used, images_in_use(rig));
    for (Material& material : rig.materials) {
        for (Texture* texture : textures_of(material)) {
            if (texture->image != kNone) texture->image = new_image[texture->image];
        }
    }
}

void erase_meshes(Scene& rig, const std::vector<bool>& kept) {
    const std::vector<bool> materials = materials_in_use(rig), images = images_in_use(rig);
    erase_orphans(rig.meshes, std::vector(kept.size(), true), kept);
    const std::vector<uint32_t> new_material = erase_orphans(rig.materials, materials, materials_in_use(rig));
    for (Mesh& mesh : rig.meshes) {
        if (mesh.material != kNone) mesh.material = new_material[mesh.material];
    }
    erase_orphan_images(rig, images);
}

std::vector<bool> named_meshes(const Scene& rig, std::span<const NameRef> names, Diagnostics& diagnostics) {
    std::vector<bool> named(rig.meshes.size());
    if (names.empty()) return named;
    std::set<std::string> distinct;
    for (const Mesh& mesh : rig.meshes) distinct.insert({rig.nodes[mesh.node].name, mesh.name});
    const std::vector<std::string> known(distinct.begin(), distinct.end());
    std::set<std::string> found;
    for (const NameRef& name : names) {
        for (const uint32_t index : resolve_names(name, known, "mesh", diagnostics)) found.insert(known[index]);
    }
    for (size_t i = 0; i < named.size(); ++i)
        named[i] = found.contains(rig.nodes[rig.meshes[i].node].name) || found.contains(rig.meshes[i].name);
    return named;
}

SkippedMeshes skip_meshes(Scene& rig, const AssemblySettings& settings, Diagnostics& diagnostics) {
    const std::vector<bool> unwanted = named_meshes(rig, settings.skip_meshes, diagnostics);
    const std::vector<bool> wanted = named_meshes(rig, settings.only_meshes, diagnostics);
    SkippedMeshes skipped;
    std::vector<bool> kept(rig.meshes.size(), true);
    for (size_t i = 0; i < kept.size(); ++i) {
        if (!unwanted[i] && (wanted[i] || settings.only_meshes.empty())) continue;
        Mesh& mesh = rig.meshes[i];
        skipped.emplace(mesh.node, mesh.name);
        mesh.hidden = true;
        kept[i] = mesh.skin == kNone;
    }
    if (!skipped.empty()) erase_meshes(rig, kept);
    return skipped;
}

void drop_skipped_meshes(Scene& rig, const SkippedMeshes& skipped) {
    if (skipped.empty()) return;
    std::vector<bool> kept;
    kept.reserve(rig.meshes.size());
    for (const Mesh& mesh : rig.meshes) kept.push_back(!skipped.contains({mesh.node, mesh.name}));
    erase_meshes(rig, kept);
}

}  // namespace rigbake
