#include "formats/fbx/meshes.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/base/codes/input.h"
#include "formats/base/limits.h"
#include "formats/fbx/geometry.h"
#include "formats/fbx/materials.h"
#include "formats/fbx/skin.h"

namespace rigbake::fbx {
namespace {

// What the instances of a geometry share.
struct SharedGeometry {
    Geometry geometry;
    PointWeights weights;
    std::vector<ShapeChannel> channels;
};

// The direction of a normal after `m`, which may be singular.
Vec3 placed_normal(const Affine& m, Vec3 normal) {
    const Vec3 turned = cross(m.y, m.z) * normal.x + cross(m.z, m.x) * normal.y + cross(m.x, m.y) * normal.z;
    return normalised(determinant(m) < 0 ? -turned : turned, normal);
}

Mesh placed_mesh(const Geometry& geometry, const Surface& surface, const Affine& m) {
    Mesh mesh = surface.mesh;
    const bool mirrors = determinant(m) < 0;
    mesh.positions.reserve(surface.points.size());
    for (const uint32_t point : surface.points) {
        mesh.positions.push_back(narrow(transform_point(m, geometry.points[point])));
    }
    for (Vec3f& normal : mesh.normals) normal = narrow(placed_normal(m, widen(normal)));
    for (std::array<float, 4>& tangent : mesh.tangents) {
        const Vec3f along = narrow(normalised(transform_vector(m, {tangent[0], tangent[1], tangent[2]}), {1, 0, 0}));
        tangent = {along.x, along.y, along.z, mirrors ? -tangent[3] : tangent[3]};
    }
    for (size_t i = 0; mirrors && i < mesh.indices.size(); i += 3) std::swap(mesh.indices[i + 1], mesh.indices[i + 2]);
    return mesh;
}

MorphTarget placed_target(const Shape& shape, const Surface& surface, const Affine& m, uint32_t morph) {
    MorphTarget target{morph};
    auto point = surface.points.begin();
    for (const ShapeOffset& offset : shape.offsets) {
        point = std::lower_bound(point, surface.points.end(), offset.point);
        for (; point != surface.points.end() && *point == offset.point; ++point) {
            const auto vertex = static_cast<uint32_t>(point - surface.points.begin());
            target.vertices.push_back(vertex);
            target.positions.push_back(narrow(transform_vector(m, offset.position)));
            if (!shape.has_normals || surface.mesh.normals.empty()) continue;
            const Vec3 normal = widen(surface.mesh.normals[vertex]);
            target.normals.push_back(narrow(placed_normal(m, normal + offset.normal) - placed_normal(m, normal)));
        }
    }
    return target;
}

// What an instance takes, without its influences and morph targets.
uint64_t instance_bytes(const Geometry& geometry) {
    uint64_t bytes = 0;
    for (const auto& [slot, mesh, points] : geometry.surfaces) {
        bytes += sizeof(Mesh) + 4 * mesh.indices.size() + 12 * (points.size() + mesh.normals.size()) +
                 16 * (mesh.tangents.size() + mesh.colours.size()) + (24 + 8 * points.size()) * mesh.uv_sets.size();
    }
    return bytes;
}

class MeshReader {
public:
    MeshReader(const Document& document, const Input& input, const Rig& rig, Scene& scene)
        : document_(document),
          rig_(rig),
          scene_(scene),
          bytes_(document.budget().mesh_bytes),
          materials_(document, input, scene),
          world_(rest_world(rig)) {}

    std::vector<MorphDriver> read() {
        std::vector<std::pair<uint32_t, const SharedGeometry*>> instances;
        for (uint32_t node = 0; node < rig_.nodes.size(); ++node) {
            for (const Object* object : document_.children(*rig_.nodes[node].object, "Geometry")) {
                const SharedGeometry* shared = shared_geometry(*object, node);
                if (!shared) continue;
                const Geometry& geometry = shared->geometry;
                bytes_.spend(instance_bytes(geometry) + geometry.surfaces.size() * scene_.nodes[node].name.size());
                for (const Surface& surface : geometry.surfaces) vertices_.spend(surface.points.size());
                instances.emplace_back(node, shared);
            }
        }
        for (const auto& [node, shared] : instances) add_instance(node, *shared);
        return std::move(drivers_);
    }

private:
    // Null if it has no triangles.
    const SharedGeometry* shared_geometry(const Object& object, uint32_t node) {
        const auto [entry, is_new] = geometries_.try_emplace(object.index);
        SharedGeometry& shared = entry->second;
        const std::string place = label("mesh", scene_.nodes[node].name);
        if (is_new && object.subtype != "Mesh") {
            document_.warn(
                codes::kUnsupportedFeature, place,
                fmt::format("{} geometry is left out; convert it to polygons", document_.plain(object.subtype)));
        } else if (is_new) {
            shared.geometry = read_geometry(document_, object, place);
            const size_t points = shared.geometry.points.size();
            shared.weights = read_skin(document_, rig_, object, shared.geometry, world_, world_[node], place);
            shared.channels = read_shapes(document_, object, points, place);
            if (!document_.children(object, "Deformer", "VertexCacheDeformer").empty()) {
                document_.warn(codes::kUnsupportedFeature, place,
                               "its vertex cache is left out; animate it with joints or blend shapes");
            }
        }
        return shared.geometry.surfaces.empty() ? nullptr : &shared;
    }

