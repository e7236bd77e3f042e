#include "formats/scene/reindex.h"

#include <algorithm>

namespace rigbake {
namespace {

// `width` elements for each of `places`, in that order.
template <class Element>
void gather_elements(std::vector<Element>& elements, const std::vector<uint32_t>& places, size_t width = 1) {
    if (elements.empty()) return;
    std::vector<Element> gathered;
    gathered.reserve(places.size() * width);
    for (const uint32_t place : places) std::copy_n(&elements[place * width], width, std::back_inserter(gathered));
    elements = std::move(gathered);
}

}  // namespace

void keep_vertices(Mesh& mesh, const std::vector<uint32_t>& kept) {
    std::vector<uint32_t> new_index(mesh.positions.size(), kNone);
    for (uint32_t i = 0; i < kept.size(); ++i) new_index[kept[i]] = i;
    for (uint32_t& index : mesh.indices) index = new_index[index];
    gather_elements(mesh.positions, kept);
    gather_elements(mesh.normals, kept);
    gather_elements(mesh.tangents, kept);
    gather_elements(mesh.colours, kept);
    gather_elements(mesh.influences, kept, mesh.influences_per_vertex);
    for (auto& uvs : mesh.uv_sets) gather_elements(uvs, kept);
    for (MorphTarget& target : mesh.targets) {
        std::vector<uint32_t> entries;
        for (uint32_t entry = 0; entry < target.vertices.size(); ++entry) {
            target.vertices[entry] = new_index[target.vertices[entry]];
            if (target.vertices[entry] != kNone) entries.push_back(entry);
        }
        std::ranges::sort(entries, {}, [&](uint32_t entry) { return target.vertices[entry]; });
        gather_elements(target.vertices, entries);
        gather_elements(target.positions, entries);
        gather_elements(target.normals, entries);
    }
}

void keep_drawn_vertices(Mesh& mesh) {
    std::vector<bool> seen(mesh.positions.size());
    std::vector<uint32_t> kept;
    for (const uint32_t index : mesh.indices) {
        if (!seen[index]) kept.push_back(index);
        seen[index] = true;
    }
    keep_vertices(mesh, kept);
}

}  // namespace rigbake
