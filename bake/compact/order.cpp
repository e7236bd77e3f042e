#include "bake/compact/order.h"

#include <meshoptimizer.h>

#include <algorithm>

#include "bake/mesh/binding.h"
#include "formats/scene/reindex.h"

namespace rigbake {
namespace {

// Gives one number to the vertices that are equal in everything.
std::vector<uint32_t> number_vertices(const Mesh& mesh) {
    std::vector<uint32_t> numbers(mesh.positions.size()), own;
    std::vector<std::array<uint32_t, 2>> pairs(numbers.size());
    const auto split_by = [&](const auto& attribute) {
        if (attribute.empty()) return;
        number_records(attribute.data(), numbers.size(), attribute.size() / numbers.size() * sizeof(attribute[0]), own);
        for (size_t i = 0; i < numbers.size(); ++i) pairs[i] = {numbers[i], own[i]};
        number_records(pairs.data(), pairs.size(), sizeof(pairs[0]), numbers);
    };
    split_by(mesh.positions), split_by(mesh.normals), split_by(mesh.tangents);
    split_by(mesh.colours), split_by(mesh.influences);
    for (const auto& uvs : mesh.uv_sets) split_by(uvs);
    // A morph splits only the vertices that it moves, which get new numbers.
    auto unused = static_cast<uint32_t>(numbers.size());
    for (const MorphTarget& target : mesh.targets) {
        struct Moved {
            uint32_t number;
            Vec3f position, normal;
        };
        std::vector<Moved> moved;
        moved.reserve(target.vertices.size());
        for (size_t i = 0; i < target.vertices.size(); ++i)
            moved.push_back({numbers[target.vertices[i]], target.positions[i],
                             target.normals.empty() ? Vec3f{} : target.normals[i]});
        if (moved.empty()) continue;
        const size_t count = number_records(moved.data(), moved.size(), sizeof(Moved), own);
        for (size_t i = 0; i < moved.size(); ++i) numbers[target.vertices[i]] = unused + own[i];
        unused += static_cast<uint32_t>(count);
    }
    number_records(numbers.data(), numbers.size(), sizeof(uint32_t), own);
    return own;
}

}  // namespace

void weld_and_order(Mesh& mesh) {
    const std::vector<uint32_t> numbers = number_vertices(mesh);
    std::vector<uint32_t> first_with(numbers.size());
    for (size_t vertex = numbers.size(); vertex-- > 0;) first_with[numbers[vertex]] = static_cast<uint32_t>(vertex);
    for (uint32_t& index : mesh.indices) index = first_with[numbers[index]];
    if (mesh.topology == Topology::kTriangles)
        meshopt_optimizeVertexCacheStrip(mesh.indices.data(), mesh.indices.data(), mesh.indices.size(), numbers.size());
    keep_drawn_vertices(mesh);
}

}  // namespace rigbake
