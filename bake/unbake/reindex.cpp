#include "bake/unbake/reindex.h"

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

void keep_drawn_vertices(Mesh& mesh) {
    std::vector<uint32_t> new_index(mesh.positions.size(), kNone), kept;
    for (uint32_t& index : mesh.indices) {
        if (new_index[index] == kNone) {
            new_index[index] = static_cast<uint32_t>(kept.size());
            kept.push_back(index);
        }
        index = new_index[index];
    }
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

}  // namespace rigbake
