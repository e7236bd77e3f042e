#include <fmt/format.h>

#include <algorithm>

#include "formats/gltf/write/builder.h"
#include "formats/json/document.h"

namespace rigbake::gltf {
namespace {

void append_vector(std::vector<float>& out, Vec3 v) { out.insert(out.end(), {narrow(v.x), narrow(v.y), narrow(v.z)}); }

// glTF needs a set of coordinates for each that the material names, even where the source has none.
size_t uv_sets_needed(const Scene& scene, const Mesh& mesh) {
    constexpr size_t kMostFilledSets = 16;
    size_t sets = mesh.uv_sets.size();
    if (mesh.material == kNone) return sets;
    for (const Texture* texture : textures_of(scene.materials[mesh.material])) {
        if (texture->image != kNone) sets = std::max(sets, std::min(size_t{texture->uv_set} + 1, kMostFilledSets));
    }
    return sets;
}

struct PrimitiveWriter {
    Builder& builder;
    const Mesh& mesh;
    Value attributes;

    void attribute(const std::string& name, const std::vector<float>& numbers, size_t width) {
        if (numbers.empty()) return;
        attributes.set(name, builder.add_floats(numbers, {width, Usage::kVertices, name == "POSITION", name}));
    }

    void surface() {
        std::vector<float> positions, normals, tangents, colours;
        for (const Vec3f position : mesh.positions) append_vector(positions, widen(position));
        for (const Vec3f normal : mesh.normals) append_vector(normals, normalised(widen(normal)));
        for (const auto& [x, y, z, handedness] : mesh.tangents) {
            append_vector(tangents, normalised(Vec3{x, y, z}, {1, 0, 0}));
            tangents.push_back(handedness < 0 ? -1 : 1);
        }
        for (const auto& colour : mesh.colours) colours.insert(colours.end(), colour.begin(), colour.end());
        if (std::ranges::any_of(colours, [](float part) { return part < 0 || part > 1; })) {
            builder.warn(fmt::format("mesh '{}'", mesh.name),
                         "vertex colours outside 0 to 1 are clamped, as glTF requires; bring them into range");
            for (float& part : colours) part = std::clamp(part, 0.0f, 1.0f);
        }
        attribute("POSITION", positions, 3);
        attribute("NORMAL", normals, 3);
        attribute("TANGENT", tangents, 4);
        attribute("COLOR_0", colours, 4);
        for (size_t set = 0; set < uv_sets_needed(builder.scene, mesh); ++set) {
            std::vector<float> uvs;
            if (set < mesh.uv_sets.size()) {
                for (const auto& [u, v] : mesh.uv_sets[set]) uvs.insert(uvs.end(), {u, v});
            }
            uvs.resize(2 * mesh.positions.size());
            attribute(fmt::format("TEXCOORD_{}", set), uvs, 2);
        }
    }

    // Heaviest first, so that a reader of only the first set loses least.
    std::vector<Influence> sorted_influences(size_t vertex) const {
        const auto first = mesh.influences.begin() + static_cast<ptrdiff_t>(vertex * mesh.influences_per_vertex);
        std::vector<Influence> influences(first, first + mesh.influences_per_vertex);
        std::erase_if(influences, [](Influence influence) { return !(influence.weight > 0); });
        std::ranges::sort(influences, {}, [](Influence each) { return std::pair{-each.weight, each.joint}; });
        double total = 0;
        for (const Influence influence : influences) total += influence.weight;
        for (Influence& influence : influences) influence.weight = narrow(influence.weight / total);
        return influences;
    }

