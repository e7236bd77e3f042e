#include "bake/mesh/assemble.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <numeric>

#include "bake/mesh/order.h"

namespace rigbake {
namespace {

// The draw's vertices in the order in which the full level's triangles fetch them, with any others last.
std::vector<uint32_t> fetch_order(const MeshDraw& draw, Topology topology) {
    std::vector<uint32_t> order(draw.vertices.size()), places(order.size());
    std::iota(order.begin(), order.end(), 0);
    const std::vector<uint32_t>& indices = draw.levels[0];
    if (topology != Topology::kTriangles || indices.empty()) return order;
    size_t next = meshopt_optimizeVertexFetchRemap(places.data(), indices.data(), indices.size(), places.size());
    for (uint32_t vertex = 0; vertex < places.size(); ++vertex) {
        order[places[vertex] == kNone ? next++ : places[vertex]] = vertex;
    }
    return order;
}

// Returns how many vertices each level uses. Those of coarser levels come first, so that each level is a prefix, and
// then those with equally many influences come together, so that the CPU skins them without branching. Each such run
// stays in fetch order.
std::vector<uint32_t> order_draw(const BoundMesh& bound, MeshDraw& draw) {
    const size_t count = draw.vertices.size();
    std::vector<uint8_t> coarsest(count), keys(count);
    std::vector<uint32_t> positions(count);
    for (size_t vertex = 0; vertex < count; ++vertex) positions[vertex] = bound.site(draw.vertices[vertex]).place;
    for (size_t level = 0; level < draw.levels.size(); ++level) {
        std::vector<uint32_t>& indices = draw.levels[level];
        if (bound.mesh.topology == Topology::kTriangles) order_triangles(indices, positions);
        for (const uint32_t index : indices) coarsest[index] = static_cast<uint8_t>(level);
    }
    std::vector<uint32_t> used(draw.levels.size());
    for (size_t vertex = 0; vertex < count; ++vertex) {
        keys[vertex] = static_cast<uint8_t>(coarsest[vertex] * 8 + bound.site(draw.vertices[vertex]).rounded.count);
        for (size_t level = 0; level <= coarsest[vertex]; ++level) ++used[level];
    }
    std::vector<uint32_t> order = fetch_order(draw, bound.mesh.topology), places(count);
    std::stable_sort(order.begin(), order.end(), [&](uint32_t a, uint32_t b) { return keys[a] > keys[b]; });
    for (uint32_t place = 0; place < count; ++place) {
        places[order[place]] = place;
        order[place] = draw.vertices[order[place]];
    }
    draw.vertices = std::move(order);
    for (std::vector<uint32_t>& indices : draw.levels) {
        for (uint32_t& index : indices) index = places[index];
    }
    return used;
}

void append_draw_vertices(const BoundMesh& bound, const PackedVertices& packed, const MeshDraw& draw,
                          BakedMesh& baked) {
    auto count = static_cast<uint32_t>(baked.vertices.size() / packed.vertex_size);
    baked.draws.push_back({count, baked.palette_count, static_cast<uint32_t>(draw.slots.size())});
    baked.palette_count += static_cast<uint32_t>(draw.slots.size());
    baked.vertices.resize(baked.vertices.size() + draw.vertices.size() * packed.vertex_size);
    for (const size_t vertex : draw.vertices) {
        uint8_t* out = &baked.vertices[size_t{count} * packed.vertex_size];
        std::copy_n(&packed.bytes[vertex * packed.vertex_size], packed.vertex_size, out);
        const FewInfluences<uint32_t>& rounded = bound.site(vertex).rounded;
        for (size_t i = 0; packed.joints_offset != kNone && i < rounded.count; ++i) {
            const auto entry = std::lower_bound(draw.slots.begin(), draw.slots.end(), rounded.slots[i]);
            out[packed.joints_offset + i] = static_cast<uint8_t>(entry - draw.slots.begin());
        }
        if (baked.runs.empty() || baked.runs.back().influences != rounded.count)
            baked.runs.push_back({0, rounded.count});
        baked.runs.back().end = ++count;
    }
}

void append_level_ranges(std::span<const MeshDraw> draws, std::span<const std::vector<uint32_t>> used, size_t level,
                         BakedMesh& baked) {
    for (size_t i = 0; i < draws.size(); ++i) {
        const std::vector<uint32_t>& indices = draws[i].levels[level];
        if (level > 0 && used[i][level] == used[i][level - 1] && indices == draws[i].levels[level - 1]) {
            baked.ranges.push_back(baked.ranges[(level - 1) * draws.size() + i]);
            continue;
        }
        baked.ranges.push_back(
            {static_cast<uint32_t>(baked.indices.size()), static_cast<uint32_t>(indices.size()), used[i][level]});
        for (const uint32_t index : indices) baked.indices.push_back(baked.draws[i].first_vertex + index);
    }
}

// `copies` pairs each source vertex with each baked vertex made from it, in order.
BakedTarget renumber_target(const BakedTarget& source, std::span<const std::pair<uint32_t, uint32_t>> copies) {
    std::vector<std::pair<uint32_t, size_t>> moved;
    auto copy = copies.begin();
    for (size_t i = 0; i < source.vertices.size(); ++i) {
        copy = std::lower_bound(copy, copies.end(), std::pair(source.vertices[i], 0u));
        for (; copy != copies.end() && copy->first == source.vertices[i]; ++copy) moved.emplace_back(copy->second, i);
    }
    std::sort(moved.begin(), moved.end());
    BakedTarget target{source.morph, {}, source.position_encoding, source.normal_encoding};
    const auto append = [](Bytes& to, const Bytes& from, size_t i, size_t size) {
        if (!from.empty()) to.insert(to.end(), from.data() + i * size, from.data() + (i + 1) * size);
    };
    for (const auto& [vertex, i] : moved) {
        target.vertices.push_back(vertex);
        append(target.positions, source.positions, i, encoded_size(source.position_encoding));
        append(target.normals, source.normals, i, 3);
    }
    return target;
}

std::vector<BakedTarget> renumber_targets(std::span<const BakedTarget> sources, std::span<const MeshDraw> draws) {
    std::vector<BakedTarget> targets;
    if (sources.empty()) return targets;
    std::vector<std::pair<uint32_t, uint32_t>> copies;
    for (const MeshDraw& draw : draws) {
        for (const uint32_t vertex : draw.vertices) copies.emplace_back(vertex, static_cast<uint32_t>(copies.size()));
    }
    std::sort(copies.begin(), copies.end());
    for (const BakedTarget& source : sources) targets.push_back(renumber_target(source, copies));
    return targets;
}

}  // namespace

BakedMesh assemble_mesh(const BoundMesh& bound, const PackedVertices& packed, std::vector<MeshDraw> draws,
                        std::span<const SlotMap> slot_maps) {
    BakedMesh baked{.topology = bound.mesh.topology,
                    .influences = packed.influences,
                    .joint = bound.mesh.node,
                    .material = bound.mesh.material,
                    .attributes = packed.attributes,
                    .vertex_size = packed.vertex_size};
    std::vector<std::vector<uint32_t>> used;
    for (MeshDraw& draw : draws) {
        used.push_back(order_draw(bound, draw));
        append_draw_vertices(bound, packed, draw, baked);
    }
    for (size_t level = 0; level < slot_maps.size(); ++level) {
        append_level_ranges(draws, used, level, baked);
        for (const MeshDraw& draw : draws) {
            for (const uint16_t slot : draw.slots) baked.slots.push_back(slot_maps[level][slot]);
        }
    }
    baked.targets = renumber_targets(packed.targets, draws);
    return baked;
}

}  // namespace rigbake