    void add_instance(uint32_t node, const SharedGeometry& shared) {
        const RigNode& source = rig_.nodes[node];
        const bool skinned = !shared.weights.points.empty();
        const Affine placement = skinned ? add_skin(node, shared.weights.skin) * source.geometric : source.geometric;
        const auto first_morph = static_cast<uint32_t>(scene_.morphs.size());
        for (const ShapeChannel& channel : shared.channels) add_morphs(node, channel);
        const std::vector<const Object*> slots = document_.children(*source.object, "Material");
        for (const Surface& surface : shared.geometry.surfaces) {
            Mesh mesh = placed_mesh(shared.geometry, surface, placement);
            mesh.name = source.object->name;
            mesh.node = node;
            if (!slots.empty()) {
                // An instance may have fewer materials than its geometry has slots; editors then show the first.
                const Object& material = *slots[surface.slot < std::ssize(slots) ? surface.slot : 0];
                mesh.material = materials_.index_of(material, shared.geometry.uv_names);
            }
            if (skinned) add_influences(shared.weights, surface, mesh);
            add_targets(shared, surface, placement, first_morph, mesh);
            scene_.meshes.push_back(std::move(mesh));
        }
    }

    // Skinned vertices are stored where the rest pose has their node, as glTF stores them. Returns the matrix that
    // takes them there.
    Affine add_skin(uint32_t node, Skin skin) {
        bytes_.spend(skin.joints.size() * sizeof(Affine) + skin.name.size());
        std::replace(skin.joints.begin(), skin.joints.end(), kNone, node);
        const std::optional<Affine> node_from_world = inverse(world_[node]);
        if (node_from_world) {
            for (Affine& matrix : skin.inverse_bind) matrix = matrix * *node_from_world;
        }
        scene_.skins.push_back(std::move(skin));
        return node_from_world ? world_[node] : Affine{};
    }

    void add_influences(const PointWeights& weights, const Surface& surface, Mesh& mesh) {
        size_t most = 1;
        for (const uint32_t point : surface.points) most = std::max(most, weights.points[point].size());
        bytes_.spend(most * surface.points.size() * sizeof(Influence));
        mesh.skin = static_cast<uint32_t>(scene_.skins.size() - 1);
        mesh.influences_per_vertex = static_cast<uint32_t>(most);
        mesh.influences.resize(most * surface.points.size());
        for (size_t vertex = 0; vertex < surface.points.size(); ++vertex) {
            const std::vector<Influence>& own = weights.points[surface.points[vertex]];
            std::copy(own.begin(), own.end(), &mesh.influences[vertex * most]);
        }
    }

    void add_morphs(uint32_t node, const ShapeChannel& channel) {
        morphs_.spend(channel.shapes.size());
        MorphDriver& driver = drivers_.emplace_back(channel.driver);
        driver.model = rig_.nodes[node].object;
        driver.first_morph = static_cast<uint32_t>(scene_.morphs.size());
        for (size_t i = 0; i < channel.shapes.size(); ++i) {
            scene_.morphs.push_back({channel.shapes[i].name, node, shape_weight(driver.stops, i, driver.percent)});
        }
    }

    void add_targets(const SharedGeometry& shared, const Surface& surface, const Affine& placement, uint32_t morph,
                     Mesh& mesh) {
        for (const ShapeChannel& channel : shared.channels) {
            for (const Shape& shape : channel.shapes) {
                document_.budget().steps.spend(1 + shape.offsets.size());
                MorphTarget target = placed_target(shape, surface, placement, morph++);
                if (target.vertices.empty()) continue;
                bytes_.spend(sizeof(MorphTarget) + 16 * target.vertices.size() + 12 * target.normals.size());
                mesh.targets.push_back(std::move(target));
            }
        }
    }

    const Document& document_;
    const Rig& rig_;
    Scene& scene_;
    Allowance& bytes_;
    Allowance vertices_{limits::kVertices, "vertices", "use fewer instances, or split the asset"};
    Allowance morphs_{limits::kMorphs, "morphs", "use fewer blend shapes, or split the asset"};
    MaterialReader materials_;
    std::vector<Affine> world_;
    std::map<uint32_t, SharedGeometry> geometries_;  // By object.
    std::vector<MorphDriver> drivers_;
};

}  // namespace

std::vector<MorphDriver> read_meshes(const Document& document, const Input& input, const Rig& rig, Scene& scene) {
    return MeshReader(document, input, rig, scene).read();
}

}  // namespace rigbake::fbx
