#include "formats/gltf/read.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "formats/base/codes/gltf.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/scene.h"
#include "formats/base/text.h"
#include "formats/gltf/physics.h"
#include "formats/gltf/read/buffers.h"
#include "formats/gltf/read/schema.h"

namespace rigbake::gltf {
namespace {

bool load_model(File& file, const std::string& core) {
    std::string error, warning;
    try {
        // `error` is filled for some valid files too, so only the result counts.
        if (tinygltf::TinyGLTF().LoadASCIIFromString(&file.model, &error, &warning, core.data(), core.size(), "")) {
            return true;
        }
    } catch (const std::exception& exception) {
        error = exception.what();
    }
    return file.fail(codes::kMalformed, "",
                     fmt::format("not valid glTF ({}); export it again", valid_utf8(trimmed(error).substr(0, 200))));
}

Transform transform_of_matrix(const File& file, size_t node) {
    // Matrices written with five or six digits are this far from a true rotation.
    constexpr double kRoundingShear = 1e-4;
    const std::vector<double>& m = file.model.nodes[node].matrix;
    const Affine matrix = affine_of(m.data());
    const Transform transform = decompose(matrix);
    const Affine kept = to_affine(transform);
    double lost = std::abs(m[3]) + std::abs(m[7]) + std::abs(m[11]) + std::abs(m[15] - 1);
    for (size_t axis = 0; axis < 3; ++axis) {
        const double size = length(matrix.axis(axis));
        if (size > 0) lost = std::max(lost, distance(kept.axis(axis), matrix.axis(axis)) / size);
    }
    if (lost > kRoundingShear) {
        file.diagnostics.warn(codes::kMatrixShear, file.at(label("node", file.model.nodes[node].name, node)),
                              fmt::format("its matrix is not a move, a turn and a scale, and the nearest that is moves "
                                          "points by {} for each metre from the node; apply the transform",
                                          format_length(lost)));
    }
    return transform;
}

Transform rest_of(const File& file, size_t index) {
    const tinygltf::Node& node = file.model.nodes[index];
    if (!node.matrix.empty()) {
        const Value& json = file.json["nodes"][index];
        if (json["translation"].is_array() || json["rotation"].is_array() || json["scale"].is_array()) {
            file.diagnostics.warn(
                codes::kUnusedData, file.at(label("node", node.name, index)),
                "has a matrix, so its translation, rotation and scale are left out; export it with one or the other");
        }
        return transform_of_matrix(file, index);
    }
    Transform rest;
    if (const auto& t = node.translation; !t.empty()) rest.translation = {t[0], t[1], t[2]};
    if (const auto& r = node.rotation; !r.empty()) rest.rotation = {r[0], r[1], r[2], r[3]};
    if (const auto& s = node.scale; !s.empty()) rest.scale = {s[0], s[1], s[2]};
    return rest;
}

void read_nodes(const File& file, Scene& scene) {
    const std::vector<tinygltf::Node>& nodes = file.model.nodes;
    for (size_t i = 0; i < nodes.size(); ++i) scene.nodes.push_back({nodes[i].name, kNone, rest_of(file, i)});
    for (uint32_t parent = 0; parent < nodes.size(); ++parent) {
        for (const int child : nodes[parent].children) {
            const uint32_t other = std::exchange(scene.nodes[child].parent, parent);
            if (other == kNone || other == parent) continue;
            file.fail(codes::kBadHierarchy, label("node", nodes[child].name, child),
                      fmt::format("is a child of both {} and {}; export the file again",
                                  label("node", nodes[other].name, other), label("node", nodes[parent].name, parent)));
        }
    }
}

// Newer drafts of the physics extension name a collider's geometry by its mesh, and older ones by a node. Each such
// mesh is put on a node that is not drawn, unless the collider's own node shows just that.
void give_collision_meshes_nodes(File& file, std::vector<Value>& extensions) {
    std::vector<tinygltf::Node>& nodes = file.model.nodes;
    std::map<int, size_t> holders;
    for (size_t node = 0; node < extensions.size(); ++node) {
        for (const char* role : {"collider", "trigger"}) {
            const double index = extensions[node]["KHR_physics_rigid_bodies"][role]["geometry"]["mesh"].number(-1);
            if (index < 0 || index >= file.model.meshes.size() || index != std::floor(index)) continue;
            const auto mesh = static_cast<int>(index);
            const bool own = nodes[node].mesh == mesh && nodes[node].children.empty() && nodes[node].skin < 0;
            if (!own && holders.try_emplace(mesh, nodes.size()).second) {
                nodes.emplace_back().mesh = mesh;
                nodes.back().name =
                    (nodes[node].name.empty() ? fmt::format("node_{}", node) : nodes[node].name) + "_shape";
            }
            Value& geometry = extensions[node].member("KHR_physics_rigid_bodies").member(role).member("geometry");
            geometry.erase("mesh");
            geometry.set("node", own ? node : holders[mesh]);
        }
    }
}

Value physics_document(const Value& json, std::vector<Value> extensions, const std::vector<bool>& elsewhere) {
    Value nodes = Value::array();
    for (size_t node = 0; node < extensions.size(); ++node) {
        nodes.push(Value::object()).set("extensions", elsewhere[node] ? Value() : std::move(extensions[node]));
    }
    Value document = Value::object({{"extensions", json["extensions"]}, {"scenes", json["scenes"]}});
    document.set("nodes", std::move(nodes));
    return document;
}

}  // namespace
}  // namespace rigbake::gltf

namespace rigbake {

std::optional<Source> read_gltf(const Input& input, Diagnostics& diagnostics) {
    const uint64_t before = diagnostics.error_count();
    const auto document = gltf::open_document(input, diagnostics);
    if (!document) return std::nullopt;
    const auto core = gltf::check_schema(*document, input.path, diagnostics);
    gltf::File file{input, document->json, document->binary_chunk, diagnostics};
    file.stored_bytes = input.bytes.size();
    if (!core || !gltf::load_model(file, *core) || !gltf::load_buffers(file) || !gltf::expand_instances(file)) {
        return std::nullopt;
    }

    std::vector<Value> extensions;
    for (const Value& node : document->json["nodes"].items()) extensions.push_back(node["extensions"]);
    const size_t first_holder = file.model.nodes.size();
    gltf::give_collision_meshes_nodes(file, extensions);

    Source source;
    source.scene.metres_per_unit = 1;
    gltf::read_nodes(file, source.scene);
    gltf::read_humanoid(file, source.scene);
    gltf::read_materials(file, source.scene);
    gltf::read_meshes(file, source.scene);
    gltf::read_clips(file, source.scene);
    gltf::read_kept(file, source.scene);
    if (diagnostics.error_count() != before) return std::nullopt;
    const std::vector<bool> elsewhere = gltf::mark_undrawn(file, source.scene);
    for (auto node = static_cast<uint32_t>(first_holder); node < elsewhere.size(); ++node) {
        source.physics.unseen_nodes.push_back(node);
    }
    const Value physics = gltf::physics_document(document->json, std::move(extensions), elsewhere);
    if (!read_gltf_physics(physics, input.path, source, diagnostics)) return std::nullopt;
    return source;
}

}  // namespace rigbake
