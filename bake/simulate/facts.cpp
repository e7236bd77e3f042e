#include "bake/simulate/facts.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/base/euler.h"

namespace rigbake::simulate {
namespace {

using rbk::bullet::Event;
using rbk::bullet::Hit;

/// A contact is underfoot or overhead if its normal is this upright: within about 45 degrees.
constexpr float kUpright = 0.7f;

Value json_of(Vec3 v) { return Value::array({v.x + 0.0, v.y + 0.0, v.z + 0.0}); }
Value json_of(rbk::bullet::Vector v) { return json_of(vec3_of(v)); }

/// The inverse of `from_euler`, with Y from -90 to 90. Undoing the turn takes X last, so X is 0 at either of those.
Vec3 euler_degrees(Quat rotation) {
    constexpr double kFloatNoise = 1e-5;
    return -to_euler(conjugate(rotation), RotationOrder::kZyx, kFloatNoise);
}

void set_body_name(Value& facts, const char* key, const Arena& arena, uint32_t body) {
    if (body != RBK_NONE) facts.set(key, arena.name(RBK_PHYSICS_BODY, body));
}

Value character_facts(const Arena& arena, uint32_t character) {
    const auto state = arena.world.character(character).value_or(rbk::bullet::CharacterState{});
    Value facts = body_facts(arena, arena.character_bodies[character]);
    facts.set("grounded", state.ground != RBK_NONE);
    set_body_name(facts, "ground", arena, state.ground);
    set_body_name(facts, "wall", arena, state.wall);
    if (state.ground != RBK_NONE || state.wall != RBK_NONE) facts.set("normal", json_of(state.normal));
    return facts;
}

Value constraint_facts(const Arena& arena, uint32_t constraint) {
    const rbk::bullet::ConstraintState state = arena.constraint(constraint);
    return Value::object({{"broken", state.broken},
                          {"angle", degrees(state.angles.x)},
                          {"angles", json_of(vec3_of(state.angles) * degrees(1))},
                          {"offset", json_of(state.offset)},
                          {"distance", length(vec3_of(state.offset))},
                          {"gap", state.gap},
                          {"force", length(vec3_of(state.force))},
                          {"torque", length(vec3_of(state.torque))}});
}

rbk::bullet::Probe probe_of(const Search& search) {
    const double radius = search.radius.value_or(0);
    return {static_cast<rbk_shape>(search.shape), placement_of({from_euler(search.rotation), search.from}),
            vector_of(search.size.value_or(Vec3{}) / 2), narrow(radius),
            narrow(search.height.value_or(2 * radius) / 2 - radius)};
}

template <class Find>
Value hit_facts(const Arena& arena, const Search& search, Find find) {
    const rbk::bullet::Filter filter{layer_mask(search.layers), search.triggers,
                                     search.except ? search.except->indices[0] : RBK_NONE};
    std::vector<Hit> hits(arena.names[RBK_PHYSICS_COLLIDER].size());
    hits.resize(find(hits.data(), static_cast<uint32_t>(hits.size()), filter));
    Value bodies = Value::array();
    std::vector<bool> listed(arena.bodies.size());
    for (const Hit& hit : hits) {
        if (!listed[hit.body]) bodies.push(arena.name(RBK_PHYSICS_BODY, hit.body));
        listed[hit.body] = true;
    }
    Value facts = Value::object({{"count", hits.size()}, {"bodies", bodies}});
    if (hits.empty()) return facts;
    facts.merge(Value::object({{"body", arena.name(RBK_PHYSICS_BODY, hits[0].body)},
                               {"collider", arena.name(RBK_PHYSICS_COLLIDER, hits[0].collider)},
                               {"distance", hits[0].distance},
                               {"point", json_of(hits[0].point)},
                               {"normal", json_of(hits[0].normal)}}));
    return facts;
}

std::vector<Observation> observe_each(const Arena& arena, const Reference& reference, rbk_physics_part part,
                                      const char* noun, Value (*measure)(const Arena&, uint32_t)) {
    std::vector<Observation> found;
    found.reserve(reference.indices.size());
    for (const uint32_t index : reference.indices) {
        found.push_back({fmt::format("{} '{}'", noun, arena.name(part, index)), measure(arena, index)});
    }
    return found;
}

bool includes(const std::optional<Reference>& reference, uint32_t index) {
    return !reference || std::ranges::binary_search(reference->indices, index);
}

bool matches_as_given(const EventPattern& pattern, const Event& event) {
    using Side = EventPattern::Side;
    const Side side = event.normal.y > kUpright ? Side::kFoot : event.normal.y < -kUpright ? Side::kHead : Side::kWall;
    return includes(pattern.body, event.body) && includes(pattern.other, event.other) &&
           includes(pattern.constraint, event.constraint) && pattern.side.value_or(side) == side;
}

}  // namespace

Value body_facts(const Arena& arena, uint32_t body) {
    const rbk::bullet::BodyState state = arena.body(body);
    const Rigid frame = arena.frame(body), first = arena.first_frames[body];
    const Vec3 spin = vec3_of(state.angular_velocity) * degrees(1);
    return Value::object({{"position", json_of(frame.position)},
                          {"rotation", json_of(euler_degrees(frame.rotation))},
                          {"centre_of_mass", json_of(rigid_of(state.placement).position)},
                          {"moved", distance(frame.position, first.position)},
                          {"turned", degrees(angle_between(frame.rotation, first.rotation))},
                          {"velocity", json_of(state.velocity)},
                          {"speed", length(vec3_of(state.velocity))},
                          {"angular_velocity", json_of(spin)},
                          {"angular_speed", length(spin)},
                          {"asleep", state.asleep}});
}

std::vector<Observation> observe(const Arena& arena, const Query& query) {
    if (query.body) return observe_each(arena, *query.body, RBK_PHYSICS_BODY, "body", body_facts);
    if (query.character)
        return observe_each(arena, *query.character, RBK_PHYSICS_CHARACTER, "character", character_facts);
    if (query.constraint) {
        return observe_each(arena, *query.constraint, RBK_PHYSICS_CONSTRAINT, "constraint", constraint_facts);
    }
    const rbk::bullet::World& world = arena.world;
    if (query.ray) {
        const Ray& ray = *query.ray;
        const auto find = [&](auto... rest) { return world.ray(vector_of(ray.from), vector_of(ray.to), rest...); };
        return {{"ray", hit_facts(arena, ray, find)}};
    }
    if (query.cast) {
        const Cast& cast = *query.cast;
        const auto find = [&](auto... rest) { return world.cast(probe_of(cast), vector_of(cast.to), rest...); };
        return {{"cast", hit_facts(arena, cast, find)}};
    }
    if (!query.overlap) return {};
    const Overlap& overlap = *query.overlap;
    return {{"overlap",
             hit_facts(arena, overlap, [&](auto... rest) { return world.overlap(probe_of(overlap), rest...); })}};
}

std::optional<Event> match_event(const EventPattern& pattern, const Event& event) {
    if (event.type != pattern.type) return std::nullopt;
    if (matches_as_given(pattern, event)) return event;
    Event swapped = event;
    std::swap(swapped.body, swapped.other);
    std::swap(swapped.collider, swapped.other_collider);
    swapped.normal = vector_of(-vec3_of(event.normal));
    swapped.relative_velocity = vector_of(-vec3_of(event.relative_velocity));
    return matches_as_given(pattern, swapped) ? std::optional(swapped) : std::nullopt;
}

Value event_facts(const Arena& arena, const Event& event, double seconds) {
    Value facts = Value::object({{"time", seconds}, {"type", event_kind_names()[static_cast<size_t>(event.type)]}});
    set_body_name(facts, "body", arena, event.body);
    set_body_name(facts, "other", arena, event.other);
    if (event.type == EventType::kBreak) facts.set("constraint", arena.name(RBK_PHYSICS_CONSTRAINT, event.constraint));
    if (event.point_count == 0) return facts;
    Value points = Value::array();
    for (uint32_t i = 0; i < event.point_count; ++i) points.push(json_of(event.points[i]));
    facts.merge(Value::object({{"point", json_of(event.points[0])},
                               {"points", points},
                               {"normal", json_of(event.normal)},
                               {"relative_velocity", json_of(event.relative_velocity)},
                               {"impulse", event.impulse}}));
    return facts;
}

std::string event_text(const Value& facts) {
    const std::string &type = facts["type"].text(), &body = facts["body"].text(), &other = facts["other"].text();
    if (type == "break") return fmt::format("'{}' breaks", facts["constraint"].text());
    if (type == "trigger_enter") return fmt::format("'{}' enters '{}'", other, body);
    if (type == "trigger_exit") return fmt::format("'{}' leaves '{}'", other, body);
    if (type == "collision_exit") return fmt::format("'{}' parts from '{}'", body, other);
    double approach = 0;
    for (size_t i = 0; i < 3; ++i) approach -= facts["relative_velocity"][i].number() * facts["normal"][i].number();
    if (approach < 0.05) return fmt::format("'{}' touches '{}'", body, other);
    return fmt::format("'{}' hits '{}' at {:.1f} m/s", body, other, approach);
}

}  // namespace rigbake::simulate
