#include "cli/inspect/physics.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/base/math.h"
#include "formats/base/text.h"
#include "rbk/physics.h"

namespace rigbake {
namespace {

/// The JSON of an asset's physics. Its units are the runtime's, and "no limit" is null.
class PhysicsJson {
public:
    PhysicsJson(const rbk_asset& asset, const rbk_physics& physics) : asset_(asset), physics_(physics) {}

    Value all() const {
        rbk_world_info world{sizeof(world)};
        rbk_world_describe(&physics_, &world);
        return Value::object({{"gravity", floats(world.gravity)},
                              {"step_rate", world.step_rate},
                              {"iterations", world.iterations},
                              {"bounce_threshold", world.bounce_threshold},
                              {"queries_hit_triggers", (world.flags & RBK_WORLD_QUERIES_HIT_TRIGGERS) != 0},
                              {"bodies", list(RBK_PHYSICS_BODY, &PhysicsJson::body)},
                              {"colliders", list(RBK_PHYSICS_COLLIDER, &PhysicsJson::collider)},
                              {"constraints", list(RBK_PHYSICS_CONSTRAINT, &PhysicsJson::constraint)},
                              {"characters", list(RBK_PHYSICS_CHARACTER, &PhysicsJson::character)},
                              {"materials", list(RBK_PHYSICS_MATERIAL, &PhysicsJson::material)},
                              {"layers", list(RBK_PHYSICS_LAYER, &PhysicsJson::layer)},
                              {"ignored_pairs", list(RBK_PHYSICS_IGNORED_PAIR, &PhysicsJson::ignored_pair)}});
    }

private:
    template <class Floats>
    static Value floats(const Floats& numbers) {
        return Value::array_of(numbers);
    }
    static Value limit(float number) { return std::abs(number) < RBK_UNLIMITED ? Value(number) : Value(); }
    static Value text_or_null(const char* text) { return text ? Value(text) : Value(); }
    static Value placement(const rbk_placement& frame) {
        return Value::object({{"position", floats(frame.position)}, {"rotation", floats(frame.rotation)}});
    }
    static Value bit_names(uint32_t bits, std::initializer_list<const char*> names) {
        Value set = Value::array();
        for (const char* each : names) {
            if (bits & 1) set.push(each);
            bits >>= 1;
        }
        return set;
    }
    Value name(rbk_physics_part part, uint32_t index) const {
        return text_or_null(rbk_physics_name(&physics_, part, index));
    }

    Value list(rbk_physics_part part, Value (PhysicsJson::*item)(uint32_t) const) const {
        Value items = Value::array();
        for (uint32_t i = 0; i < rbk_physics_count(&physics_, part); ++i) {
            items.push(Value::object({{"name", name(part, i)}})).merge((this->*item)(i));
        }
        return items;
    }

    Value body(uint32_t index) const {
        constexpr const char* kTypes[] = {"static", "kinematic", "dynamic"};
        rbk_body_info b{sizeof(b)};
        rbk_body_describe(&physics_, index, &b);
        return Value::object({{"type", kTypes[b.type]},
                              {"flags", bit_names(b.flags, {"trigger", "ragdoll", "never_sleeps", "starts_asleep",
                                                            "interpolate", "extrapolate", "continuous"})},
                              {"lock", bit_names(b.locks, {"x", "y", "z", "rotation_x", "rotation_y", "rotation_z"})},
                              {"joint", text_or_null(rbk_name(&asset_, RBK_JOINT, b.joint))},
                              {"carrier", name(RBK_PHYSICS_BODY, b.carrier)},
                              {"collider_count", b.collider_count},
                              {"placement", placement(b.placement)},
                              {"origin", placement(b.origin)},
                              {"mass", b.mass},
                              {"inertia", floats(b.inertia)},
                              {"volume", b.volume},
                              {"velocity", floats(b.velocity)},
                              {"angular_velocity", floats(b.angular_velocity)},
                              {"drag", b.drag},
                              {"angular_drag", b.angular_drag},
                              {"gravity_factor", b.gravity_factor},
                              {"sleep_speed", b.sleep_speed},
                              {"sleep_angular_speed", b.sleep_angular_speed},
                              {"swept_radius", b.swept_radius},
                              {"friction_scale", floats(b.friction_scale)},
                              {"travel", floats(b.travel)},
                              {"travel_seconds", b.travel_seconds}});
    }

