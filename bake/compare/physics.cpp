// Each part of the physics is listed as words, numbers and points, and the lists are compared.
#include "rbk/physics.h"

#include <fmt/format.h>

#include <algorithm>

#include "bake/compare/compare.h"
#include "bake/rig/names.h"
#include "bake/unbake/unbake.h"
#include "formats/rbk/convert.h"

namespace rigbake {
namespace {

// Parts of one kind list the same words and figures, in the same order.
struct PhysicsFacts {
    std::string name;
    std::vector<std::pair<std::string, std::string>> words;
    std::vector<std::pair<std::string, double>> figures;
    std::vector<Vec3> points;  ///< In model space, in any order.

    void add_vector(std::string_view key, Vec3 v) {
        for (size_t axis = 0; axis < 3; ++axis) figures.emplace_back(fmt::format("{} {}", key, "xyz"[axis]), v[axis]);
    }
};

Affine frame_of(const rbk_placement& placement) {
    return to_affine({to_vec3(placement.position), normalised(to_quat(placement.rotation))});
}

// Points that a symmetry of the shape only exchanges, so that an equal shape in other axes is no difference.
std::vector<Vec3> landmarks(const rbk_collider_info& info) {
    std::vector<Vec3> points;
    for (size_t i = 0; i < info.vertex_count; ++i) points.push_back(to_vec3(info.vertices + 3 * i));
    if (info.shape == RBK_SHAPE_BOX) {
        for (int i = 0; i < 8; ++i) {
            points.push_back(
                scaled(to_vec3(info.half_extents), {i & 1 ? 1.0 : -1.0, i & 2 ? 1.0 : -1.0, i & 4 ? 1.0 : -1.0}));
        }
    }
    if (info.shape == RBK_SHAPE_PLANE) points = {{}, {0, 1, 0}};
    if (points.empty()) points = {{0, -info.half_height, 0}, {0, info.half_height, 0}};
    return points;
}

void add_freedom_facts(const std::string& key, const rbk_freedom& f, PhysicsFacts& facts) {
    const std::pair<const char*, float> figures[] = {{"low", f.low},
                                                     {"high", f.high},
                                                     {"limit stiffness", f.limit_stiffness},
                                                     {"limit damping", f.limit_damping},
                                                     {"spring stiffness", f.spring_stiffness},
                                                     {"spring damping", f.spring_damping},
                                                     {"spring target", f.spring_target},
                                                     {"spring velocity", f.spring_velocity},
                                                     {"spring force", f.spring_force},
                                                     {"motor velocity", f.motor_velocity},
                                                     {"motor force", f.motor_force}};
    for (const auto& [what, number] : figures) facts.figures.emplace_back(key + " " + what, number);
}

std::string locked_axes(uint32_t locks) {
    std::string list;
    for (const char* axis : {"x", "y", "z", "rotation_x", "rotation_y", "rotation_z"}) {
        if (locks & 1) list += (list.empty() ? "" : ", ") + std::string(axis);
        locks >>= 1;
    }
    return list.empty() ? "none" : list;
}

struct PhysicsLister {
    const rbk_asset& asset;
    rbk_physics physics{};
    bool present = rbk_physics_get(&asset, &physics) == RBK_OK;

    std::string name(rbk_physics_part part, uint32_t index) const {
        const char* text = rbk_physics_name(&physics, part, index);
        return text ? text : "none";
    }

    Affine model_from_body(uint32_t index) const {
        return index == RBK_NONE ? Affine{}
                                 : frame_of(described<rbk_body_info>(rbk_body_describe, &physics, index).placement);
    }

