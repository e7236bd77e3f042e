#include "bake/simulate/pattern.h"

#include <fmt/format.h>

#include <algorithm>

#include "bake/rig/names.h"
#include "formats/base/codes/input.h"
#include "formats/base/text.h"

namespace rigbake::simulate {
namespace {

using enum FactKind;

/// A body has all but the last four.
constexpr Fact kCharacterFacts[] = {{"position", kVector},
                                    {"rotation", kVector},
                                    {"centre_of_mass", kVector},
                                    {"moved", kNumber},
                                    {"turned", kNumber},
                                    {"velocity", kVector},
                                    {"speed", kNumber},
                                    {"angular_velocity", kVector},
                                    {"angular_speed", kNumber},
                                    {"asleep", kTruth},
                                    {"grounded", kTruth},
                                    {"ground", kBody},
                                    {"wall", kBody},
                                    {"normal", kVector}};
constexpr Fact kConstraintFacts[] = {{"broken", kTruth},  {"angle", kNumber},    {"angles", kVector},
                                     {"offset", kVector}, {"distance", kNumber}, {"gap", kNumber},
                                     {"force", kNumber},  {"torque", kNumber}};
constexpr Fact kEventFacts[] = {
    {"count", kNumber}, {"time", kNumber},   {"last_time", kNumber},         {"body", kBody},     {"other", kBody},
    {"point", kVector}, {"normal", kVector}, {"relative_velocity", kVector}, {"impulse", kNumber}};
constexpr Fact kHitFacts[] = {{"count", kNumber},    {"bodies", kBodies}, {"body", kBody},    {"collider", kCollider},
                              {"distance", kNumber}, {"point", kVector},  {"normal", kVector}};

struct Bounds {
    std::optional<double> min, max;
};

void describe(Fields& fields, Bounds& bounds) {
    fields.number("min", bounds.min, "The least that it may be");
    fields.number("max", bounds.max, "The most that it may be");
}

bool check_number_pattern(const Value& pattern, const Cursor& at) {
    if (pattern.is_number()) return true;
    Bounds bounds;
    if (pattern.is_object() && !read_fields(pattern, at, bounds)) return false;
    if (!bounds.min && !bounds.max) return at.expected(pattern, "a number, or an object with 'min' or 'max'");
    return bounds.min.value_or(-HUGE_VAL) <= bounds.max.value_or(HUGE_VAL) ||
           at.diagnostics.error(codes::kBadValue, at.location(pattern), "'min' is above 'max'; swap them");
}

bool check_pattern(const Value& pattern, FactKind kind, const Cursor& at) {
    const std::vector<Value>& items = pattern.items();
    switch (kind) {
        case kNumber: return check_number_pattern(pattern, at);
        case kTruth: return pattern.is_bool() || at.expected(pattern, "true or false");
        case kBody:
        case kCollider: return pattern.is_text() || at.expected(pattern, "a name in quotes");
        case kBodies:
            return (pattern.is_array() && std::ranges::all_of(items, &Value::is_text)) ||
                   at.expected(pattern, "a list of names");
        case kVector: break;
    }
    if (items.size() != 3 || std::ranges::all_of(items, &Value::is_null)) {
        return at.expected(pattern, "three parts, with null for one or two that do not matter");
    }
    bool ok = true;
    for (size_t i = 0; i < 3; ++i) ok = (items[i].is_null() || check_number_pattern(items[i], at.item(i))) && ok;
    return ok;
}

/// Written so that NaN fits nothing.
bool fits(const Value& pattern, const Value& fact, double within) {
    const double number = fact.number(NAN);
    switch (pattern.kind()) {
        case Value::Kind::kNull: return true;
        case Value::Kind::kBool: return pattern == fact;
        case Value::Kind::kText:
            return fact.is_text() &&
                   (pattern == fact || matches_wildcard(pattern.text(), fact.text()) ||
                    (is_wildcard(pattern.text()) && matches_wildcard(pattern.text(), without_namespace(fact.text()))));
        case Value::Kind::kNumber: return std::abs(number - pattern.number()) <= within;
        case Value::Kind::kObject:
            return number >= pattern["min"].number(-HUGE_VAL) && number <= pattern["max"].number(HUGE_VAL);
        case Value::Kind::kArray: break;
    }
    return fact.is_array() &&
           std::ranges::equal(pattern.items(), fact.items(),
                              [within](const Value& a, const Value& b) { return fits(a, b, within); });
}

std::string number_text(double number) { return fmt::format("{:.6g}", std::round(number * 1e6) / 1e6 + 0.0); }

}  // namespace

std::span<const Fact> facts_of(const Query& query) {
    if (query.character) return kCharacterFacts;
    if (query.body) return std::span(kCharacterFacts).first(std::size(kCharacterFacts) - 4);
    if (query.constraint) return kConstraintFacts;
    if (query.event) return kEventFacts;
    return kHitFacts;
}

void check_patterns(const Expectation& expectation, const Cursor& at) {
    Fields fields;
    for (const Fact& fact : facts_of(expectation)) {
        fields.custom(fact.name, "", {}, [&fact](const Value& pattern, const Cursor& pattern_at) {
            return check_pattern(pattern, fact.kind, pattern_at);
        });
    }
    const auto is_fact = [&](const Field& field) { return expectation.expect.contains(field.key); };
    if (fields.read(expectation.expect, at) && std::ranges::none_of(fields.all(), is_fact)) {
        at.expected(expectation.expect, "at least one fact");
    }
}

std::optional<std::string> first_misfit(const Expectation& expectation, const Value& facts) {
    for (const Fact& fact : facts_of(expectation)) {
        const Value &pattern = expectation.expect[fact.name], &found = facts[fact.name];
        const bool is_count = std::string_view(fact.name) == "count";
        if (fits(pattern, found, is_count ? 0 : expectation.within)) continue;
        if (found.is_null()) return fmt::format("there is no {}, where {} is expected", fact.name, fact_text(pattern));
        const bool has_tolerance =
            !is_count && (pattern.is_number() || std::ranges::any_of(pattern.items(), &Value::is_number));
        return fmt::format("{} is {}, not {}{}", fact.name, fact_text(found), fact_text(pattern),
                           has_tolerance ? fmt::format(" within {}", expectation.within) : "");
    }
    return std::nullopt;
}

std::string fact_text(const Value& fact) {
    switch (fact.kind()) {
        case Value::Kind::kNull: return "any";
        case Value::Kind::kBool: return fact.truth() ? "true" : "false";
        case Value::Kind::kText: return fmt::format("'{}'", fact.text());
        case Value::Kind::kNumber: return number_text(fact.number());
        case Value::Kind::kObject:
            if (!fact.contains("max")) return "at least " + fact_text(fact["min"]);
            if (!fact.contains("min")) return "at most " + fact_text(fact["max"]);
            return fmt::format("{} to {}", fact_text(fact["min"]), fact_text(fact["max"]));
        case Value::Kind::kArray: break;
    }
    std::string text;
    for (const Value& item : fact.items()) text += (text.empty() ? "" : ", ") + fact_text(item);
    return "[" + text + "]";
}

}  // namespace rigbake::simulate
