#include "bake/clip/vertex_tree.h"

#include <algorithm>
#include <map>

namespace rigbake {
namespace {

constexpr uint32_t kLeafVertices = 8;

// An upper bound on how much the matrix lengthens any vector, within a fifth of the truth for a small turn.
double stretch_bound(const Affine& m) {
    const double xx = dot(m.x, m.x), yy = dot(m.y, m.y), zz = dot(m.z, m.z);
    const double xy = dot(m.x, m.y), xz = dot(m.x, m.z), yz = dot(m.y, m.z);
    return std::sqrt(std::sqrt(xx * xx + yy * yy + zz * zz + 2 * (xy * xy + xz * xz + yz * yz)));
}

}  // namespace

struct VertexTree::Builder {
    VertexTree& tree;
    std::map<std::pair<uint32_t, uint32_t>, uint32_t> binding_numbers;  // by skin and place in it, or kNone and node
    std::map<std::pair<bool, std::vector<uint32_t>>, std::vector<Vertex>> members;  // by being morphed, and bindings

    uint32_t binding(const Scene& rig, uint32_t skin, uint32_t place) {
        const auto [found, added] =
            binding_numbers.try_emplace({skin, place}, static_cast<uint32_t>(tree.bindings_.size()));
        if (added) {
            tree.bindings_.push_back(skin == kNone
                                         ? Binding{place, {}}
                                         : Binding{rig.skins[skin].joints[place], rig.skins[skin].inverse_bind[place]});
        }
        return found->second;
    }

    void add_mesh(const Scene& rig, const Mesh& mesh) {
        std::vector<std::vector<Offset>> offsets(mesh.targets.empty() ? 0 : mesh.positions.size());
        for (const MorphTarget& target : mesh.targets) {
            for (size_t i = 0; i < target.vertices.size(); ++i)
                offsets[target.vertices[i]].push_back({target.morph, target.positions[i]});
        }
        std::vector<std::pair<uint32_t, float>> influences;
        std::pair<bool, std::vector<uint32_t>> key;
        for (size_t v = 0; v < mesh.positions.size(); ++v) {
            influences.clear();
            if (mesh.skin == kNone) influences.emplace_back(binding(rig, kNone, mesh.node), 1);
            for (size_t slot = 0; slot < mesh.influences_per_vertex; ++slot) {
                const Influence each = mesh.influences[v * mesh.influences_per_vertex + slot];
                if (each.weight > 0) influences.emplace_back(binding(rig, mesh.skin, each.joint), each.weight);
            }
            if (influences.empty()) continue;
            std::sort(influences.begin(), influences.end());
            Vertex vertex{mesh.positions[v], static_cast<uint32_t>(tree.weights_.size()),
                          static_cast<uint32_t>(tree.offsets_.size()), 0};
            if (!offsets.empty()) {
                vertex.offset_count = static_cast<uint32_t>(offsets[v].size());
                tree.offsets_.insert(tree.offsets_.end(), offsets[v].begin(), offsets[v].end());
            }
            double total = 0;
            for (const auto& each : influences) total += each.second;
            key.first = vertex.offset_count > 0;
            key.second.clear();
            for (const auto& [number, weight] : influences) {
                key.second.push_back(number);
                tree.weights_.push_back(narrow(weight / total));
            }
            members[key].push_back(vertex);
        }
    }

    void add_family(const std::vector<uint32_t>& bindings, const std::vector<Vertex>& vertices) {
        std::map<uint32_t, double> reach;
        for (const Vertex& vertex : vertices) {
            for (const Offset& offset : std::span(tree.offsets_).subspan(vertex.first_offset, vertex.offset_count)) {
                reach[offset.morph] = std::max(reach[offset.morph], length(widen(offset.by)));
            }
        }
        const auto root = static_cast<uint32_t>(tree.spheres_.size());
        tree.families_.push_back({bindings, {reach.begin(), reach.end()}, root});
        tree.spheres_.push_back({.first_vertex = static_cast<uint32_t>(tree.vertices_.size()),
                                 .vertex_count = static_cast<uint32_t>(vertices.size())});
        tree.vertices_.insert(tree.vertices_.end(), vertices.begin(), vertices.end());
        for (size_t sphere = root; sphere < tree.spheres_.size(); ++sphere) fit_and_split(sphere, bindings.size());
    }

