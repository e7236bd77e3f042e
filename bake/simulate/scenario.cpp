#include "bake/simulate/scenario.h"

#include <fmt/format.h>

#include <algorithm>

#include "bake/simulate/pattern.h"
#include "formats/base/codes/input.h"
#include "formats/base/text.h"

namespace rigbake::simulate {
namespace {

constexpr Range kTimes{0, kMostSeconds};
/// As far from the origin as a body may be baked.
constexpr double kFurthest = 1e7;

bool read_reference(const Value& value, const Cursor& at, Reference& reference) {
    reference = {value.text(), at.location(value)};
    return !value.text().empty() || at.expected(value, "a name in quotes");
}

Field& reference(Fields& fields, const char* key, std::optional<Reference>& member, const char* help) {
    return fields.custom(
        key, help, Value::object({{"type", "string"}}),
        [&member](const Value& value, const Cursor& at) { return read_reference(value, at, member.emplace()); });
}

void references(Fields& fields, const char* key, std::vector<Reference>& member, bool is_pair, const char* help) {
    const Value schema = Value::object({{"type", "array"}, {"items", Value::object({{"type", "string"}})}});
    fields.custom(key, help, schema, [&member, is_pair](const Value& value, const Cursor& at) {
        const size_t count = value.items().size();
        if (is_pair ? count != 2 : count == 0) return at.expected(value, is_pair ? "two names" : "a list of names");
        bool ok = true;
        for (size_t i = 0; i < count; ++i) ok = read_reference(value[i], at.item(i), member.emplace_back()) && ok;
        return ok;
    });
}

void partial_vec3(Fields& fields, const char* key, std::optional<PartialVec3>& member, const char* help) {
    const Value part = Value::object({{"type", Value::array({"number", "null"})}});
    const Value schema = Value::object({{"type", "array"}, {"items", part}, {"minItems", 3}, {"maxItems", 3}});
    fields.custom(key, help, schema, [&member](const Value& value, const Cursor& at) {
        bool ok = value.items().size() == 3;
        member.emplace();
        for (size_t i = 0; ok && i < 3; ++i) {
            ok = value[i].is_null() || std::abs(value[i].number(NAN)) <= kFurthest;
            if (value[i].is_number()) (*member)[i] = value[i].number();
        }
        return ok || at.expected(value, "three numbers of at most ten million, with null for one to leave as it is");
    });
}

void mode(Fields& fields, ForceMode& member) {
    fields.choice("mode", member, "How it acts", {"force", "acceleration", "impulse", "velocity_change"});
}

void describe_filter(Fields& fields, Search& search) {
    references(fields, "layers", search.layers, false, "The layers to search; by default, all");
    fields.boolean("triggers", search.triggers, "Whether it finds triggers; by default, as the asset says");
    reference(fields, "except", search.except, "A body to leave out");
}

void describe_shape(Fields& fields, Search& search) {
    fields.choice("shape", search.shape, "The shape to search with", {"box", "sphere", "capsule"}).required();
    fields.vec3("size", search.size, "Of a box");
    fields.length("radius", search.radius, "Of a sphere or a capsule", {1e-6, kFurthest});
    fields.length("height", search.height, "Of a capsule, from end to end along Y", {1e-6, kFurthest});
    fields.vec3("rotation", search.rotation, "Degrees about X, then Y, then Z");
}

/// A list whose items know where they stand, and are judged as a whole once their keys have been read.
template <class Item>
void entries(Fields& fields, const char* key, std::vector<Item>& member, const char* help,
             void (*check)(const Item&, const Value&, const Cursor&)) {
    const Value schema = Value::object({{"type", "array"}, {"items", schema_of<Item>()}, {"maxItems", kMostEntries}});
    fields.custom(key, help, schema, [&member, check](const Value& list, const Cursor& at) {
        if (!list.is_array()) return at.expected(list, "a list");
        if (list.items().size() > kMostEntries) {
            return at.diagnostics.error(codes::kOverLimit, at.location(list),
                                        fmt::format("{} entries are over the limit of {}; split the scenario",
                                                    list.items().size(), kMostEntries));
        }
        const uint64_t before = at.diagnostics.error_count();
        for (const Value& value : list.items()) {
            const Cursor item_at = at.item(member.size());
            Item& item = member.emplace_back();
            item.where = item_at.location(value);
            if (read_fields(value, item_at, item)) check(item, value, item_at);
        }
        return at.diagnostics.error_count() == before;
    });
}

void demand(bool holds, const Value& value, const Cursor& at, std::string message) {
    if (!holds) at.diagnostics.error(codes::kBadValue, at.location(value), std::move(message));
}

bool has_one_of(const std::vector<std::string>& keys, const Value& value, const Cursor& at) {
    const auto given = std::ranges::count_if(keys, [&](const std::string& key) { return value.contains(key); });
    demand(given == 1, value, at,
           fmt::format("it has {} of the keys {}; give it exactly one", given == 0 ? "none" : std::to_string(given),
                       quoted_list(keys, keys.size())));
    return given == 1;
}

void check_event(const EventPattern& event, const Value& value, const Cursor& at) {
    demand(!event.constraint || event.type == EventType::kBreak, value, at,
           "only a 'break' has a 'constraint'; leave it out");
    demand(!event.side || (event.body && event.type <= EventType::kCollisionStay), value, at,
           "'side' needs a 'body', and a collision that enters or stays; add one, or leave it out");
}

void check_shape(const Search& search, const Value& value, const Cursor& at) {
    const bool is_box = search.shape == Search::Shape::kBox, is_capsule = search.shape == Search::Shape::kCapsule;
    const Vec3 size = search.size.value_or(Vec3{1, 1, 1});
    demand(search.size.has_value() == is_box && search.radius.has_value() != is_box &&
               search.height.has_value() == is_capsule,
           value, at,
           "the dimensions do not suit the shape; give a box 'size', a sphere 'radius', and a capsule "
           "'radius' and 'height'");
    demand(std::min({size.x, size.y, size.z}) > 0 && length(size) <= kFurthest, value, at,
           "the box has no size, or a vast one; give it three lengths above 0");
    demand(search.height.value_or(HUGE_VAL) >= 2 * search.radius.value_or(0), value, at,
           "the capsule is shorter than it is wide; its height runs from end to end, so make it at least twice the "
           "radius");
}

void check_action(const Action& action, const Value& value, const Cursor& at) {
    has_one_of({"push", "turn", "explode", "set", "move", "ignore", "steer"}, value, at);
    demand(action.on || !action.once, value, at,
           "'once' is for an action that follows an event; add 'on', or leave it out");
    if (action.on) check_event(*action.on, value["on"], at.member("on"));
    if (action.ignore) has_one_of({"bodies", "layers"}, value["ignore"], at.member("ignore"));
    for (const char* verb : {"set", "move", "steer"}) {
        const auto is_key = [](const Member& member) { return !member.key.starts_with('$'); };
        demand(std::ranges::count_if(value[verb].members(), is_key) != 1, value[verb], at.member(verb),
               "it changes nothing; say what to change");
    }
}

bool check_subject(const Query& query, const Value& value, const Cursor& at) {
    if (query.event) check_event(*query.event, value["event"], at.member("event"));
    if (query.cast) check_shape(*query.cast, value["cast"], at.member("cast"));
    if (query.overlap) check_shape(*query.overlap, value["overlap"], at.member("overlap"));
    demand(!query.ray || query.ray->from != query.ray->to, value, at, "the ray has no length; move one of its ends");
    demand(!query.cast || query.cast->from != query.cast->to, value, at, "the cast goes nowhere; use an 'overlap'");
    return has_one_of({"body", "constraint", "character", "event", "ray", "cast", "overlap"}, value, at);
}

void check_query(const Query& query, const Value& value, const Cursor& at) {
    check_subject(query, value, at);
    demand(query.event || !query.until, value, at,
           "a query looks at one moment, unless it counts events; leave out 'until'");
}

void check_expectation(const Expectation& expectation, const Value& value, const Cursor& at) {
    demand(!expectation.event || !expectation.sometime, value, at,
           "events are counted over the whole time; leave out 'sometime'");
    if (check_subject(expectation, value, at)) check_patterns(expectation, at.member("expect"));
}

template <class Entry>
void check_times(const std::vector<Entry>& list, double duration, Diagnostics& diagnostics) {
    for (const Entry& entry : list) {
        const double from = entry.at.value_or(0), last = std::max(from, entry.until.value_or(0));
        if (last > duration) {
            diagnostics.error(codes::kBadValue, entry.where,
                              fmt::format("{} s is after the end, at {} s; lengthen 'duration'", last, duration));
        } else if (entry.until && *entry.until < from) {
            diagnostics.error(codes::kBadValue, entry.where, "'until' is before 'at'; swap them");
        }
    }
}

}  // namespace

const std::vector<std::string>& event_kind_names() {
    static const std::vector<std::string> kNames{"collision_enter", "collision_stay", "collision_exit", "trigger_enter",
                                                 "trigger_stay",    "trigger_exit",   "break"};
    return kNames;
}

void describe(Fields& fields, EventPattern& event) {
    fields.choice("type", event.type, "The kind of event", event_kind_names()).required();
    reference(fields, "body", event.body, "Either of its two bodies");
    reference(fields, "other", event.other, "The other one");
    reference(fields, "constraint", event.constraint, "The constraint that breaks");
    fields.choice("side", event.side, "Where `body` is touched", {"foot", "head", "wall"});
}

void describe(Fields& fields, Push& push) {
    reference(fields, "body", push.body, "The dynamic bodies to push").required();
    fields.vec3("by", push.by, "The direction and the amount").required();
    mode(fields, push.mode);
    fields.vec3("point", push.point, "Where it acts; by default, at the centre of mass");
}

void describe(Fields& fields, Turn& turn) {
    reference(fields, "body", turn.body, "The dynamic bodies to turn").required();
    fields.vec3("by", turn.by, "The axis and the amount").required();
    mode(fields, turn.mode);
}

void describe(Fields& fields, Explode& explode) {
    fields.vec3("centre", explode.centre, "Where it is strongest").required();
    fields.length("radius", explode.radius, "Where it has faded to nothing").required();
    fields.number("strength", explode.strength, "The push at the centre").required();
    mode(fields, explode.mode);
    references(fields, "layers", explode.layers, false, "The layers that it pushes; by default, all");
}

void describe(Fields& fields, Set& set) {
    reference(fields, "body", set.body, "The bodies to change").required();
    partial_vec3(fields, "position", set.position, "Puts it there at once");
    fields.vec3("rotation", set.rotation, "Degrees about X, then Y, then Z");
    partial_vec3(fields, "velocity", set.velocity, "Metres a second");
    partial_vec3(fields, "angular_velocity", set.angular_velocity, "Degrees a second");
    fields.boolean("kinematic", set.kinematic, "Makes it kinematic, or dynamic");
    fields.boolean("asleep", set.asleep, "Puts it to sleep, or wakes it");
}

void describe(Fields& fields, Move& move) {
    reference(fields, "body", move.body, "The kinematic bodies to move").required();
    partial_vec3(fields, "position", move.position, "Where it arrives");
    fields.vec3("rotation", move.rotation, "Degrees about X, then Y, then Z");
}

void describe(Fields& fields, Ignore& ignore) {
    references(fields, "bodies", ignore.bodies, true, "Two bodies");
    references(fields, "layers", ignore.layers, true, "Two layers");
    fields.boolean("ignored", ignore.ignored, "False lets them collide again");
}

void describe(Fields& fields, Steer& steer) {
    reference(fields, "character", steer.character, "The characters to steer").required();
    fields.vec3("walk", steer.walk, "The direction to walk in; a length of 1 is full speed");
    fields.boolean("jump", steer.jump, "Presses or releases the jump button");
}

void describe(Fields& fields, Action& action) {
    fields.number("at", action.at, "When it acts, in seconds; by default, at the start", kTimes);
    fields.number("until", action.until, "When it ends; by default, after one step", kTimes);
    fields.object("on", action.on, "Acts after each such event, between `at` and `until`");
    fields.boolean("once", action.once, "Acts after the first such event only");
    fields.object("push", action.push, "A force or an impulse");
    fields.object("turn", action.turn, "A torque or an angular impulse");
    fields.object("explode", action.explode, "Pushes dynamic bodies away from a point");
    fields.object("set", action.set, "Changes bodies at once");
    fields.object("move", action.move, "Takes kinematic bodies somewhere at a steady speed");
    fields.object("ignore", action.ignore, "Stops two bodies or two layers from colliding");
    fields.object("steer", action.steer, "Holds a character's controls");
}

void describe(Fields& fields, Ray& ray) {
    fields.vec3("from", ray.from, "Where it starts").required();
    fields.vec3("to", ray.to, "Where it ends").required();
    describe_filter(fields, ray);
}

void describe(Fields& fields, Cast& cast) {
    describe_shape(fields, cast);
    fields.vec3("from", cast.from, "Where its centre starts").required();
    fields.vec3("to", cast.to, "Where its centre ends").required();
    describe_filter(fields, cast);
}

void describe(Fields& fields, Overlap& overlap) {
    describe_shape(fields, overlap);
    fields.vec3("position", overlap.from, "Its centre").required();
    describe_filter(fields, overlap);
}

void describe(Fields& fields, Query& query) {
    fields.text("name", query.name, "Stands for it in reports");
    fields.number("at", query.at, "When to look, or to start looking, in seconds", kTimes);
    fields.number("until", query.until, "When to stop looking", kTimes);
    reference(fields, "body", query.body, "Looks at bodies");
    reference(fields, "constraint", query.constraint, "Looks at constraints");
    reference(fields, "character", query.character, "Looks at characters");
    fields.object("event", query.event, "Counts events");
    fields.object("ray", query.ray, "Finds what a line hits");
    fields.object("cast", query.cast, "Finds what a moving shape hits");
    fields.object("overlap", query.overlap, "Finds what a shape touches");
}

void describe(Fields& fields, Expectation& expectation) {
    describe(fields, static_cast<Query&>(expectation));
    const auto keep = [&expectation](const Value& value, const Cursor& at) {
        expectation.expect = value;
        return !value.members().empty() || at.expected(value, "an object with at least one fact");
    };
    fields.custom("expect", "The facts that must hold", Value::object({{"type", "object"}}), keep).required();
    fields.number("within", expectation.within, "How far a number may be from the one expected", kNotNegative);
    fields.boolean("sometime", expectation.sometime, "It need only hold at one step");
}

void describe(Fields& fields, Start& start) {
    reference(fields, "clip", start.clip, "A clip that gives the bodies on joints their pose and their speed");
    fields.number("time", start.time, "The moment in the clip, in seconds", kNotNegative);
    fields.vec3("position", start.position, "Then moves them by this much");
    fields.vec3("rotation", start.rotation, "Having turned them about the origin: degrees about X, then Y, then Z");
}

void describe(Fields& fields, Scenario& scenario) {
    fields.number("duration", scenario.duration, "How long it runs, in seconds", kTimes).required();
    fields.length("floor", scenario.floor, "Adds an endless floor at this height", {-kFurthest, kFurthest});
    fields.boolean("settles", scenario.settles, "Expects everything to end at rest and in one piece");
    fields.object("start", scenario.start, "Where the bodies that can move begin");
    entries(fields, "actions", scenario.actions, "What is done to the world", check_action);
    entries(fields, "queries", scenario.queries, "What is measured and printed", check_query);
    entries(fields, "expectations", scenario.expectations, "What is measured and must hold", check_expectation);
}

std::optional<Scenario> read_scenario(const Value& document, const std::string& file, Diagnostics& diagnostics) {
    const uint64_t before = diagnostics.error_count();
    const Cursor at{file, "", diagnostics};
    Scenario scenario{{file}};
    if (!read_fields(document, at, scenario)) return std::nullopt;
    demand(scenario.start.clip || !document["start"].contains("time"), document["start"], at.member("start"),
           "'time' is a moment in a clip; add 'clip'");
    check_times(scenario.actions, scenario.duration, diagnostics);
    check_times(scenario.queries, scenario.duration, diagnostics);
    check_times(scenario.expectations, scenario.duration, diagnostics);
    return diagnostics.error_count() == before ? std::optional(std::move(scenario)) : std::nullopt;
}

}  // namespace rigbake::simulate
