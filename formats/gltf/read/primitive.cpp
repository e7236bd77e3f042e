#include "formats/gltf/read/primitive.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "formats/base/codes/gltf.h"
#include "formats/base/codes/input.h"
#include "formats/base/text.h"
#include "formats/gltf/read/accessor.h"
#include "formats/gltf/read/buffers.h"

namespace rigbake::gltf {
namespace {

// Anything that is not an index becomes one that `check_scene` refuses.
uint32_t to_index(double number) {
    return number >= 0 && number < kNone && number == std::floor(number) ? static_cast<uint32_t>(number) : kNone;
}

std::vector<uint32_t> plain_list(std::vector<uint32_t> corners, int mode) {
    std::vector<uint32_t> list;
    if (mode == TINYGLTF_MODE_LINE_LOOP || mode == TINYGLTF_MODE_LINE_STRIP) {
        if (mode == TINYGLTF_MODE_LINE_LOOP && corners.size() > 1) corners.push_back(corners.front());
        for (size_t i = 1; i < corners.size(); ++i) list.insert(list.end(), {corners[i - 1], corners[i]});
    } else if (mode == TINYGLTF_MODE_TRIANGLE_STRIP || mode == TINYGLTF_MODE_TRIANGLE_FAN) {
        const bool fan = mode == TINYGLTF_MODE_TRIANGLE_FAN;
        for (size_t i = 0; i + 2 < corners.size(); ++i) {
            const uint32_t a = corners[fan ? i + 1 : i], b = corners[fan ? i + 2 : i + 1 + i % 2];
            const uint32_t c = corners[fan ? 0 : i + 2 - i % 2];
            if (a != b && b != c && a != c) list.insert(list.end(), {a, b, c});  // the others only join strips
        }
    } else {
        list = std::move(corners);
    }
    return list;
}

using Element = std::array<double, 4>;

Vec3f to_vec3f(const Element& e) { return narrow(Vec3{e[0], e[1], e[2]}); }
std::array<float, 2> to_float2(const Element& e) { return {narrow(e[0]), narrow(e[1])}; }
std::array<float, 4> to_float4(const Element& e) { return {narrow(e[0]), narrow(e[1]), narrow(e[2]), narrow(e[3])}; }

Element element_of(const Accessor& accessor, size_t index) {
    Element element{0, 0, 0, 1};  // a colour of three components is opaque
    accessor.read(index, element.data());
    return element;
}

struct PrimitiveReader {
    File& file;
    const tinygltf::Primitive& source;
    const Value& json;
    std::string place;
    std::optional<DracoMesh> draco;
    std::set<std::string> attributes_read;
    Mesh mesh;

    const Value& draco_extension() const { return json["extensions"]["KHR_draco_mesh_compression"]; }
    bool has(const std::string& attribute) const { return source.attributes.contains(attribute); }

    bool decompress() {
        if (!draco_extension().is_object()) return true;
        const auto stored = view_bytes(file, whole(draco_extension()["bufferView"]));
        if (!stored) return false;
        draco = decode_draco(*stored, room_left(file));
        if (!draco) {
            return file.fail(codes::kMalformed, place,
                             "its Draco data is damaged, or unpacks past the limit; compress the original again");
        }
        uint64_t bytes = draco->indices.size() * sizeof(uint32_t);
        for (const auto& [id, attribute] : draco->attributes) bytes += attribute.bytes.size();
        return reserve(file, bytes, place);
    }

    std::optional<Accessor> open(const std::string& name, Wanted wanted) {
        const std::string where = place + ", " + name;
        attributes_read.insert(name);
        const auto index = static_cast<size_t>(source.attributes.at(name));
        const Value& id = draco_extension()["attributes"][name];
        if (!draco || id.is_null()) return Accessor::open(file, index, wanted, where);
        if (const auto found = draco->attributes.find(whole(id)); found != draco->attributes.end()) {
            return Accessor::open(file, index, found->second, wanted, where);
        }
        file.fail(codes::kMalformed, where, "is not in the Draco data; compress the original again");
        return std::nullopt;
    }