    void skinning() {
        const size_t vertices = mesh.positions.size();
        std::vector<std::vector<uint32_t>> joints(1, std::vector<uint32_t>(4 * vertices));
        std::vector<std::vector<float>> weights(1, std::vector<float>(4 * vertices));
        for (size_t vertex = 0; vertex < vertices; ++vertex) {
            const std::vector<Influence> influences = sorted_influences(vertex);
            for (size_t i = 0; i < influences.size(); ++i) {
                if (i / 4 == joints.size()) {
                    joints.emplace_back(4 * vertices);
                    weights.emplace_back(4 * vertices);
                }
                joints[i / 4][4 * vertex + i % 4] = influences[i].joint;
                weights[i / 4][4 * vertex + i % 4] = influences[i].weight;
            }
        }
        const auto last_joint = static_cast<uint32_t>(builder.scene.skins[mesh.skin].joints.size() - 1);
        for (size_t set = 0; set < joints.size(); ++set) {
            attributes.set(fmt::format("JOINTS_{}", set),
                           builder.add_integers(joints[set], last_joint, {4, Usage::kVertices, false, "JOINTS"}));
            attribute(fmt::format("WEIGHTS_{}", set), weights[set], 4);
        }
    }

    // Every primitive of a mesh must have every target, if only as zeros.
    Value targets(std::span<const uint32_t> morphs) const {
        std::map<uint32_t, const MorphTarget*> own;
        for (const MorphTarget& target : mesh.targets) own[target.morph] = &target;
        const MorphTarget still;
        Value list;
        for (const uint32_t morph : morphs) {
            const MorphTarget& target = own.contains(morph) ? *own[morph] : still;
            Value& json = list.push({});
            json.set("POSITION", builder.add_sparse(mesh.positions.size(), target.vertices, target.positions));
            if (!target.normals.empty() && !mesh.normals.empty()) {
                json.set("NORMAL", builder.add_sparse(mesh.positions.size(), target.vertices, target.normals));
            }
        }
        return list;
    }

    Value write(std::span<const uint32_t> morphs) {
        surface();
        if (mesh.skin != kNone) skinning();
        const char* mode = mesh.topology == Topology::kTriangles ? "TRIANGLES" : "INDICES";
        const auto last_vertex = static_cast<uint32_t>(mesh.positions.size() - 1);
        Value json = Value::object(
            {{"attributes", attributes},
             {"indices", builder.add_integers(mesh.indices, last_vertex, {1, Usage::kIndices, false, mode})}});
        if (mesh.topology != Topology::kTriangles) json.set("mode", mesh.topology == Topology::kLines ? 1 : 0);
        if (mesh.material != kNone) json.set("material", mesh.material);
        if (!morphs.empty()) json.set("targets", targets(morphs));
        return json;
    }
};

struct MeshWriter {
    Builder& builder;
    std::map<uint32_t, uint32_t> skins;      ///< From the scene's index to the file's: only those in use are written.
    std::map<std::string, uint32_t> meshes;  ///< By their JSON, so that placements share one.

    uint32_t root_of(uint32_t node) const {
        while (builder.parents[node] != kNone) node = builder.parents[node];
        return node;
    }

    // glTF wants the joints of a skin to hang from one node.
    void give_common_root(const Skin& skin) const {
        std::set<uint32_t> roots;
        for (const uint32_t joint : skin.joints) roots.insert(root_of(joint));
        if (roots.size() < 2) return;
        const uint32_t common = builder.add_node("root", kNone);
        for (const uint32_t root : roots) builder.parents[root] = common;
        builder.note(fmt::format("skin '{}'", skin.name),
                     fmt::format("its joints have {} roots and glTF needs one, so the node '{}' is added above them",
                                 roots.size(), builder.nodes[common]["name"].text()));
    }

    uint32_t add_stand_in(uint32_t joint, std::string_view reason) const {
        const std::string& name = builder.scene.nodes[joint].name;
        const uint32_t child = builder.add_node(name, joint);
        builder.note(fmt::format("joint '{}'", name),
                     fmt::format("{}, which glTF does not allow, so the child '{}' is added in the same place", reason,
                                 builder.nodes[child]["name"].text()));
        return child;
    }