    Value collider(uint32_t index) const {
        constexpr const char* kShapes[] = {"box", "sphere", "capsule", "cylinder", "plane", "hull", "mesh"};
        rbk_collider_info c{sizeof(c)};
        rbk_collider_describe(&physics_, index, &c);
        return Value::object({{"shape", kShapes[c.shape]},
                              {"body", name(RBK_PHYSICS_BODY, c.body)},
                              {"layer", name(RBK_PHYSICS_LAYER, c.layer)},
                              {"material", name(RBK_PHYSICS_MATERIAL, c.material)},
                              {"placement", placement(c.placement)},
                              {"half_extents", floats(c.half_extents)},
                              {"radius", c.radius},
                              {"half_height", c.half_height},
                              {"vertex_count", c.vertex_count},
                              {"triangle_count", c.triangle_count},
                              {"uncovered", c.uncovered},
                              {"bulge", c.bulge}});
    }

    static Value freedom(const rbk_freedom& f) {
        return Value::object({{"low", limit(f.low)},
                              {"high", limit(f.high)},
                              {"limit_stiffness", limit(f.limit_stiffness)},
                              {"limit_damping", f.limit_damping},
                              {"spring_stiffness", f.spring_stiffness},
                              {"spring_damping", f.spring_damping},
                              {"spring_target", f.spring_target},
                              {"spring_velocity", f.spring_velocity},
                              {"spring_force", limit(f.spring_force)},
                              {"motor_velocity", f.motor_velocity},
                              {"motor_force", f.motor_force}});
    }

    Value constraint(uint32_t index) const {
        constexpr const char* kTypes[] = {"fixed", "hinge", "spring", "cone", "configurable"};
        rbk_constraint_info c{sizeof(c)};
        rbk_constraint_describe(&physics_, index, &c);
        const auto three = [](const rbk_freedom* axes) {
            return Value::array({freedom(axes[0]), freedom(axes[1]), freedom(axes[2])});
        };
        return Value::object({{"type", kTypes[c.type]},
                              {"body_a", name(RBK_PHYSICS_BODY, c.body_a)},
                              {"body_b", name(RBK_PHYSICS_BODY, c.body_b)},
                              {"frame_a", placement(c.frame_a)},
                              {"frame_b", placement(c.frame_b)},
                              {"collide", (c.flags & RBK_CONSTRAINT_COLLIDE) != 0},
                              {"break_force", limit(c.break_force)},
                              {"break_torque", limit(c.break_torque)},
                              {"linear", three(c.linear)},
                              {"angular", three(c.angular)},
                              {"distance", freedom(c.distance)}});
    }

    Value character(uint32_t index) const {
        rbk_character_info c{sizeof(c)};
        rbk_character_describe(&physics_, index, &c);
        return Value::object({{"radius", c.radius},
                              {"height", c.height},
                              {"max_slope", c.max_slope},
                              {"step_height", c.step_height},
                              {"snap_distance", c.snap_distance},
                              {"speed", c.speed},
                              {"air_control", c.air_control},
                              {"jump_speed", c.jump_speed},
                              {"jump_cut", c.jump_cut},
                              {"wall_jump_speed", c.wall_jump_speed}});
    }

    Value material(uint32_t index) const {
        constexpr const char* kModes[] = {"average", "minimum", "multiply", "maximum"};
        rbk_physics_material_info m{sizeof(m)};
        rbk_physics_material_describe(&physics_, index, &m);
        return Value::object({{"static_friction", m.surface.static_friction},
                              {"dynamic_friction", m.surface.dynamic_friction},
                              {"bounce", m.surface.bounce},
                              {"friction_combine", kModes[m.friction_combine]},
                              {"bounce_combine", kModes[m.bounce_combine]},
                              {"colour", m.colour == RBK_NONE ? Value() : Value(fmt::format("#{:06x}", m.colour))}});
    }