    bool has_every_vertex(const Accessor& accessor, const std::string& name) const {
        return accessor.count() == mesh.positions.size() ||
               file.fail(codes::kMalformed, place,
                         fmt::format("{} has {} values for {} vertices; export the file again", name, accessor.count(),
                                     mesh.positions.size()));
    }

    template <class T>
    bool attribute(const std::string& name, Wanted wanted, T (*convert)(const Element&), std::vector<T>& out) {
        if (!has(name)) return true;
        const auto accessor = open(name, wanted);
        if (!accessor || (name != "POSITION" && !has_every_vertex(*accessor, name)) ||
            !reserve(file, accessor->count() * sizeof(T), place)) {
            return false;
        }
        out.resize(accessor->count());
        for (size_t i = 0; i < out.size(); ++i) out[i] = convert(element_of(*accessor, i));
        return true;
    }

    bool surface() {
        for (size_t set = 0; has(fmt::format("TEXCOORD_{}", set)); ++set) {
            if (!attribute(fmt::format("TEXCOORD_{}", set), {2, 2}, to_float2, mesh.uv_sets.emplace_back()))
                return false;
        }
        return attribute("NORMAL", {3, 3}, to_vec3f, mesh.normals) &&
               attribute("TANGENT", {4, 4}, to_float4, mesh.tangents) &&
               attribute("COLOR_0", {3, 4}, to_float4, mesh.colours);
    }

    bool influences() {
        const auto sets_of = [&](std::string_view prefix) -> size_t {
            return std::ranges::count_if(source.attributes, [&](const auto& a) { return a.first.starts_with(prefix); });
        };
        const size_t sets = std::max(sets_of("JOINTS_"), sets_of("WEIGHTS_")), slots = 4 * sets;
        if (!reserve(file, mesh.positions.size() * slots * sizeof(Influence), place)) return false;
        mesh.influences_per_vertex = static_cast<uint32_t>(slots);
        mesh.influences.resize(mesh.positions.size() * slots);
        for (size_t set = 0; set < sets; ++set) {
            const std::string joints_name = fmt::format("JOINTS_{}", set),
                              weights_name = fmt::format("WEIGHTS_{}", set);
            if (!has(joints_name) || !has(weights_name)) {
                return file.fail(codes::kMalformed, place,
                                 fmt::format("{} is missing; bind the skin and export it again",
                                             has(joints_name) ? weights_name : joints_name));
            }
            const auto joints = open(joints_name, {4, 4, true}), weights = open(weights_name, {4, 4});
            if (!joints || !weights || !has_every_vertex(*joints, joints_name) ||
                !has_every_vertex(*weights, weights_name)) {
                return false;
            }
            for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
                const Element joint = element_of(*joints, vertex), weight = element_of(*weights, vertex);
                for (size_t i = 0; i < 4; ++i) {
                    mesh.influences[vertex * slots + set * 4 + i] = {to_index(joint[i]), narrow(weight[i])};
                }
            }
        }
        return true;
    }

    bool indices() {
        mesh.topology = source.mode == TINYGLTF_MODE_POINTS       ? Topology::kPoints
                        : source.mode <= TINYGLTF_MODE_LINE_STRIP ? Topology::kLines
                                                                  : Topology::kTriangles;
        if (draco && !draco->indices.empty()) {  // a list, even if the primitive was a strip
            mesh.indices = std::move(draco->indices);
            return true;
        }
        std::optional<Accessor> accessor;
        if (json["indices"].is_number()) {
            accessor = Accessor::open(file, whole(json["indices"]), {1, 1, true}, place + ", indices");
            if (!accessor) return false;
        }
        const size_t count = accessor ? accessor->count() : mesh.positions.size();
        if (!reserve(file, count * sizeof(uint32_t) * (source.mode == TINYGLTF_MODE_TRIANGLES ? 1 : 3), place)) {
            return false;
        }
        std::vector<uint32_t> corners(count);
        std::iota(corners.begin(), corners.end(), 0);
        for (size_t i = 0; accessor && i < count; ++i) corners[i] = to_index(element_of(*accessor, i)[0]);
        mesh.indices = plain_list(std::move(corners), source.mode);
        return true;
    }