    void fit_and_split(size_t index, size_t binding_count) {
        Sphere& sphere = tree.spheres_[index];
        const std::span<Vertex> vertices = std::span(tree.vertices_).subspan(sphere.first_vertex, sphere.vertex_count);
        Box box;
        for (const Vertex& vertex : vertices) box.add(widen(vertex.position));
        sphere.centre = box.centre();
        sphere.first_weight = static_cast<uint32_t>(tree.weights_.size());
        tree.weights_.resize(tree.weights_.size() + binding_count);
        for (const Vertex& vertex : vertices) {
            sphere.radius = std::max(sphere.radius, distance(widen(vertex.position), sphere.centre));
            for (size_t i = 0; i < binding_count; ++i) {
                float& heaviest = tree.weights_[sphere.first_weight + i];
                heaviest = std::max(heaviest, tree.weights_[vertex.first_weight + i]);
            }
        }
        if (vertices.size() <= kLeafVertices) return;
        const Vec3 size = box.size();
        const size_t axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
        const uint32_t first = sphere.first_vertex, count = sphere.vertex_count, half = count / 2;
        std::nth_element(vertices.begin(), vertices.begin() + half, vertices.end(),
                         [axis](const Vertex& a, const Vertex& b) {
                             return std::pair(widen(a.position)[axis], a.first_weight) <
                                    std::pair(widen(b.position)[axis], b.first_weight);
                         });
        sphere.children = static_cast<uint32_t>(tree.spheres_.size());
        tree.spheres_.push_back({.first_vertex = first, .vertex_count = half});
        tree.spheres_.push_back({.first_vertex = first + half, .vertex_count = count - half});
    }
};

VertexTree::VertexTree(const Scene& rig) {
    Builder builder{*this};
    for (const Mesh& mesh : rig.meshes) builder.add_mesh(rig, mesh);
    for (const auto& [key, vertices] : builder.members) builder.add_family(key.second, vertices);
}

struct VertexTree::Search {
    struct Palette {
        Affine change, source;  // from the mesh's space; `source` only if there are morphs
        double change_stretch = 0, source_stretch = 0;
    };

    const VertexTree& tree;
    const Deviation& deviation;
    WorstError& worst;
    std::vector<Palette> palette;
    double morph_travel = 0, morph_error = 0;  // the most that morphs move, and misplace, a vertex of this family

    void visit(const Family& family) {
        morph_travel = morph_error = 0;
        for (const auto& [morph, reach] : family.morph_reach) {
            morph_travel += std::abs(deviation.weights[morph] + deviation.weight_change[morph]) * reach;
            morph_error += std::abs(deviation.weight_change[morph]) * reach;
        }
        visit(family, tree.spheres_[family.root]);
    }

    // A vertex's error is a weighted mean of what each of its joints alone would give.
    void visit(const Family& family, const Sphere& sphere) {
        double largest = 0, weighted = 0;
        for (size_t i = 0; i < family.bindings.size(); ++i) {
            const Palette& joint = palette[family.bindings[i]];
            const double alone = length(transform_point(joint.change, sphere.centre)) +
                                 joint.change_stretch * (sphere.radius + morph_travel) +
                                 joint.source_stretch * morph_error;
            largest = std::max(largest, alone);
            weighted += alone * tree.weights_[sphere.first_weight + i];
        }
        if (!(std::min(largest, weighted) >= worst.metres) || largest == 0) return;
        if (sphere.children) {
            visit(family, tree.spheres_[sphere.children]);
            visit(family, tree.spheres_[sphere.children + 1]);
        } else {
            for (uint32_t i = 0; i < sphere.vertex_count; ++i) measure(family, tree.vertices_[sphere.first_vertex + i]);
        }
    }

    void measure(const Family& family, const Vertex& vertex) {
        Vec3 position = widen(vertex.position), misplaced, error;
        for (const Offset& offset : std::span(tree.offsets_).subspan(vertex.first_offset, vertex.offset_count)) {
            position += widen(offset.by) * (deviation.weights[offset.morph] + deviation.weight_change[offset.morph]);
            misplaced += widen(offset.by) * deviation.weight_change[offset.morph];
        }
        const float* weights = &tree.weights_[vertex.first_weight];
        for (size_t i = 0; i < family.bindings.size(); ++i) {
            const Palette& joint = palette[family.bindings[i]];
            error += transform_point(joint.change, position) * weights[i];
            if (vertex.offset_count > 0) error += transform_vector(joint.source, misplaced) * weights[i];
        }
        const double metres = length(error);
        if (!(metres >= worst.metres) || metres == 0) return;
        const auto heaviest =
            static_cast<size_t>(std::max_element(weights, weights + family.bindings.size()) - weights);
        const uint32_t joint = tree.bindings_[family.bindings[heaviest]].joint;
        // Ties go to the lower joint, since the order within a leaf depends on the standard library.
        if (metres > worst.metres || joint < worst.joint) worst = {metres, joint};
    }
};

void VertexTree::measure(const Deviation& deviation, WorstError& worst) const {
    Search search{*this, deviation, worst};
    search.palette.reserve(bindings_.size());
    for (const Binding& binding : bindings_) {
        Search::Palette& entry = search.palette.emplace_back();
        entry.change = deviation.model_change[binding.joint] * binding.inverse_bind;
        entry.change_stretch = stretch_bound(entry.change);
        if (offsets_.empty()) continue;
        entry.source = deviation.model[binding.joint] * binding.inverse_bind;
        entry.source_stretch = stretch_bound(entry.source);
    }
    for (const Family& family : families_) search.visit(family);
}

}  // namespace rigbake