    Value layer(uint32_t index) const {
        const uint32_t mask = rbk_physics_layer_mask(&physics_, index);
        Value ignores = Value::array();
        for (uint32_t other = 0; other < rbk_physics_count(&physics_, RBK_PHYSICS_LAYER); ++other) {
            if (!(mask >> other & 1)) ignores.push(name(RBK_PHYSICS_LAYER, other));
        }
        return Value::object({{"mask", mask}, {"ignores", std::move(ignores)}});
    }

    Value ignored_pair(uint32_t index) const {
        uint32_t pair[2] = {};
        rbk_physics_ignored_pair(&physics_, index, pair);
        return Value::array({name(RBK_PHYSICS_BODY, pair[0]), name(RBK_PHYSICS_BODY, pair[1])});
    }

    const rbk_asset& asset_;
    const rbk_physics& physics_;
};

std::string joined_words(const Value& list) {
    std::string text;
    for (const Value& item : list.items()) text += (text.empty() ? "" : ", ") + item.text();
    return text;
}

std::string short_number(const Value& number) { return fmt::format("{:.4g}", number.number()); }

std::string short_vector(const Value& v, double factor, const char* between) {
    return fmt::format("{1:.3g}{0}{2:.3g}{0}{3:.3g}", between, v[size_t{0}].number() * factor, v[1].number() * factor,
                       v[2].number() * factor);
}

std::vector<std::string> physics_body_row(const Value& body) {
    const bool weighed = body["mass"].number() > 0;
    Value notes = Value::array();
    for (const Value& flag : body["flags"].items()) {
        if (flag.text() != "interpolate") notes.push(flag);
    }
    if (!body["lock"].items().empty()) notes.push("locks " + joined_words(body["lock"]));
    if (body["travel_seconds"].number() > 0) notes.push("travels");
    return {body["name"].text(),
            body["type"].text(),
            short_number(body["collider_count"]),
            weighed ? short_number(body["mass"]) : "",
            weighed ? short_vector(body["inertia"], 1, " ") : "",
            joined_words(notes)};
}

std::vector<std::string> physics_collider_row(const Value& collider) {
    const std::string& shape = collider["shape"].text();
    const std::string size = shape == "plane"  ? ""
                             : shape == "hull" ? counted(collider["vertex_count"].number(), "vertex", "vertices")
                             : shape == "mesh" ? counted(collider["triangle_count"].number(), "triangle")
                                               : short_vector(collider["half_extents"], 2, " x ") + " m";
    const auto error = [&](const char* key) {
        return collider[key].number() > 0 ? format_length(collider[key].number()) : "";
    };
    return {collider["name"].text(),     collider["body"].text(), shape,         size, collider["layer"].text(),
            collider["material"].text(), error("uncovered"),      error("bulge")};
}

std::vector<std::string> physics_constraint_row(const Value& constraint) {
    Value ranges = Value::array();
    const auto add = [&](const char* label, const Value& freedom, double factor, const char* unit) {
        if (freedom["low"].is_number() && freedom["low"] == freedom["high"] && freedom["low"].number() == 0) return;
        const std::string range = freedom["low"].is_null() && freedom["high"].is_null()
                                      ? "free"
                                      : fmt::format("{:.3g} to {:.3g} {}", freedom["low"].number(-HUGE_VAL) * factor,
                                                    freedom["high"].number(HUGE_VAL) * factor, unit);
        const bool sprung = freedom["spring_stiffness"].number() + freedom["spring_damping"].number() > 0 ||
                            !freedom["limit_stiffness"].is_null();
        ranges.push(label + range + (sprung ? " (spring)" : "") +
                    (freedom["motor_force"].number() > 0 ? " (motor)" : ""));
    };
    constexpr const char* kSlides[] = {"along X ", "along Y ", "along Z "};
    constexpr const char* kTurns[] = {"X ", "Y ", "Z "};
    if (constraint["type"].text() == "spring") {
        add("", constraint["distance"], 1, "m");
    } else {
        for (size_t axis = 0; axis < 3; ++axis) add(kSlides[axis], constraint["linear"][axis], 1, "m");
        for (size_t axis = 0; axis < 3; ++axis) add(kTurns[axis], constraint["angular"][axis], degrees(1), "deg");
    }
    if (!constraint["break_force"].is_null())
        ranges.push("breaks at " + short_number(constraint["break_force"]) + " N");
    if (!constraint["break_torque"].is_null())
        ranges.push("breaks at " + short_number(constraint["break_torque"]) + " N m");
    const auto body = [&](const char* key) { return constraint[key].is_null() ? "(world)" : constraint[key].text(); };
    return {constraint["name"].text(), constraint["type"].text(), body("body_b"), body("body_a"), joined_words(ranges)};
}

std::vector<std::string> physics_character_row(const Value& c) {
    return {c["name"].text(),
            format_length(c["height"].number()),
            format_length(c["radius"].number()),
            short_number(degrees(c["max_slope"].number())),
            short_number(c["speed"]),
            short_number(c["jump_speed"])};
}

std::vector<std::string> physics_material_row(const Value& m) {
    return {m["name"].text(),
            short_number(m["static_friction"]),
            short_number(m["dynamic_friction"]),
            m["friction_combine"].text(),
            short_number(m["bounce"]),
            m["bounce_combine"].text()};
}

std::vector<std::string> physics_layer_row(const Value& layer) {
    return {layer["name"].text(), joined_words(layer["ignores"])};
}

std::string physics_summary(const Value& physics) {
    const auto count = [&](const char* key) { return physics[key].items().size(); };
    std::string line = fmt::format("Physics: {}, {}", counted(count("bodies"), "body", "bodies"),
                                   counted(count("colliders"), "collider"));
    if (count("constraints") > 0) line += ", " + counted(count("constraints"), "constraint");
    if (count("characters") > 0) line += ", " + counted(count("characters"), "character");
    if (count("ignored_pairs") > 0) line += ", " + counted(count("ignored_pairs"), "ignored pair");
    const auto error = [](const Value& collider) {
        return std::max(collider["uncovered"].number(), collider["bulge"].number());
    };
    const std::vector<Value>& colliders = physics["colliders"].items();
    const auto worst = std::max_element(colliders.begin(), colliders.end(),
                                        [&](const Value& a, const Value& b) { return error(a) < error(b); });
    if (worst == colliders.end() || !(error(*worst) > 0)) return line;
    return line +
           fmt::format("; the loosest fit is '{}', by {}", (*worst)["name"].text(), format_length(error(*worst)));
}

}  // namespace

void inspect_physics(const rbk_asset& asset, Detail detail, Report& report) {
    rbk_physics handle;
    if (rbk_physics_get(&asset, &handle) != RBK_OK) {
        report.json.set("physics", {});
        return;
    }
    const Value& physics = report.json.set("physics", PhysicsJson(asset, handle).all());
    report.add_line(physics_summary(physics));
    if (detail == Detail::kSummary) return;
    const auto add_table = [&](const char* key, std::vector<std::string> columns, auto row) {
        Table table{"", std::move(columns)};
        for (const Value& item : physics[key].items()) table.rows.push_back(row(item));
        if (!table.rows.empty()) report.tables.push_back(std::move(table));
    };
    add_table("bodies", {"Body", "Type", ">Colliders", ">Mass (kg)", "Inertia (kg m2)", "Notes"}, physics_body_row);
    add_table("colliders", {"Collider", "Body", "Shape", "Size", "Layer", "Material", ">Uncovered", ">Bulge"},
              physics_collider_row);
    add_table("constraints", {"Constraint", "Type", "Body", "To", "Allows"}, physics_constraint_row);
    add_table("characters", {"Character", ">Height", ">Radius", ">Slope (deg)", ">Speed (m/s)", ">Jump (m/s)"},
              physics_character_row);
    add_table("materials", {"Physics material", ">Static", ">Dynamic", "Combine", ">Bounce", "Combine"},
              physics_material_row);
    add_table("layers", {"Collision layer", "Ignores"}, physics_layer_row);
}

}  // namespace rigbake
