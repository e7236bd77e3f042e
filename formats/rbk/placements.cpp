#include "formats/rbk/placements.h"

#include "formats/rbk/container.h"

namespace rigbake {
namespace {

uint32_t first_morph(const BakedMesh& mesh) { return mesh.targets.empty() ? 0 : mesh.targets.front().morph; }

std::string shared_part(const Bytes& chunk, uint32_t morph, uint32_t slot_count) {
    std::string key(as_text(chunk));
    rbk::layout::MeshHeader header;
    std::memcpy(&header, key.data(), sizeof(header));
    header.joint = header.material = 0;
    header.skin = slot_count;
    header.cost = {};
    std::memcpy(key.data(), &header, sizeof(header));
    for (size_t i = 0; i < header.targets.count; ++i) {
        char* place = &key[header.targets.offset + i * header.targets.stride];
        rbk::layout::TargetRecord target;
        std::memcpy(&target, place, sizeof(target));
        target.morph -= morph;
        std::memcpy(place, &target, sizeof(target));
    }
    return key;
}

}  // namespace

void MeshPlacer::add(Bytes chunk) {
    namespace layout = rbk::layout;
    const BakedMesh& mesh = baked_.meshes[next_];
    const auto slot_count = static_cast<uint32_t>(mesh.skin == kNone ? 0 : baked_.skins[mesh.skin].joints.size());
    const auto [found, is_new] = originals_.emplace(shared_part(chunk, first_morph(mesh), slot_count), next_++);
    if (is_new) return file_.add({.tag = RBK_MESH, .name = mesh.name}, std::move(chunk));

    const BakedMesh& original = baked_.meshes[found->second];
    const layout::PlacementHeader place{0,         found->second, mesh.joint,
                                        mesh.skin, mesh.material, first_morph(mesh) - first_morph(original)};
    const bool costs_the_same = as_text({reinterpret_cast<const uint8_t*>(&mesh.cost), sizeof(mesh.cost)}) ==
                                as_text({reinterpret_cast<const uint8_t*>(&original.cost), sizeof(mesh.cost)});
    file_.add({.tag = RBK_MESH, .name = mesh.name, .version = layout::kPlacementVersion},
              costs_the_same ? ChunkWriter<layout::PlacementHeader>().finish(place)
                             : ChunkWriter<layout::CostedPlacementHeader>().finish({place, mesh.cost}));
}

}  // namespace rigbake