    bool target(uint32_t morph) {
        const std::map<std::string, int>& offsets = source.targets[morph];
        const char* const names[] = {"POSITION", "NORMAL"};
        std::optional<Accessor> parts[2];
        std::vector<uint32_t> candidates;
        for (size_t i = 0; i < (mesh.normals.empty() ? 1 : 2); ++i) {
            if (!offsets.contains(names[i])) continue;
            const std::string name = fmt::format("{} of morph target {}", names[i], morph);
            parts[i] = Accessor::open(file, offsets.at(names[i]), {3, 3}, place + ", " + name);
            if (!parts[i] || !has_every_vertex(*parts[i], name)) return false;
            const std::vector<uint32_t> stored = parts[i]->stored_elements();
            if (!reserve(file, stored.size() * (sizeof(uint32_t) + sizeof(Vec3f)), place)) return false;
            std::vector<uint32_t> merged;
            std::ranges::set_union(candidates, stored, std::back_inserter(merged));
            candidates = std::move(merged);
        }
        MorphTarget& moved = mesh.targets.emplace_back(MorphTarget{morph});
        for (const uint32_t vertex : candidates) {
            const Vec3f position = parts[0] ? to_vec3f(element_of(*parts[0], vertex)) : Vec3f{};
            const Vec3f normal = parts[1] ? to_vec3f(element_of(*parts[1], vertex)) : Vec3f{};
            if (position == Vec3f{} && normal == Vec3f{}) continue;
            moved.vertices.push_back(vertex);
            moved.positions.push_back(position);
            if (parts[1]) moved.normals.push_back(normal);
        }
        return true;
    }

    void note_what_is_left() const {
        std::set<std::string> left;
        for (const auto& [name, accessor] : source.attributes) {
            if (!attributes_read.contains(name)) left.insert(name);
        }
        for (const auto& offsets : source.targets) {
            for (const auto& [name, accessor] : offsets) {
                if (name != "POSITION" && name != "NORMAL") left.insert("morphed " + name);
            }
        }
        if (left.empty()) return;
        file.diagnostics.note(
            codes::kUnsupportedFeature, file.at(place),
            fmt::format("vertex attributes are left out: {}", quoted_list(std::vector(left.begin(), left.end()))));
    }

    bool read() {
        if (!decompress() || !attribute("POSITION", {3, 3}, to_vec3f, mesh.positions)) return false;
        if (mesh.positions.empty()) {
            file.diagnostics.warn(codes::kUnusedData, file.at(place),
                                  "a primitive has no vertices, and is left out; delete it");
            return false;
        }
        if (!surface() || !influences() || !indices()) return false;
        for (uint32_t morph = 0; morph < source.targets.size(); ++morph) {
            if (!target(morph)) return false;
        }
        note_what_is_left();
        return true;
    }
};

}  // namespace

std::optional<Mesh> read_primitive(File& file, size_t mesh, size_t primitive, std::string place) {
    const tinygltf::Mesh& owner = file.model.meshes[mesh];
    if (owner.primitives.size() > 1) place += fmt::format(", primitive {}", primitive);
    PrimitiveReader reader{file, owner.primitives[primitive], file.json["meshes"][mesh]["primitives"][primitive],
                           std::move(place)};
    if (!reader.read()) return std::nullopt;
    reader.mesh.name = owner.name;
    reader.mesh.material = static_cast<uint32_t>(reader.source.material);  // -1 is kNone
    return std::move(reader.mesh);
}

}  // namespace rigbake::gltf