    uint32_t skin(uint32_t index) {
        if (skins.contains(index)) return skins[index];
        const Skin& source = builder.scene.skins[index];
        give_common_root(source);
        Value json = Value::object({{"name", source.name}});
        std::set<uint32_t> listed;
        std::vector<float> matrices;
        for (size_t i = 0; i < source.joints.size(); ++i) {
            // A joint may be listed only once, so a child that stands in the same place takes a second binding.
            const uint32_t joint = source.joints[i];
            json.member("joints").push(listed.insert(joint).second ? joint
                                                                   : add_stand_in(joint, "a skin binds it twice"));
            for (size_t column = 0; column < 4; ++column) {
                append_vector(matrices,
                              column < 3 ? source.inverse_bind[i].axis(column) : source.inverse_bind[i].origin);
                matrices.push_back(column < 3 ? 0 : 1);
            }
        }
        json.set("inverseBindMatrices", builder.add_floats(matrices, {16}));
        return skins[index] = builder.add("skins", std::move(json));
    }

    void place(uint32_t node, std::span<const Mesh* const> parts, std::span<const uint32_t> morphs) {
        Value json = Value::object({{"name", parts[0]->name}});
        for (const Mesh* part : parts) json.member("primitives").push(PrimitiveWriter{builder, *part}.write(morphs));
        // The morphs' names go in the extras too, which must then be an object.
        if (morphs.empty() || parts[0]->extras.starts_with('{')) set_extras(builder, json, parts[0]->extras);
        if (!morphs.empty()) json.member("extras").erase("targetNames");
        for (const uint32_t morph : morphs) {
            json.member("weights").push(builder.scene.morphs[morph].rest_weight);
            json.member("extras").member("targetNames").push(builder.scene.morphs[morph].name);
        }
        const auto [written, is_new] = meshes.try_emplace(print_json(json));
        if (is_new) written->second = builder.add("meshes", std::move(json));
        builder.nodes[node].set("mesh", written->second);
        if (parts[0]->skin == kNone) return;
        const uint32_t index = skin(parts[0]->skin);
        builder.nodes[node].set("skin", index);
    }
};

}  // namespace

std::vector<std::vector<uint32_t>> morphs_by_node(const Scene& scene) {
    std::vector<std::vector<uint32_t>> morphs(scene.nodes.size());
    for (uint32_t morph = 0; morph < scene.morphs.size(); ++morph) morphs[scene.morphs[morph].node].push_back(morph);
    return morphs;
}

std::vector<std::vector<uint32_t>> write_meshes(Builder& builder) {
    const Scene& scene = builder.scene;
    std::map<std::pair<uint32_t, uint32_t>, std::vector<const Mesh*>> groups;
    for (const Mesh& mesh : scene.meshes) {
        if (!mesh.indices.empty()) {
            groups[{mesh.node, mesh.skin}].push_back(&mesh);
        } else {
            builder.warn(fmt::format("mesh '{}'", mesh.name),
                         "has no faces, lines or points, and is left out; delete it");
        }
    }
    // A glTF node has one skin, so meshes with another go on a child.
    const auto morphs = morphs_by_node(scene);
    std::vector<std::vector<uint32_t>> carriers(scene.nodes.size());
    MeshWriter writer{builder};
    for (const auto& [key, parts] : groups) {
        const uint32_t node = key.first;
        carriers[node].push_back(
            carriers[node].empty() ? node : writer.add_stand_in(node, "its meshes differ in their skins"));
        writer.place(carriers[node].back(), parts, morphs[node]);
    }
    for (uint32_t node = 0; node < scene.nodes.size(); ++node) {
        if (morphs[node].empty() || !carriers[node].empty()) continue;
        builder.warn(fmt::format("joint '{}'", scene.nodes[node].name),
                     "its morph weights are left out, since glTF needs a mesh for them; keep the meshes");
    }
    return carriers;
}

}  // namespace rigbake::gltf
