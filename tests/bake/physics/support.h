// Runs the physics stages on scenes made by hand, and reads the result back through the runtime.
#pragma once

#include "bake/geometry/rigid.h"
#include "bake/geometry/triangle_mesh.h"
#include "formats/rbk/convert.h"
#include "formats/scene/source.h"
#include "rbk/physics.h"
#include "tests/support/expect.h"

namespace rigbake::test {

/// The look-ups throw if the bake failed or lacks the name.
class Cooked {
public:
    /// `recipe` is JSON with the physics keys. The stages run as they do for `validate`.
    explicit Cooked(std::string_view recipe, std::vector<Source> sources = {});
    Cooked(const Cooked&) = delete;
    Cooked& operator=(const Cooked&) = delete;

    const rbk_physics* handle() const;
    uint32_t count(rbk_physics_part part) const { return rbk_physics_count(handle(), part); }
    uint32_t find(rbk_physics_part part, const char* name) const;
    rbk_body_info body(const char* name) const;
    rbk_collider_info collider(const char* name) const;
    rbk_constraint_info constraint(const char* name) const;
    rbk_surface surface(const char* a, const char* b) const;
    bool layers_meet(const char* a, const char* b) const;
    /// Model from collider, and model from a side of a constraint, at the start.
    Rigid placed(const rbk_collider_info& collider) const;
    Rigid placed(uint32_t body, const rbk_placement& frame) const;

    Diagnostics diagnostics;
    Scene rig;
    Bytes bytes;
    rbk_asset asset{};

private:
    rbk_physics physics_{};
};

inline Rigid rigid_of(const rbk_placement& p) { return {to_quat(p.rotation), to_vec3(p.position)}; }

TriangleMesh box_mesh(Vec3 size, Vec3 centre = {});
/// Turns a profile of (radius, y, 0) points, from the bottom up, about Y.
TriangleMesh lathe_mesh(const std::vector<Vec3>& profile, uint32_t segments);
TriangleMesh capsule_mesh(double radius, double half_height, uint32_t segments = 32);
TriangleMesh torus_mesh(double major, double minor, uint32_t segments = 32);

uint32_t add_node(Source& source, const std::string& name, const Transform& rest = {}, uint32_t parent = kNone,
                  const TriangleMesh& mesh = {});
/// Reads the "extensions" and "scenes" of `document`. Each of its "nodes" is that node's KHR_physics_rigid_bodies.
Diagnostics add_gltf_physics(Source& source, std::string_view document);
/// A file of the project, or of the corpus by its full path.
Source imported(const std::string& path);

}  // namespace rigbake::test
