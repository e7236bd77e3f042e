#include "tests/bake/physics/support.h"

#include <stdexcept>

#include "bake/physics/stages.h"
#include "bake/rig/canonicalise.h"
#include "formats/base/fields.h"
#include "formats/gltf/physics.h"
#include "formats/import.h"
#include "formats/rbk/baked.h"
#include "tests/support/memory_files.h"
#include "tests/support/places.h"
#include "tests/support/run.h"

namespace rigbake::test {

Cooked::Cooked(std::string_view recipe, std::vector<Source> sources) {
    PhysicsSettings settings;
    const std::string file = "recipe.json";
    if (!read_fields(json_of(recipe), {file, "", diagnostics}, settings)) return;
    if (sources.empty()) sources.emplace_back();
    for (Source& source : sources) {
        if (!source.scene.metres_per_unit) source.scene.metres_per_unit = 1;
        canonicalise(source, {}, diagnostics);
    }
    const Context context{.lint = true};
    add_secondary_motion(sources.front().scene, settings, context, diagnostics);
    const PhysicsPlan plan = plan_physics(sources, sources.front().scene, settings, diagnostics);
    rig = sources.front().scene;
    if (diagnostics.failed()) return;
    BakedAsset baked{.skeleton = {rig.nodes, rig.morphs}};
    baked.physics = cook_physics(plan, rig, settings, context, diagnostics);
    bytes = write_asset(baked).value();
    if (rbk_open(bytes.data(), bytes.size(), 0, &asset) != RBK_OK) throw std::runtime_error("the runtime refuses it");
    rbk_physics_get(&asset, &physics_);
}

const rbk_physics* Cooked::handle() const {
    if (!physics_.private_.chunk) throw std::runtime_error("no physics was baked\n" + listed(diagnostics));
    return &physics_;
}

uint32_t Cooked::find(rbk_physics_part part, const char* name) const {
    const uint32_t index = rbk_physics_find(handle(), part, name);
    if (index == RBK_NONE) throw std::runtime_error(std::string("there is no ") + name + "\n" + listed(diagnostics));
    return index;
}

rbk_body_info Cooked::body(const char* name) const {
    rbk_body_info info{sizeof(info)};
    rbk_body_describe(handle(), find(RBK_PHYSICS_BODY, name), &info);
    return info;
}

rbk_collider_info Cooked::collider(const char* name) const {
    rbk_collider_info info{sizeof(info)};
    rbk_collider_describe(handle(), find(RBK_PHYSICS_COLLIDER, name), &info);
    return info;
}

rbk_constraint_info Cooked::constraint(const char* name) const {
    rbk_constraint_info info{sizeof(info)};
    rbk_constraint_describe(handle(), find(RBK_PHYSICS_CONSTRAINT, name), &info);
    return info;
}

rbk_surface Cooked::surface(const char* a, const char* b) const {
    rbk_surface found{};
    rbk_physics_surface(handle(), find(RBK_PHYSICS_MATERIAL, a), find(RBK_PHYSICS_MATERIAL, b), &found);
    return found;
}

bool Cooked::layers_meet(const char* a, const char* b) const {
    return rbk_physics_layer_mask(handle(), find(RBK_PHYSICS_LAYER, a)) >> find(RBK_PHYSICS_LAYER, b) & 1;
}

Rigid Cooked::placed(const rbk_collider_info& collider) const { return placed(collider.body, collider.placement); }

Rigid Cooked::placed(uint32_t body, const rbk_placement& frame) const {
    rbk_body_info info{sizeof(info)};
    const bool world = rbk_body_describe(handle(), body, &info) != RBK_OK;
    return (world ? Rigid{} : rigid_of(info.placement)) * rigid_of(frame);
}

TriangleMesh box_mesh(Vec3 size, Vec3 centre) {
    TriangleMesh mesh{{},
                      {{0, 2, 1},
                       {1, 2, 3},
                       {4, 5, 6},
                       {5, 7, 6},
                       {0, 1, 4},
                       {1, 5, 4},
                       {2, 6, 3},
                       {3, 6, 7},
                       {0, 4, 2},
                       {2, 4, 6},
                       {1, 3, 5},
                       {3, 7, 5}}};
    for (int i = 0; i < 8; ++i)
        mesh.vertices.push_back(centre + scaled(size, {i & 1 ? 0.5 : -0.5, i & 2 ? 0.5 : -0.5, i & 4 ? 0.5 : -0.5}));
    return mesh;
}

TriangleMesh lathe_mesh(const std::vector<Vec3>& profile, uint32_t segments) {
    TriangleMesh mesh;
    for (uint32_t ring = 0; ring < profile.size(); ++ring) {
        for (uint32_t i = 0; i < segments; ++i) {
            mesh.vertices.push_back(rotate(axis_angle({0, 1, 0}, 2 * kPi * i / segments), profile[ring]));
            if (ring == 0) continue;
            const uint32_t a = (ring - 1) * segments + i, b = (ring - 1) * segments + (i + 1) % segments;
            mesh.triangles.insert(mesh.triangles.end(), {{a, b, b + segments}, {a, b + segments, a + segments}});
        }
    }
    return mesh;
}

TriangleMesh capsule_mesh(double radius, double half_height, uint32_t segments) {
    std::vector<Vec3> profile;
    for (const int side : {-1, 1}) {
        for (int step = 0; step <= 8; ++step) {
            const double angle = kPi / 16 * (side < 0 ? step - 8 : step);
            profile.push_back({radius * std::cos(angle), side * half_height + radius * std::sin(angle), 0});
        }
    }
    return lathe_mesh(profile, segments);
}

TriangleMesh torus_mesh(double major, double minor, uint32_t segments) {
    std::vector<Vec3> profile;
    for (uint32_t i = 0; i <= segments; ++i) {
        const double angle = 2 * kPi * (i % segments) / segments;
        profile.push_back({major + minor * std::cos(angle), minor * std::sin(angle), 0});
    }
    return lathe_mesh(profile, segments);
}

uint32_t add_node(Source& source, const std::string& name, const Transform& rest, uint32_t parent,
                  const TriangleMesh& mesh) {
    const auto node = static_cast<uint32_t>(source.scene.nodes.size());
    source.scene.nodes.push_back({name, parent, rest});
    if (mesh.vertices.empty()) return node;
    Mesh& added = source.scene.meshes.emplace_back(Mesh{name, node});
    for (const Vec3 vertex : mesh.vertices) added.positions.push_back(narrow(vertex));
    for (const auto& corners : mesh.triangles)
        added.indices.insert(added.indices.end(), corners.begin(), corners.end());
    return node;
}

Diagnostics add_gltf_physics(Source& source, std::string_view document) {
    Value json = json_of(document), nodes = Value::array();
    for (const Value& node : json["nodes"].items())
        nodes.push({}).member("extensions").set("KHR_physics_rigid_bodies", node);
    json.set("nodes", std::move(nodes));
    Diagnostics diagnostics;
    read_gltf_physics(json, "scene.gltf", source, diagnostics);
    return diagnostics;
}

Source imported(const std::string& path) {
    const Bytes bytes = read_file(path.starts_with('/') ? path : source_path(path));
    MemoryFiles files;
    Diagnostics diagnostics;
    return import_file({path, bytes, files}, diagnostics).value();
}

}  // namespace rigbake::test