    PhysicsFacts body(uint32_t index) const {
        constexpr const char* kTypes[] = {"static", "kinematic", "dynamic"};
        const auto b = described<rbk_body_info>(rbk_body_describe, &physics, index);
        const auto flag = [&](uint32_t bit) { return b.flags & bit ? "on" : "off"; };
        PhysicsFacts facts{name(RBK_PHYSICS_BODY, index),
                           {{"type", kTypes[b.type]},
                            {"joint", b.joint == RBK_NONE ? "none" : rbk_name(&asset, RBK_JOINT, b.joint)},
                            {"carrier", name(RBK_PHYSICS_BODY, b.carrier)},
                            {"trigger", flag(RBK_BODY_TRIGGER)},
                            {"ragdoll", flag(RBK_BODY_RAGDOLL)},
                            {"continuous", flag(RBK_BODY_CONTINUOUS)},
                            {"sleep", b.flags & RBK_BODY_NEVER_SLEEPS    ? "never"
                                      : b.flags & RBK_BODY_STARTS_ASLEEP ? "asleep"
                                                                         : "awake"},
                            {"interpolation", b.flags & RBK_BODY_INTERPOLATE   ? "interpolate"
                                              : b.flags & RBK_BODY_EXTRAPOLATE ? "extrapolate"
                                                                               : "none"},
                            {"lock", locked_axes(b.locks)}},
                           {{"mass", b.mass},
                            {"drag", b.drag},
                            {"angular drag", b.angular_drag},
                            {"gravity factor", b.gravity_factor},
                            {"sleep speed", b.sleep_speed},
                            {"sleep angular speed", b.sleep_angular_speed},
                            {"travel time", b.travel_seconds}},
                           {to_vec3(b.placement.position)}};
        // About the axes of model space and the diagonals between them, which together fix the whole tensor.
        const Quat from_model = conjugate(normalised(to_quat(b.placement.rotation)));
        const std::pair<const char*, Vec3> axes[] = {{"x", {1, 0, 0}},  {"y", {0, 1, 0}},  {"z", {0, 0, 1}},
                                                     {"xy", {1, 1, 0}}, {"yz", {0, 1, 1}}, {"zx", {1, 0, 1}}};
        for (const auto& [label, axis] : axes) {
            const Vec3 own = rotate(from_model, normalised(axis));
            facts.figures.emplace_back(fmt::format("inertia about {}", label),
                                       dot(scaled(own, own), to_vec3(b.inertia)));
        }
        facts.add_vector("velocity", to_vec3(b.velocity));
        facts.add_vector("angular velocity", to_vec3(b.angular_velocity));
        facts.add_vector("friction scale", to_vec3(b.friction_scale));
        facts.add_vector("travel", to_vec3(b.travel));
        return facts;
    }

    PhysicsFacts collider(uint32_t index) const {
        constexpr const char* kShapes[] = {"box", "sphere", "capsule", "cylinder", "plane", "hull", "mesh"};
        const auto c = described<rbk_collider_info>(rbk_collider_describe, &physics, index);
        PhysicsFacts facts{name(RBK_PHYSICS_COLLIDER, index),
                           {{"shape", kShapes[c.shape]},
                            {"body", name(RBK_PHYSICS_BODY, c.body)},
                            {"layer", name(RBK_PHYSICS_LAYER, c.layer)},
                            {"material", name(RBK_PHYSICS_MATERIAL, c.material)}},
                           {{"radius", c.radius}, {"triangles", c.triangle_count}},
                           landmarks(c)};
        const Affine model = model_from_body(c.body) * frame_of(c.placement);
        for (Vec3& point : facts.points) point = transform_point(model, point);
        return facts;
    }

    PhysicsFacts constraint(uint32_t index) const {
        constexpr const char* kTypes[] = {"fixed", "hinge", "spring", "cone", "configurable"};
        const auto c = described<rbk_constraint_info>(rbk_constraint_describe, &physics, index);
        PhysicsFacts facts{name(RBK_PHYSICS_CONSTRAINT, index),
                           {{"type", kTypes[c.type]},
                            {"first body", name(RBK_PHYSICS_BODY, c.body_a)},
                            {"second body", name(RBK_PHYSICS_BODY, c.body_b)},
                            {"collide", c.flags & RBK_CONSTRAINT_COLLIDE ? "on" : "off"}},
                           {{"break force", c.break_force}, {"break torque", c.break_torque}}};
        for (size_t axis = 0; axis < 3; ++axis) {
            add_freedom_facts(fmt::format("linear {}", "xyz"[axis]), c.linear[axis], facts);
            add_freedom_facts(fmt::format("angular {}", "xyz"[axis]), c.angular[axis], facts);
        }
        add_freedom_facts("distance", c.distance, facts);
        for (const Affine& frame :
             {model_from_body(c.body_a) * frame_of(c.frame_a), model_from_body(c.body_b) * frame_of(c.frame_b)}) {
            // Arms of unequal length, so that no turn can exchange them.
            facts.points.insert(facts.points.end(), {frame.origin, frame.origin + frame.x * kCompareReachMetres,
                                                     frame.origin + frame.y * (kCompareReachMetres / 2)});
        }
        return facts;
    }

    PhysicsFacts character(uint32_t index) const {
        const auto c = described<rbk_character_info>(rbk_character_describe, &physics, index);
        return {name(RBK_PHYSICS_CHARACTER, index),
                {},
                {{"radius", c.radius},
                 {"height", c.height},
                 {"max slope", c.max_slope},
                 {"step height", c.step_height},
                 {"snap distance", c.snap_distance},
                 {"speed", c.speed},
                 {"air control", c.air_control},
                 {"jump speed", c.jump_speed},
                 {"jump cut", c.jump_cut},
                 {"wall jump speed", c.wall_jump_speed}}};
    }

    PhysicsFacts material(uint32_t index) const {
        constexpr const char* kModes[] = {"average", "minimum", "multiply", "maximum"};
        const auto m = described<rbk_physics_material_info>(rbk_physics_material_describe, &physics, index);
        return {name(RBK_PHYSICS_MATERIAL, index),
                {{"friction combine", kModes[m.friction_combine]},
                 {"bounce combine", kModes[m.bounce_combine]},
                 {"colour", m.colour == RBK_NONE ? "none" : fmt::format("#{:06x}", m.colour)}},
                {{"static friction", m.surface.static_friction},
                 {"dynamic friction", m.surface.dynamic_friction},
                 {"bounce", m.surface.bounce}}};
    }

