#include <fmt/format.h>

#include <algorithm>

#include "bake/physics/recipe.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/physics.h"
#include "formats/base/euler.h"
#include "rbk/physics.h"

namespace rigbake::physics {
namespace {

/// One entry of the recipe, as it is applied to one body.
struct BodyEdit {
    const Entry& entry;
    const RestScene& rig;
    const Draft& draft;
    Diagnostics& diagnostics;

    bool fail(std::string message) const {
        return diagnostics.error(codes::kBadValue, entry.where, std::move(message));
    }
};

bool has_dimensions(const ColliderOptions& options) { return options.size || options.radius || options.height; }

bool describes_shape(const ColliderOptions& options) {
    return options.shape || has_dimensions(options) || !options.points.vertices.empty() ||
           !options.points.triangles.empty() || !options.from.empty();
}

/// A bare `shape` for a body that already collides by one mesh applies to that mesh, which may not be the drawn one.
bool refits_authored_mesh(const BodyOptions& options, const Body& body) {
    ColliderOptions others = options.own;
    others.shape.reset();
    return options.own.shape && options.own.shape != ShapeKind::kPlane && !describes_shape(others) &&
           options.colliders.empty() && body.colliders.size() == 1 && body.colliders.front().to_fit;
}

bool size_primitive(const ColliderOptions& options, Shape& shape, const BodyEdit& edit) {
    const bool box = shape.kind == ShapeKind::kBox, sphere = shape.kind == ShapeKind::kSphere;
    if (!is_primitive(shape.kind) || options.size.has_value() != box || options.radius.has_value() == box ||
        options.height.has_value() == (box || sphere) || !options.points.vertices.empty() || !options.from.empty()) {
        return edit.fail(
            "the dimensions do not suit the shape; give a 'box' a 'size', a 'sphere' a 'radius', and a "
            "'capsule' or 'cylinder' a 'radius' and a 'height', or leave them all out to fit it");
    }
    shape.half = options.size.value_or(Vec3{}) / 2;
    shape.radius = options.radius.value_or(0);
    shape.half_height = options.height.value_or(0) / 2 - (shape.kind == ShapeKind::kCapsule ? shape.radius : 0);
    return shape.half_height >= 0 ||
           edit.fail("a capsule's height runs from end to end; make it at least twice the radius");
}

bool find_source_mesh(const ColliderOptions& options, const Body& body, TriangleMesh& mesh, const BodyEdit& edit) {
    if (!options.points.vertices.empty() || !options.points.triangles.empty()) {
        mesh = options.points;
        return std::all_of(mesh.triangles.begin(), mesh.triangles.end(),
                           [&](const Corners& c) {
                               return std::max({c[0], c[1], c[2]}) < mesh.vertices.size();
                           }) ||
               edit.fail(fmt::format("a triangle refers to more than the {} given; count them from 0",
                                     counted(mesh.vertices.size(), "point")));
    }
    const RestScene& rig = edit.rig;
    if (options.from.empty() && body.joint.empty()) {
        const std::string hint = rig.model.empty() ? ""
                                                   : fmt::format(", or name it after a joint ({})",
                                                                 suggestion(body.name, names_of(rig.scene.nodes)));
        return edit.fail("there is no mesh to fit; give it a 'shape' with its dimensions" + hint);
    }
    const std::string& pattern = options.from.empty() ? body.joint : options.from;
    const std::vector<uint32_t> joints =
        resolve_names({pattern, edit.entry.where}, rig.scene.nodes, "joint", edit.diagnostics);
    for (const uint32_t joint : joints) {
        append(mesh, rest_triangles(rig, joint, rig.meshes[joint].empty(),
                                    matrix_of(inverted(body.frame)) * rig.model[joint]));
    }
    return !joints.empty() &&
           (!mesh.triangles.empty() ||
            edit.fail(fmt::format("'{}' has no triangles to fit; give the shape its dimensions", pattern)));
}

void add_recipe_collider(const ColliderOptions& options, Body& body, const BodyEdit& edit) {
    const bool bare_points = !options.points.vertices.empty() && options.points.triangles.empty();
    Collider collider{.name = options.name.empty() ? body.name : options.name, .hull_vertices = options.hull_vertices};
    Shape& shape = collider.shape;
    shape.kind = options.shape.value_or(bare_points ? ShapeKind::kHull : ShapeKind::kMesh);
    shape.frame = {from_euler(options.rotation.value_or(Vec3{})), options.position.value_or(Vec3{})};
    if (has_dimensions(options)) {
        if (!size_primitive(options, shape, edit)) return;
    } else if (bare_points && shape.kind == ShapeKind::kMesh) {
        edit.fail("a mesh needs 'triangles' as well as 'points'; add them, or make it a 'hull'");
    } else if (shape.kind != ShapeKind::kPlane) {
        if (!find_source_mesh(options, body, shape.mesh, edit)) return;
        collider.to_fit = true;
    }
    body.colliders.push_back(std::move(collider));
}

void edit_body(Body& body, const BodyEdit& edit) {
    const Value& keys = edit.entry.value;
    BodyOptions options = overlaid(BodyOptions{body.motion}, edit.entry);
    MotionOptions& motion = body.motion = options.motion;
    if (keys.contains("density") && !keys.contains("mass")) motion.mass.reset();
    if (keys.contains("inertia")) body.inertia_axes = {};
    // Only the clips made it kinematic, so the recipe's keys choose its type as they would a static body's.
    const bool weighed = (keys.contains("mass") || keys.contains("density")) && !motion.trigger;
    if (body.follows_joint && (keys.contains("type") || weighed || motion.travel)) {
        body.follows_joint = false;
        if (!keys.contains("type")) motion.type.reset();
    }
    if (!motion.type && motion.travel) motion.type = BodyType::kKinematic;
    if (!motion.type && (motion.mass || keys.contains("density"))) motion.type = BodyType::kDynamic;
    if (motion.travel && body.type() != BodyType::kKinematic)
        edit.fail("only a kinematic body can 'travel'; change its type");
    if (motion.trigger && body.type() == BodyType::kDynamic)
        edit.fail("a trigger cannot be dynamic; make it static or kinematic");
    if (!motion.trigger) body.carrier = kNone;

    ColliderOptions& own = options.own;
    if (own.position || own.rotation) {
        if (!body.joint.empty() || !body.colliders.empty()) {
            edit.fail(fmt::format("'{}' is placed by its node; move the node, or offset a shape under 'colliders'",
                                  body.name));
        }
        body.frame = {from_euler(own.rotation.value_or(Vec3{})), own.position.value_or(Vec3{})};
        own.position = own.rotation = std::nullopt;
    }
    const size_t listed = options.colliders.size();
    if (refits_authored_mesh(options, body)) {
        body.colliders.front().shape.kind = own.shape.value_or(ShapeKind::kMesh);
    } else if (describes_shape(own) || (body.colliders.empty() && !keys.contains("colliders")))
        options.colliders.push_back(own);
    if (!options.colliders.empty() || keys.contains("colliders")) {
        // New shapes replace the old, and keep their layer and material.
        const Collider old = body.colliders.empty() ? Collider{} : body.colliders.front();
        body.colliders.clear();
        for (const ColliderOptions& collider : options.colliders) add_recipe_collider(collider, body, edit);
        for (Collider& collider : body.colliders) collider.layer = old.layer, collider.material = old.material;
    }
    assign_surface(body.colliders, own.layer, own.material, edit.draft, edit.entry.where, edit.diagnostics);
    for (size_t i = 0; i < body.colliders.size(); ++i) {
        Collider& collider = body.colliders[i];
        const ColliderOptions& part = i < listed ? options.colliders[i] : own;
        if (own.hull_vertices) collider.hull_vertices = part.hull_vertices.value_or(*own.hull_vertices);
        if (i < listed)
            assign_surface({&collider, 1}, part.layer, part.material, edit.draft, edit.entry.where, edit.diagnostics);
    }
}

Body recipe_body(const std::string& name, const Entry& entry, const RestScene& rig) {
    const uint32_t joint = rig.find(name);
    if (joint == kNone) return {name, entry.where};
    Body body{name, entry.where, name, rigid_part(rig.model[joint])};
    body.follows_joint = rig.animated[joint];
    if (body.follows_joint) body.motion.type = BodyType::kKinematic;
    return body;
}

/// Whether the entry makes a body without the help of a joint's mesh.
bool stands_alone(const Entry& entry) {
    const auto is_complete = [](const ColliderOptions& shape) {
        return has_dimensions(shape) || !shape.points.vertices.empty() || !shape.from.empty() ||
               shape.shape == ShapeKind::kPlane;
    };
    const BodyOptions options = overlaid(BodyOptions{}, entry);
    return entry.value.contains("colliders") ? std::ranges::all_of(options.colliders, is_complete)
                                             : is_complete(options.own);
}

/// The bodies that an entry is about, made if need be. A wildcard also makes one for each matching joint with a mesh.
std::vector<uint32_t> entry_bodies(const Entry& entry, const RestScene& rig, Draft& draft, Diagnostics& diagnostics) {
    const bool wild = is_wildcard(entry.name);
    if (!wild && !draft.body_names.contains(entry.name) && (rig.find(entry.name) != kNone || stands_alone(entry)))
        return {draft.add(recipe_body(entry.name, entry, rig))};
    if (std::vector<uint32_t> found = find_names(entry.name, draft.bodies); !found.empty()) return found;
    const std::vector<uint32_t> joints = find_names(entry.name, rig.scene.nodes);
    if (!wild && joints.empty()) return {draft.add(recipe_body(entry.name, entry, rig))};
    for (const uint32_t joint : joints) {
        if (!wild || !rig.meshes[joint].empty()) draft.add(recipe_body(rig.scene.nodes[joint].name, entry, rig));
    }
    return resolve_names({entry.name, entry.where}, draft.bodies, "body or mesh", diagnostics);
}

/// A key that does nothing to any of its entry's bodies, as they end up, usually means that a 'mass' was forgotten.
void report_idle_keys(const Entry& entry, std::span<const uint32_t> bodies, const Draft& draft,
                      Diagnostics& diagnostics) {
    if (bodies.empty()) return;
    // A game may make a kinematic body dynamic, so that one has a use for all of these.
    constexpr const char* kMotionKeys[] = {"mass",
                                           "density",
                                           "centre_of_mass",
                                           "inertia",
                                           "velocity",
                                           "angular_velocity",
                                           "drag",
                                           "angular_drag",
                                           "gravity_factor",
                                           "lock",
                                           "sleep",
                                           "sleep_speed",
                                           "sleep_angular_speed",
                                           "interpolation",
                                           "continuous"};
    bool moves = false, travels = false;
    for (const uint32_t body : bodies) {
        moves = moves || draft.bodies[body].type() != BodyType::kStatic;
        travels = travels || draft.bodies[body].motion.travel;
    }
    std::vector<std::string> idle;
    for (const char* key : kMotionKeys) {
        if (!moves && entry.value.contains(key)) idle.emplace_back(key);
    }
    if (!idle.empty()) {
        diagnostics.warn(codes::kIdleSetting, entry.where,
                         fmt::format("a static body has no use for {}; to let it move, set its \"type\" to \"dynamic\"",
                                     quoted_list(idle, idle.size())));
    }
    if (!travels && entry.value.contains("travel_seconds"))
        diagnostics.warn(codes::kIdleSetting, entry.where, "'travel_seconds' does nothing alone; add a 'travel'");
}

uint32_t slippery_material(Draft& draft) {
    for (uint32_t i = 0; i < draft.materials.size(); ++i) {
        if (draft.materials[i].name == "character") return i;
    }
    draft.materials.push_back(
        {{"character", 0, 0, 0, CombineMode::kMultiply, CombineMode::kMultiply}, kNone, false, true});
    return draft.materials.size() - 1;
}

void add_character(const BodyEdit& edit, Draft& draft) {
    const CharacterOptions options = overlaid(CharacterOptions{}, edit.entry);
    Body body = recipe_body(edit.entry.name, edit.entry, edit.rig);
    if (draft.body_names.contains(body.name)) edit.fail(fmt::format("'{}' is a body already; rename one", body.name));
    if (options.position && !body.joint.empty()) {
        edit.fail(fmt::format("'{}' is placed by its joint; move the joint, or rename the character", body.name));
    }
    body.frame.position = options.position.value_or(body.frame.position);
    body.follows_joint = false;
    body.motion = {.type = BodyType::kDynamic,
                   .mass = options.mass,
                   .gravity_factor = options.gravity_factor,
                   .locks = RBK_LOCK_ROTATION_X | RBK_LOCK_ROTATION_Y | RBK_LOCK_ROTATION_Z,
                   .sleep = Sleep::kNever};
    add_recipe_collider({.shape = ShapeKind::kCapsule, .radius = options.radius, .height = options.height}, body, edit);
    for (Collider& capsule : body.colliders) {
        capsule.shape.frame = Rigid{conjugate(body.frame.rotation), {}} * Rigid{{}, {0, options.height / 2, 0}};
        if (options.material.empty()) capsule.material = slippery_material(draft);
    }
    assign_surface(body.colliders, options.layer, options.material, draft, edit.entry.where, edit.diagnostics);
    draft.characters.push_back({draft.add(std::move(body)), options});
}

void add_ignored_pairs(const Entry& entry, Draft& draft, Diagnostics& diagnostics) {
    constexpr size_t kMostPairs = 1'000'000;
    const auto first = resolve_names({entry.value[size_t{0}].text(), entry.where}, draft.bodies, "body", diagnostics);
    const auto second = resolve_names({entry.value[1].text(), entry.where}, draft.bodies, "body", diagnostics);
    if (draft.ignored_pairs.size() + first.size() * second.size() > kMostPairs) {
        diagnostics.error(codes::kOverLimit, entry.where, "over a million pairs are ignored; use layers instead");
        return;
    }
    for (const uint32_t a : first) {
        for (const uint32_t b : second) draft.ignore(a, b);
    }
}

}  // namespace

void add_recipe_bodies(const WorldSettings& settings, const RestScene& rig, Draft& draft, Diagnostics& diagnostics) {
    std::vector<std::vector<uint32_t>> edited;
    for (const Entry& entry : settings.bodies) {
        edited.push_back(entry_bodies(entry, rig, draft, diagnostics));
        for (const uint32_t body : edited.back()) edit_body(draft.bodies[body], {entry, rig, draft, diagnostics});
    }
    for (size_t i = 0; i < edited.size(); ++i) report_idle_keys(settings.bodies[i], edited[i], draft, diagnostics);
    for (const Entry& entry : settings.characters) add_character({entry, rig, draft, diagnostics}, draft);
    for (const Entry& entry : settings.ignored_pairs) add_ignored_pairs(entry, draft, diagnostics);
}

}  // namespace rigbake::physics
