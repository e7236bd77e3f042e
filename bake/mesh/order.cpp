#include "bake/mesh/order.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <utility>

#include "bake/mesh/binding.h"

namespace rigbake {
namespace {

// An order across seams is kept unless it makes a GPU transform this much more than one that stops at them.
constexpr double kMostExtraTransforms = 1.15;

uint32_t transformed_vertices(std::span<const uint32_t> indices, size_t vertex_count) {
    return meshopt_analyzeVertexCache(indices.data(), indices.size(), vertex_count, 16, 0, 0).vertices_transformed;
}

// The library orders the triangles of places, and each is then matched with a triangle of vertices that gave it.
std::vector<uint32_t> ordered_across_seams(std::span<const uint32_t> indices, std::span<const uint32_t> places) {
    const size_t count = indices.size() / 3;
    std::vector<uint32_t> both(2 * indices.size()), numbers, ordered;
    for (size_t i = 0; i < indices.size(); ++i) both[i] = places[indices[i]];
    meshopt_optimizeVertexCache(&both[indices.size()], both.data(), indices.size(), places.size());
    std::vector<uint32_t> first(number_records(both.data(), 2 * count, 3 * sizeof(uint32_t), numbers), kNone),
        next(count);
    for (auto i = static_cast<uint32_t>(count); i-- > 0;) next[i] = std::exchange(first[numbers[i]], i);
    for (size_t i = 0; i < count; ++i) {
        uint32_t& triangle = first[numbers[count + i]];
        ordered.insert(ordered.end(), &indices[size_t{3} * triangle], &indices[size_t{3} * triangle] + 3);
        triangle = next[triangle];
    }
    return ordered;
}

void turn_to_shared_edges(std::vector<uint32_t>& indices, std::span<const uint32_t> places) {
    std::vector<std::array<uint32_t, 2>> edges(indices.size());
    for (size_t i = 0; i < indices.size(); ++i) {
        const auto [low, high] = std::minmax(places[indices[i]], places[indices[i / 3 * 3 + (i + 1) % 3]]);
        edges[i] = {low, high};
    }
    std::vector<uint32_t> numbers, seen_at(number_records(edges.data(), edges.size(), sizeof(edges[0]), numbers));
    for (uint32_t i = 0; i < indices.size(); i += 3) {
        const std::array<uint32_t, 3> seen{seen_at[numbers[i]], seen_at[numbers[i + 1]], seen_at[numbers[i + 2]]};
        std::rotate(&indices[i], &indices[i] + (std::ranges::max_element(seen) - seen.begin()), &indices[i] + 3);
        for (uint32_t k = 0; k < 3; ++k) seen_at[numbers[i + k]] = i + 1;
    }
}

}  // namespace

void order_triangles(std::vector<uint32_t>& indices, std::span<const uint32_t> places) {
    if (indices.empty()) return;
    std::vector<uint32_t> local;
    const bool has_seams = number_records(places.data(), places.size(), sizeof(uint32_t), local) < places.size();
    std::vector<uint32_t> across = has_seams ? ordered_across_seams(indices, local) : std::vector<uint32_t>();
    meshopt_optimizeVertexCache(indices.data(), indices.data(), indices.size(), places.size());
    if (has_seams && transformed_vertices(across, places.size()) <=
                         kMostExtraTransforms * transformed_vertices(indices, places.size()))
        indices = std::move(across);
    turn_to_shared_edges(indices, local);
}

}  // namespace rigbake
