#include "bake/mesh/binding.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <bit>

namespace rigbake {
namespace {

Binding skin_binding(const Scene& rig, uint32_t skin) {
    Binding binding{.skin = skin, .joints = rig.skins[skin].joints, .inverse_binds = rig.skins[skin].inverse_bind};
    const std::vector<uint32_t>& joints = binding.joints;
    for (size_t slot = 0; slot < joints.size(); ++slot) {
        uint32_t parent = kNone;
        for (uint32_t up = rig.nodes[joints[slot]].parent; up != kNone && parent == kNone; up = rig.nodes[up].parent) {
            const auto found = std::lower_bound(joints.begin(), joints.end(), up);
            if (*found == up) parent = static_cast<uint32_t>(found - joints.begin());
        }
        binding.parents.push_back(parent);
        binding.pivots.push_back(bind_pivot(binding.inverse_binds[slot]));
    }
    return binding;
}

Binding rigid_binding(uint32_t joint) {
    return {.joints = {joint}, .inverse_binds = {Affine{}}, .parents = {kNone}, .pivots = {Vec3{}}};
}

// At least the most that the matrix lengthens a vector, by Gershgorin's circles, and just that without shear.
double greatest_stretch(const Affine& m) {
    const double xy = std::abs(dot(m.x, m.y)), yz = std::abs(dot(m.y, m.z)), zx = std::abs(dot(m.z, m.x));
    return std::sqrt(std::max({dot(m.x, m.x) + xy + zx, dot(m.y, m.y) + xy + yz, dot(m.z, m.z) + yz + zx}));
}

// 64 bits, so that two different sets of weights at one position do not collide.
uint64_t influences_hash(std::span<const Influence> influences) {
    uint64_t hash = 0;
    for (const Influence influence : influences) {
        hash ^= uint64_t{influence.joint} << 32 | std::bit_cast<uint32_t>(influence.weight);
        hash *= 0x9E3779B97F4A7C15;
        hash ^= hash >> 29;
    }
    return hash;
}

std::vector<uint32_t> number_places(Binding& binding) {
    std::vector<Vec3f> positions;
    for (const Mesh* mesh : binding.meshes) {
        // Narrowing again turns -0 into 0.
        for (const Vec3f position : mesh->positions) positions.push_back(narrow(widen(position)));
    }
    std::vector<uint32_t> places;
    binding.place_count = static_cast<uint32_t>(number_records(positions.data(), positions.size(), 12, places));
    return places;
}

void find_sites(Binding& binding) {
    const std::vector<uint32_t> places = number_places(binding);
    std::vector<std::array<uint64_t, 2>> keys;
    keys.reserve(places.size());
    for (const Mesh* mesh : binding.meshes) {
        for (size_t vertex = 0; vertex < mesh->positions.size(); ++vertex) {
            keys.push_back({places[keys.size()], influences_hash(vertex_influences(*mesh, vertex))});
        }
    }
    std::vector<uint32_t> numbers;
    binding.sites.reserve(number_records(keys.data(), keys.size(), sizeof(keys[0]), numbers));
    size_t at = 0;
    for (const Mesh* mesh : binding.meshes) {
        binding.site_of.emplace_back(&numbers[at], &numbers[at] + mesh->positions.size());
        for (size_t vertex = 0; vertex < mesh->positions.size(); ++vertex, ++at) {
            if (numbers[at] < binding.sites.size()) continue;
            binding.sites.push_back({vertex_influences(*mesh, vertex), mesh->positions[vertex], places[at]});
        }
    }
}

void find_morph_reach(Binding& binding, std::span<const double> morph_limits) {
    std::vector<float> by_place(binding.place_count);
    for (size_t i = 0; i < binding.meshes.size(); ++i) {
        const Mesh& mesh = *binding.meshes[i];
        std::vector<double> reach(mesh.targets.empty() ? 0 : mesh.positions.size());
        for (const MorphTarget& target : mesh.targets) {
            for (size_t k = 0; k < target.vertices.size(); ++k) {
                reach[target.vertices[k]] += length(widen(target.positions[k])) * morph_limits[target.morph];
            }
        }
        for (size_t vertex = 0; vertex < reach.size(); ++vertex) {
            float& furthest = by_place[binding.sites[binding.site_of[i][vertex]].place];
            furthest = std::max(furthest, narrow(reach[vertex]));
        }
    }
    for (Site& site : binding.sites) site.morph_reach = by_place[site.place];
}

}  // namespace

std::vector<Affine> Binding::palette(std::span<const Affine> model) const {
    if (!placements.empty()) {
        double most = greatest_stretch(model[joints[0]]);
        for (const uint32_t joint : placements) most = std::max(most, greatest_stretch(model[joint]));
        return {to_affine({.scale = {most, most, most}})};
    }
    std::vector<Affine> result(joints.size());
    for (size_t slot = 0; slot < joints.size(); ++slot) result[slot] = model[joints[slot]] * inverse_binds[slot];
    return result;
}

std::vector<Binding> bind_meshes(const Scene& rig, std::span<const double> morph_limits,
                                 std::span<const uint32_t> repeats) {
    std::vector<Binding> bindings;
    std::vector<size_t> of_skin(rig.skins.size(), kNone), of_joint(rig.nodes.size(), kNone);
    for (const Mesh& mesh : rig.meshes) {
        if (mesh.positions.empty() || (!repeats.empty() && repeats[&mesh - rig.meshes.data()] != kNone)) continue;
        size_t& index = mesh.skin == kNone ? of_joint[mesh.node] : of_skin[mesh.skin];
        if (index == kNone) {
            index = bindings.size();
            bindings.push_back(mesh.skin == kNone ? rigid_binding(mesh.node) : skin_binding(rig, mesh.skin));
        }
        bindings[index].meshes.push_back(&mesh);
    }
    for (Binding& binding : bindings) {
        find_sites(binding);
        find_morph_reach(binding, morph_limits);
    }
    return bindings;
}

Vec3 bind_pivot(const Affine& inverse_bind) {
    // A bind that flattens the mesh has no pivot. Any point serves, since pivots only centre other figures.
    const Vec3 pivot = inverse(inverse_bind).value_or(Affine{}).origin;
    return length(pivot) < 1e15 ? pivot : Vec3{};
}

std::span<const Influence> vertex_influences(const Mesh& mesh, size_t vertex) {
    static constexpr Influence kRigid{0, 1};
    if (mesh.skin == kNone) return {&kRigid, 1};
    const Influence* first = &mesh.influences[vertex * mesh.influences_per_vertex];
    size_t count = 0;
    while (count < mesh.influences_per_vertex && first[count].weight > 0) ++count;
    return {first, count};
}

size_t number_records(const void* records, size_t count, size_t record_size, std::vector<uint32_t>& numbers) {
    numbers.resize(count);
    return count == 0 ? 0 : meshopt_generateVertexRemap(numbers.data(), nullptr, count, records, count, record_size);
}

}  // namespace rigbake
