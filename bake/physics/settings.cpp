#include "bake/physics/settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "bake/physics/draft.h"
#include "formats/base/codes/input.h"
#include "formats/base/fields.h"
#include "formats/base/text.h"

namespace rigbake::physics {
namespace {

// Products of these still fit a float.
constexpr Range kSize{1e-6, 1e6};
constexpr Range kReach{0, 1e6};
constexpr Range kMass{1e-9, 1e12};
constexpr Range kStrength{0, 1e15};
constexpr Range kFactor{-1000, 1000};
constexpr Range kShare{0, 1};
constexpr Range kHullVertices{4, 1024};

Value list_schema(Value items, int count = 0) {
    Value schema = Value::object({{"type", "array"}, {"items", std::move(items)}});
    if (count > 0) schema.set("minItems", count), schema.set("maxItems", count);
    return schema;
}

Value numbers_schema(int count) { return list_schema(Value::object({{"type", "number"}}), count); }

bool is_numbers(const Value& value, size_t count, Range range) {
    return value.items().size() == count &&
           std::all_of(value.items().begin(), value.items().end(),
                       [&](const Value& n) { return n.number(NAN) >= range.low && n.number(NAN) <= range.high; });
}

Vec3 three_numbers(const Value& value) { return {value[size_t{0}].number(), value[1].number(), value[2].number()}; }

template <class Target>
void bounded_vec3(Fields& fields, const char* key, Target& member, const char* help, Range range, const char* what) {
    fields.custom(key, help, numbers_schema(3), [&member, range, what](const Value& value, const Cursor& at) {
        member = three_numbers(value);
        return is_numbers(value, 3, range) || at.expected(value, what);
    });
}

void describe_points(Fields& fields, TriangleMesh& mesh) {
    const auto read_points = [&mesh](const Value& value, const Cursor& at) {
        mesh.vertices.clear();
        for (const Value& item : value.items()) {
            if (!is_numbers(item, 3, {-1e6, 1e6})) return at.item(mesh.vertices.size()).expected(item, "three numbers");
            mesh.vertices.push_back(three_numbers(item));
        }
        return mesh.vertices.size() >= 3 || at.expected(value, "a list of three points or more");
    };
    const auto read_triangles = [&mesh](const Value& value, const Cursor& at) {
        mesh.triangles.clear();
        for (const Value& item : value.items()) {
            const Vec3 v = three_numbers(item);
            if (!is_numbers(item, 3, {0, 4e9}) || v != Vec3{std::floor(v.x), std::floor(v.y), std::floor(v.z)}) {
                return at.item(mesh.triangles.size()).expected(item, "three indices into the points");
            }
            mesh.triangles.push_back(
                {static_cast<uint32_t>(v.x), static_cast<uint32_t>(v.y), static_cast<uint32_t>(v.z)});
        }
        return value.is_array() || at.expected(value, "a list of triangles");
    };
    fields.custom("points", "Vertices to make the shape from", list_schema(numbers_schema(3)), read_points);
    fields.custom("triangles", "Indices into the points, anticlockwise", list_schema(numbers_schema(3)),
                  read_triangles);
}

void describe_collider(Fields& fields, ColliderOptions& collider) {
    fields.choice("shape", collider.shape, "Without dimensions it is fitted",
                  {"box", "sphere", "capsule", "cylinder", "plane", "hull", "mesh", "auto"});
    bounded_vec3(fields, "size", collider.size, "Of a box, from side to side", kSize, "three lengths above 0");
    fields.length("radius", collider.radius, "Of a sphere, capsule or cylinder", kSize);
    fields.length("height", collider.height, "Of a capsule or cylinder, from end to end along Y", kSize);
    describe_points(fields, collider.points);
    fields.text("from", collider.from, "The joint whose meshes to fit; by default the body's own");
    fields.integer("hull_vertices", collider.hull_vertices, "The most vertices of this hull", kHullVertices);
    fields.vec3("position", collider.position, "A body's in model space; a collider's in its body");
    fields.vec3("rotation", collider.rotation, "Degrees about X, then Y, then Z");
    fields.text("layer", collider.layer, "Its collision layer");
    fields.text("material", collider.material, "Its physics material");
}

void describe_locks(Fields& fields, uint32_t& locks) {
    static const std::vector<std::string> kNames{"x", "y", "z", "rotation_x", "rotation_y", "rotation_z"};
    fields.custom("lock", "Axes of model space that no force moves it along or about",
                  list_schema(Value::object({{"enum", Value::array_of(kNames)}})),
                  [&locks](const Value& value, const Cursor& at) {
                      locks = 0;
                      for (const Value& item : value.items()) {
                          const size_t bit =
                              std::find(kNames.begin(), kNames.end(), lower_case(item.text())) - kNames.begin();
                          if (bit == kNames.size()) return at.expected(item, "one of " + quoted_list(kNames, 6));
                          locks |= 1u << bit;
                      }
                      return value.is_array() || at.expected(value, "a list of axes");
                  });
}

void describe_motion(Fields& fields, MotionOptions& motion) {
    fields.choice("type", motion.type, "Dynamic if it has a mass or density, kinematic if it has a travel, else static",
                  {"static", "kinematic", "dynamic"});
    fields.boolean("trigger", motion.trigger, "Report overlaps and stop nothing");
    fields.number("mass", motion.mass, "Kilograms; by default from the density", kMass);
    fields.number("density", motion.density, "Kilograms a cubic metre", {1e-6, 1e9});
    fields.vec3("centre_of_mass", motion.centre_of_mass, "In the body's frame; by default from the colliders");
    bounded_vec3(fields, "inertia", motion.inertia, "Moments about the body's axes, in kg m2; 0 is infinite", kStrength,
                 "three numbers of at least 0");
    fields.vec3("velocity", motion.velocity, "At the start, in model space");
    fields.vec3("angular_velocity", motion.angular_velocity, "Degrees a second, at the start, in model space");
    fields.number("drag", motion.drag, "The share of its velocity that it loses a second", kReach);
    fields.number("angular_drag", motion.angular_drag, "The same for its spin", kReach);
    fields.number("gravity_factor", motion.gravity_factor, "Multiplies gravity", kFactor);
    describe_locks(fields, motion.locks);
    fields.choice("sleep", motion.sleep, "How it starts, or that it never sleeps", {"awake", "asleep", "never"});
    fields.number("sleep_speed", motion.sleep_speed, "It may sleep below this speed", kReach);
    fields.number("sleep_angular_speed", motion.sleep_angular_speed, "And below these degrees a second", kReach);
    fields.choice("interpolation", motion.interpolation, "Where it is drawn between steps",
                  {"none", "interpolate", "extrapolate"});
    fields.boolean("continuous", motion.continuous, "Sweep it, so that it cannot pass through thin walls");
    bounded_vec3(fields, "friction_scale", motion.friction_scale, "Multiplies friction along each of its axes",
                 {0, 1000}, "three numbers from 0 to 1000");
    fields.vec3("travel", motion.travel, "A kinematic body goes this far and back, for ever");
    fields.number("travel_seconds", motion.travel_seconds, "The time that it takes each way", {1e-3, 1e6});
}

void describe_pair(Fields& fields, const char* key, std::optional<std::array<double, 2>>& pair, const char* help) {
    fields.custom(key, help, numbers_schema(2), [&pair](const Value& value, const Cursor& at) {
        pair = {value[size_t{0}].number(), value[1].number()};
        return is_numbers(value, 2, {}) || at.expected(value, "two numbers");
    });
}

template <class Options>
void describe_entries(Fields& fields, const char* key, std::vector<Entry>& entries, const char* help,
                      size_t most = SIZE_MAX) {
    const Value schema = Value::object({{"type", "object"}, {"additionalProperties", schema_of<Options>()}});
    fields.custom(key, help, schema, [&entries, key, most](const Value& value, const Cursor& at) {
        if (!value.is_object()) return at.expected(value, "an object with a key for each name");
        const auto names_one = [](const Member& member) {
            return member.key != "$comment" && !is_wildcard(member.key);
        };
        if (static_cast<size_t>(std::ranges::count_if(value.members(), names_one)) > most) {
            return at.diagnostics.error(codes::kOverLimit, at.location(value),
                                        fmt::format("there are over {} {}; merge some, or split the asset", most, key));
        }
        // Describing the keys costs far more than reading them, so it is done once.
        Options options;
        Fields keys;
        describe(keys, options);
        bool ok = true;
        for (const Member& member : value.members()) {
            if (member.key == "$comment") continue;
            const Cursor inside = at.member(member.key);
            options = {};
            ok = keys.read(member.value, inside) && ok;
            if (member.key.empty() || member.key != valid_utf8(member.key)) {
                ok = at.expected(member.key, "a name of one printable letter or more");
            }
            entries.push_back({member.key, member.value, inside.location(member.value)});
        }
        return ok;
    });
}

}  // namespace

void describe(Fields& fields, LayerOptions& layer) {
    fields.texts("ignores", layer.ignores, "Layers that it does not collide with");
    fields.texts("only", layer.only, "The only layers that it collides with");
}

void describe(Fields& fields, MaterialOptions& material) {
    const std::vector<std::string> modes{"average", "minimum", "multiply", "maximum"};
    fields.number("friction", material.friction, "Sets both frictions; 0.6 by default", {0, 1000});
    fields.number("static_friction", material.static_friction, "While it is not sliding", {0, 1000});
    fields.number("dynamic_friction", material.dynamic_friction, "While it slides", {0, 1000});
    fields.number("bounce", material.bounce, "The share of its speed that a hit gives back; 0 by default", kShare);
    fields.choice("friction_combine", material.friction_combine, "Where two differ, the later mode is used", modes);
    fields.choice("bounce_combine", material.bounce_combine, "Likewise", modes);
    fields.custom("colour", "For drawing its colliders",
                  Value::object({{"type", "string"}, {"pattern", "^#[0-9a-fA-F]{6}$"}}),
                  [&material](const Value& value, const Cursor& at) {
                      const std::string& text = value.text();
                      const char* end = text.data() + text.size();
                      return (text.size() == 7 && text[0] == '#' &&
                              std::from_chars(text.data() + 1, end, material.colour.emplace(), 16).ptr == end) ||
                             at.expected(value, "a colour such as '#c08040'");
                  });
}

void describe(Fields& fields, ColliderOptions& collider) {
    fields.text("name", collider.name, "By default the body's");
    describe_collider(fields, collider);
}

void describe(Fields& fields, BodyOptions& body) {
    describe_collider(fields, body.own);
    fields.list("colliders", body.colliders, "The parts of a compound");
    describe_motion(fields, body.motion);
}

void describe(Fields& fields, CharacterOptions& character) {
    fields.vec3("position", character.position, "Of its soles");
    fields.length("radius", character.radius, "Of its capsule", kSize);
    fields.length("height", character.height, "From sole to crown", kSize);
    fields.number("mass", character.mass, "Kilograms", kMass);
    fields.number("gravity_factor", character.gravity_factor, "Multiplies gravity", kFactor);
    fields.text("layer", character.layer, "Its collision layer");
    fields.text("material", character.material, "By default one without friction");
    fields.number("max_slope", character.max_slope, "Degrees of the steepest ground that it stands on", {0, 89});
    fields.length("step_height", character.step_height, "The tallest ledge that it walks up", kReach);
    fields.length("snap_distance", character.snap_distance, "How far it reaches down to stay on the ground", kReach);
    fields.number("speed", character.speed, "Of walking", kReach);
    fields.number("air_control", character.air_control, "The share of its steering that it keeps in the air", kShare);
    fields.number("jump_speed", character.jump_speed, "Upwards, as it jumps", kReach);
    fields.number("jump_cut", character.jump_cut, "Multiplies its upward speed when a jump is released", kShare);
    fields.number("wall_jump_speed", character.wall_jump_speed, "Away from a wall; 0 turns wall jumps off", kReach);
}

void describe(Fields& fields, MotorOptions& motor) {
    fields.number("velocity", motor.velocity, "Degrees or metres a second").required();
    fields.number("force", motor.force, "The most torque or force that it uses", kStrength).required();
}

void describe(Fields& fields, SpringOptions& spring) {
    fields.number("stiffness", spring.stiffness, "Newtons a metre, or newton metres a radian", kStrength);
    fields.number("damping", spring.damping, "The same, for each unit of speed", kStrength);
    fields.number("target", spring.target, "Degrees or metres from the start");
    fields.number("force", spring.force, "The most torque or force that it uses", kStrength);
}

void describe(Fields& fields, FreedomOptions& freedom) {
    describe_pair(fields, "limits", freedom.limits, "The least and the most, in degrees or metres");
    fields.object("motor", freedom.motor, "Holds a velocity");
    fields.object("spring", freedom.spring, "Pulls towards a target");
}

void describe(Fields& fields, AxesOptions& options) {
    const Value schema = Value::object(
        {{"anyOf",
          Value::array({Value::object({{"enum", Value::array({"free", "locked"})}}), schema_of<FreedomOptions>()})}});
    const char* const keys[] = {"x", "y", "z"};
    for (size_t i = 0; i < 3; ++i) {
        fields.custom(keys[i], "Locked by default", schema,
                      [&axis = options.axes[i]](const Value& value, const Cursor& at) {
                          axis.emplace();
                          if (value.is_object()) return read_fields(value, at, *axis);
                          if (equal_ignoring_case(value.text(), "free")) return true;
                          axis->limits = {0, 0};
                          return equal_ignoring_case(value.text(), "locked") ||
                                 at.expected(value, "'free', 'locked' or an object");
                      });
    }
}

void describe(Fields& fields, ConstraintOptions& constraint) {
    fields.choice("type", constraint.type, "Needed for a new one",
                  {"fixed", "hinge", "spring", "cone", "configurable"});
    fields.text("body", constraint.body, "The body that it holds");
    fields.text("to", constraint.to, "What it holds it to; by default the world");
    fields.vec3("anchor", constraint.anchor, "The point on the body, in model space; by default its position");
    fields.vec3("to_anchor", constraint.to_anchor, "The point on the other, in model space");
    fields.vec3("axis", constraint.axis, "Of a hinge or a cone, in model space; Y by default");
    fields.vec3("rotation", constraint.rotation, "Turns the axes of a configurable one, in degrees");
    describe(fields, constraint.main);
    describe_pair(fields, "swing", constraint.swing, "The two half angles of a cone, in degrees");
    fields.object("linear", constraint.linear, "How a configurable one may slide");
    fields.object("angular", constraint.angular, "How a configurable one may turn");
    fields.number("break_force", constraint.break_force, "Newtons; by default it never breaks", kPositive);
    fields.number("break_torque", constraint.break_torque, "Newton metres", kPositive);
    fields.boolean("collide", constraint.collide, "Whether its two bodies still collide; by default not");
}

void describe(Fields& fields, RagdollOptions& ragdoll) {
    fields.number("mass", ragdoll.mass, "Kilograms in all; by default from its volume", kMass);
    fields.texts("joints", ragdoll.joints, "The joints that get bodies; by default they are chosen");
    fields.texts("skip", ragdoll.skip, "Joints whose skin, with their descendants', shapes no body");
    fields.texts("clips", ragdoll.clips, "The clips that give the limits; by default all");
    fields.number("smallest_part", ragdoll.smallest_part, "The share of the skin that earns a body", {0.001, 1});
    fields.number("margin", ragdoll.margin, "Degrees added to the range that the clips use", {0, 90});
    fields.text("layer", ragdoll.layer, "Its collision layer");
    fields.text("material", ragdoll.material, "Its physics material");
}

void describe(Fields& fields, ChainOptions& chain) {
    fields.choice("type", chain.type, "Whether its joints turn or move", {"swing", "shift"});
    fields.number("frequency", chain.frequency, "Of each joint's spring, in hertz", {0.05, 30});
    fields.number("damping", chain.damping, "1 just stops it from overshooting", {0.01, 10});
    fields.number("weight", chain.weight, "Multiplies the added motion", {0, 10});
    fields.number("gravity_factor", chain.gravity_factor, "How much gravity makes it sag", kFactor);
    fields.number("max_angle", chain.max_angle, "The most degrees that each joint swings", {0.01, 180});
    fields.length("max_distance", chain.max_distance, "The furthest that a joint shifts", kSize);
    fields.texts("clips", chain.clips, "The clips that get it; by default all");
}

void describe(Fields& fields, WorldSettings& world) {
    fields.vec3("gravity", world.gravity, "Metres a second squared");
    fields.number("step_rate", world.step_rate, "Fixed steps a second", {1, 10000});
    fields.integer("iterations", world.iterations, "Of the solver, each step", {1, 1000});
    fields.number("bounce_threshold", world.bounce_threshold, "Slower hits do not bounce", kReach);
    fields.boolean("queries_hit_triggers", world.queries_hit_triggers, "The default for rays, casts and overlaps");
    fields.integer("hull_vertices", world.hull_vertices, "The most vertices of a convex hull", kHullVertices);
    fields.boolean("node_names", world.node_names, "Make colliders from Unreal's prefixes and Godot's suffixes");
    describe_entries<LayerOptions>(fields, "layers", world.layers, "Collision layers, by name");
    describe_entries<MaterialOptions>(fields, "materials", world.materials, "Physics materials, by name");
    describe_entries<BodyOptions>(fields, "bodies", world.bodies, "New bodies, or changes to those of the inputs",
                                  kMaxBodies);
    describe_entries<CharacterOptions>(fields, "characters", world.characters, "Character controllers, by name");
    describe_entries<ConstraintOptions>(fields, "constraints", world.constraints, "New constraints, or changes");
    fields.custom("ignored_pairs", "Pairs of bodies that never collide",
                  list_schema(list_schema(Value::object({{"type", "string"}}), 2)),
                  [&world](const Value& value, const Cursor& at) {
                      for (size_t i = 0; i < value.items().size(); ++i) {
                          const Value& pair = value[i];
                          if (pair.items().size() != 2 || !pair[size_t{0}].is_text() || !pair[1].is_text()) {
                              return at.item(i).expected(pair, "the names of two bodies");
                          }
                          world.ignored_pairs.push_back({"", pair, at.item(i).location(pair)});
                      }
                      return value.is_array() || at.expected(value, "a list of pairs");
                  });
}

template <class Options>
Options overlaid(Options options, const Entry& entry) {
    Diagnostics reported_already;
    read_fields(entry.value, {entry.where.file, entry.where.place, reported_already}, options);
    return options;
}
template LayerOptions overlaid(LayerOptions, const Entry&);
template MaterialOptions overlaid(MaterialOptions, const Entry&);
template BodyOptions overlaid(BodyOptions, const Entry&);
template CharacterOptions overlaid(CharacterOptions, const Entry&);
template ConstraintOptions overlaid(ConstraintOptions, const Entry&);
template RagdollOptions overlaid(RagdollOptions, const Entry&);
template ChainOptions overlaid(ChainOptions, const Entry&);

}  // namespace rigbake::physics

namespace rigbake {

void describe(Fields& fields, PhysicsSettings& settings) {
    fields.object("physics", settings.world, "Bodies, constraints, characters, layers, materials and world settings");
    Value ragdoll_schema = schema_of<physics::RagdollOptions>();
    ragdoll_schema.set("type", Value::array({"boolean", "object"}));
    const auto read_ragdoll = [&settings](const Value& value, const Cursor& at) {
        if (!value.is_bool() && !value.is_object()) return at.expected(value, "true, false or an object");
        if (value.is_bool() && !value.truth()) return settings.ragdoll.reset(), true;
        if (!settings.ragdoll) settings.ragdoll = {"", Value::object(), at.location(value)};
        if (value.is_bool()) return true;
        settings.ragdoll->value.merge(value);
        physics::RagdollOptions options;
        return read_fields(value, at, options);
    };
    fields.custom("ragdoll", "Cook a ragdoll for the skeleton", ragdoll_schema, read_ragdoll).shown_as("");
    physics::describe_entries<physics::ChainOptions>(fields, "secondary_motion", settings.secondary_motion,
                                                     "Spring chains to bake into the clips, by their first joint");
}

}  // namespace rigbake
