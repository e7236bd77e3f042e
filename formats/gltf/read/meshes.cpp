// Skins, and the meshes and morphs of each node.
#include <fmt/format.h>

#include <algorithm>

#include "formats/base/codes/gltf.h"
#include "formats/base/codes/input.h"
#include "formats/base/limits.h"
#include "formats/gltf/read/accessor.h"
#include "formats/gltf/read/primitive.h"
#include "formats/scene/check.h"
#include "formats/scene/reindex.h"

namespace rigbake::gltf {
namespace {

Skin read_skin(File& file, size_t index) {
    const tinygltf::Skin& source = file.model.skins[index];
    const std::string place = label("skin", source.name, index);
    Skin skin{source.name, {source.joints.begin(), source.joints.end()}};
    if (!reserve(file, skin.joints.size() * sizeof(Affine), place)) return skin;
    skin.inverse_bind.resize(skin.joints.size());
    if (source.inverseBindMatrices < 0) return skin;
    const auto matrices = Accessor::open(file, source.inverseBindMatrices, {16, 16}, place);
    if (!matrices) return skin;
    skin.inverse_bind.resize(std::min(skin.joints.size(), matrices->count()));
    for (size_t joint = 0; joint < skin.inverse_bind.size(); ++joint) {
        double m[16];
        matrices->read(joint, m);
        skin.inverse_bind[joint] = affine_of(m);
    }
    return skin;
}

size_t morph_count(const tinygltf::Mesh& mesh) {
    size_t count = 0;
    for (const tinygltf::Primitive& primitive : mesh.primitives) count = std::max(count, primitive.targets.size());
    return count;
}

// From the counts alone, before anything is unpacked.
bool within_mesh_limits(File& file, std::span<const uint32_t> instances) {
    uint64_t vertices = 0, morphs = 0;
    double least_bytes = 0;
    for (size_t mesh = 0; mesh < instances.size(); ++mesh) {
        morphs += morph_count(file.model.meshes[mesh]) * instances[mesh];
        for (const tinygltf::Primitive& primitive : file.model.meshes[mesh].primitives) {
            for (const auto& [name, index] : primitive.attributes) {
                const tinygltf::Accessor& accessor = file.model.accessors[index];
                const uint64_t elements = accessor.count * instances[mesh];
                if (name == "POSITION") vertices = std::min(vertices + elements, UINT64_MAX / 2);
                least_bytes +=
                    static_cast<double>(elements * sizeof(float) * tinygltf::GetNumComponentsInType(accessor.type));
            }
        }
    }
    return within_limit(file, vertices, limits::kVertices, "vertices") &&
           within_limit(file, morphs, limits::kMorphs, "morph targets") &&
           (least_bytes <= static_cast<double>(room_left(file)) || reserve(file, UINT64_MAX, "meshes"));
}

void add_morphs(File& file, uint32_t node, Scene& scene) {
    const tinygltf::Node& source = file.model.nodes[node];
    const tinygltf::Mesh& mesh = file.model.meshes[source.mesh];
    const std::vector<double>& weights = source.weights.empty() ? mesh.weights : source.weights;
    // The names are a convention: on the mesh, or from older exporters on its first primitive.
    const Value& json = file.json["meshes"][static_cast<size_t>(source.mesh)];
    const Value& on_mesh = json["extras"]["targetNames"];
    const Value& names = on_mesh.is_array() ? on_mesh : json["primitives"][size_t{0}]["extras"]["targetNames"];
    const size_t count = morph_count(mesh);
    if (count > 0 && !weights.empty() && weights.size() != count) {
        file.diagnostics.warn(codes::kUnusedData, file.at(label("node", source.name, node)),
                              fmt::format("has {} rest weights for {} morph targets, so missing ones are 0 and spare "
                                          "ones are left out; export it again",
                                          weights.size(), count));
    }
    for (size_t i = 0; i < count && reserve(file, names[i].text().size(), "morph names"); ++i) {
        scene.morphs.push_back({names[i].text(), node, i < weights.size() ? weights[i] : 0});
    }
}

template <class... Vectors>
uint64_t bytes_in(const Vectors&... vectors) {
    return (... + (vectors.size() * sizeof(vectors[0])));
}

uint64_t memory_of(const Mesh& mesh) {
    uint64_t bytes = sizeof(Mesh) + bytes_in(mesh.name, mesh.indices, mesh.positions, mesh.normals, mesh.tangents,
                                             mesh.uv_sets, mesh.colours, mesh.influences, mesh.targets);
    for (const auto& uvs : mesh.uv_sets) bytes += bytes_in(uvs);
    for (const MorphTarget& target : mesh.targets) bytes += bytes_in(target.vertices, target.positions, target.normals);
    return bytes;
}

// Some exporters write zeros where a joint had no scale to invert. That does harm only if a vertex follows the joint.
void check_zero_binds(const File& file, const Mesh& mesh, const Scene& scene) {
    const Skin& skin = scene.skins[mesh.skin];
    const auto collapsed = std::ranges::find_if(mesh.influences, [&](Influence influence) {
        return influence.weight > 0 && influence.joint < skin.inverse_bind.size() &&
               skin.inverse_bind[influence.joint] == Affine{{}, {}, {}, {}};
    });
    if (collapsed == mesh.influences.end()) return;
    file.fail(codes::kMalformed,
              fmt::format("{}, joint {}", label("skin", skin.name, mesh.skin),
                          node_label(scene, skin.joints[collapsed->joint])),
              fmt::format("its inverse bind matrix is all zeros, which collapses mesh '{}'; give the joint a scale and "
                          "bind the skin again",
                          mesh.name));
}

void place_on_node(File& file, Mesh mesh, uint32_t node, uint32_t first_morph, Scene& scene) {
    const tinygltf::Node& source = file.model.nodes[node];
    const bool has_skin = source.skin >= 0, has_weights = mesh.influences_per_vertex > 0;
    if (has_skin != has_weights) {
        file.diagnostics.warn(codes::kUnusedData, file.at(label("node", source.name, node)),
                              fmt::format("its mesh has {}, so it follows the node rigidly; bind the skin again",
                                          has_skin ? "a skin but no weights" : "weights but no skin"));
        mesh.influences_per_vertex = 0;
        mesh.influences = {};
    }
    mesh.node = node;
    mesh.skin = has_skin && has_weights ? static_cast<uint32_t>(source.skin) : kNone;
    if (mesh.name.empty()) mesh.name = source.name;
    if (mesh.skin != kNone) check_zero_binds(file, mesh, scene);
    for (MorphTarget& target : mesh.targets) target.morph += first_morph;
    scene.meshes.push_back(std::move(mesh));
}

// Primitives that index one list of vertices each keep those that they draw. The first also keeps any that none draws.
void share_out_vertices(std::span<Mesh* const> sharers) {
    const size_t count = sharers[0]->positions.size();
    std::vector<bool> drawn_by_any(count);
    for (const Mesh* mesh : sharers) {
        for (const uint32_t index : mesh->indices) {
            if (index >= count) return;  // `check_scene` refuses it
            drawn_by_any[index] = true;
        }
    }
    for (Mesh* mesh : sharers) {
        std::vector<bool> drawn(count);
        for (const uint32_t index : mesh->indices) drawn[index] = true;
        std::vector<uint32_t> kept;
        for (uint32_t vertex = 0; vertex < count; ++vertex) {
            if (drawn[vertex] || (mesh == sharers[0] && !drawn_by_any[vertex])) kept.push_back(vertex);
        }
        if (!kept.empty() && kept.size() < count) keep_vertices(*mesh, kept);
    }
}

// The primitives of a mesh, with the memory for all of its instances reserved.
std::vector<Mesh> read_shared_mesh(File& file, const tinygltf::Node& user, uint64_t instances) {
    const auto index = static_cast<size_t>(user.mesh);
    const std::string& name = file.model.meshes[index].name;
    const std::string place = label("mesh", name.empty() ? user.name : name, index);
    std::vector<Mesh> primitives;
    const std::vector<tinygltf::Primitive>& sources = file.model.meshes[index].primitives;
    primitives.reserve(sources.size());
    // Draco gives each primitive vertices of its own, whatever accessor it names.
    const Value& json = file.json["meshes"][index]["primitives"];
    std::map<int, std::vector<Mesh*>> by_positions;
    for (size_t i = 0; i < sources.size() && !file.over_limit; ++i) {
        auto primitive = read_primitive(file, index, i, place);
        if (!primitive) continue;
        primitives.push_back(std::move(*primitive));
        if (!json[i]["extensions"].contains("KHR_draco_mesh_compression"))
            by_positions[sources[i].attributes.at("POSITION")].push_back(&primitives.back());
    }
    for (const auto& [accessor, sharers] : by_positions) share_out_vertices(sharers);
    uint64_t bytes = 0;
    for (const Mesh& primitive : primitives) bytes += memory_of(primitive);
    if (!reserve(file, bytes * (instances - 1), place)) return {};
    return primitives;
}

}  // namespace

void read_meshes(File& file, Scene& scene) {
    std::vector<uint32_t> instances_left(file.model.meshes.size());
    for (const tinygltf::Node& node : file.model.nodes) {
        if (node.mesh >= 0) ++instances_left[node.mesh];
    }
    if (!within_mesh_limits(file, instances_left)) return;
    for (size_t i = 0; i < file.model.skins.size(); ++i) scene.skins.push_back(read_skin(file, i));
    std::vector<std::optional<std::vector<Mesh>>> shared(file.model.meshes.size());
    for (uint32_t node = 0; node < file.model.nodes.size() && !file.over_limit; ++node) {
        const int index = file.model.nodes[node].mesh;
        if (index < 0) continue;
        if (!shared[index]) shared[index] = read_shared_mesh(file, file.model.nodes[node], instances_left[index]);
        const auto first_morph = static_cast<uint32_t>(scene.morphs.size());
        add_morphs(file, node, scene);
        const bool last = --instances_left[index] == 0;
        for (Mesh& mesh : *shared[index]) place_on_node(file, last ? std::move(mesh) : mesh, node, first_morph, scene);
    }
}

}  // namespace rigbake::gltf