    PhysicsFacts layer(uint32_t index) const {
        std::vector<std::string> ignored;
        for (uint32_t other = 0; other < rbk_physics_count(&physics, RBK_PHYSICS_LAYER); ++other) {
            if ((rbk_physics_layer_mask(&physics, index) >> other & 1) == 0)
                ignored.push_back(name(RBK_PHYSICS_LAYER, other));
        }
        std::ranges::sort(ignored);
        std::string list;
        for (const std::string& each : ignored) list += (list.empty() ? "" : ", ") + each;
        return {name(RBK_PHYSICS_LAYER, index), {{"ignored layers", list.empty() ? "none" : list}}};
    }

    PhysicsFacts ignored_pair(uint32_t index) const {
        uint32_t pair[2] = {};
        rbk_physics_ignored_pair(&physics, index, pair);
        const std::string first = name(RBK_PHYSICS_BODY, pair[0]), second = name(RBK_PHYSICS_BODY, pair[1]);
        return {std::min(first, second) + " and " + std::max(first, second)};
    }

    PhysicsFacts world(uint32_t /*index*/) const {
        const auto w = described<rbk_world_info>(rbk_world_describe, &physics);
        PhysicsFacts facts{
            "world",
            {{"queries hit triggers", w.flags & RBK_WORLD_QUERIES_HIT_TRIGGERS ? "on" : "off"}},
            {{"step rate", w.step_rate}, {"iterations", w.iterations}, {"bounce threshold", w.bounce_threshold}}};
        facts.add_vector("gravity", to_vec3(w.gravity));
        return facts;
    }
};

struct PhysicsKind {
    const char* object;
    std::optional<rbk_physics_part> part;  ///< Empty for the world, of which there is one.
    PhysicsFacts (PhysicsLister::*list)(uint32_t) const;
};

constexpr PhysicsKind kPhysicsKinds[] = {
    {"physics", std::nullopt, &PhysicsLister::world},
    {"body", RBK_PHYSICS_BODY, &PhysicsLister::body},
    {"collider", RBK_PHYSICS_COLLIDER, &PhysicsLister::collider},
    {"constraint", RBK_PHYSICS_CONSTRAINT, &PhysicsLister::constraint},
    {"character", RBK_PHYSICS_CHARACTER, &PhysicsLister::character},
    {"physics_material", RBK_PHYSICS_MATERIAL, &PhysicsLister::material},
    {"layer", RBK_PHYSICS_LAYER, &PhysicsLister::layer},
    {"ignored_pair", RBK_PHYSICS_IGNORED_PAIR, &PhysicsLister::ignored_pair},
};

std::vector<PhysicsFacts> all_facts(const PhysicsLister& lister, const PhysicsKind& kind) {
    std::vector<PhysicsFacts> facts(!lister.present ? 0
                                    : kind.part     ? rbk_physics_count(&lister.physics, *kind.part)
                                                    : 1);
    for (uint32_t i = 0; i < facts.size(); ++i) facts[i] = (lister.*kind.list)(i);
    return facts;
}

void compare_facts(const char* object, const PhysicsFacts& a, const PhysicsFacts& b, Comparison& comparison) {
    for (size_t i = 0; i < a.words.size(); ++i) {
        if (a.words[i] == b.words[i]) continue;
        comparison.changes.push_back(
            {Change::Kind::kChanged, object, a.name,
             fmt::format("{} {} became {}", a.words[i].first, a.words[i].second, b.words[i].second)});
    }
    bool inertia_differs = false;
    for (size_t i = 0; i < a.figures.size(); ++i) {
        // The moments are six views of one tensor, so the first that differs speaks for all.
        const bool moment = a.figures[i].first.starts_with("inertia");
        if (moment && inertia_differs) continue;
        const size_t before = comparison.changes.size();
        compare_figure({Change::Kind::kChanged, object, a.name, a.figures[i].first}, a.figures[i].second,
                       b.figures[i].second, comparison);
        if (moment) inertia_differs = comparison.changes.size() > before;
    }
    if (!a.points.empty()) comparison.movements.push_back({object, a.name, cloud_distance(a.points, b.points)});
}

}  // namespace

void compare_physics(const rbk_asset& a, const rbk_asset& b, Comparison& comparison) {
    for (const PhysicsKind& kind : kPhysicsKinds) {
        const std::vector<PhysicsFacts> was = all_facts({a}, kind), now = all_facts({b}, kind);
        const std::vector<uint32_t> partners = partners_by_name(kind.object, names_of(was), names_of(now), comparison);
        for (size_t i = 0; i < partners.size(); ++i) {
            if (partners[i] != kNone) compare_facts(kind.object, was[i], now[partners[i]], comparison);
        }
    }
}

}  // namespace rigbake
