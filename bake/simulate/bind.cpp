// From the names in a scenario to the parts of an asset.
#include <fmt/format.h>

#include <algorithm>

#include "bake/rig/names.h"
#include "bake/simulate/arena.h"
#include "bake/simulate/pattern.h"
#include "formats/base/codes/input.h"
#include "rbk/clip.h"

namespace rigbake::simulate {
namespace {

struct Binder {
    const Arena& arena;
    Diagnostics& diagnostics;

    void part(Reference& reference, rbk_physics_part kind) const {
        constexpr const char* kNouns[] = {"body", "collider", "constraint", "character", "material", "layer"};
        reference.indices =
            resolve_names({reference.text, reference.where}, arena.names[kind], kNouns[kind], diagnostics);
    }

    void part(std::optional<Reference>& reference, rbk_physics_part kind) const {
        if (reference) part(*reference, kind);
    }

    void layers(std::vector<Reference>& references) const {
        for (Reference& reference : references) part(reference, RBK_PHYSICS_LAYER);
    }

    void just_one(Reference& reference, const std::vector<std::string>& names, const char* noun) const {
        const auto found = resolve_name({reference.text, reference.where}, names, noun, diagnostics);
        reference.indices.assign(found ? 1 : 0, found.value_or(0));
    }

    void target(Reference& reference, const Action& action) const {
        if (reference.text != "$body" && reference.text != "$other") return part(reference, RBK_PHYSICS_BODY);
        reference.from = reference.text == "$body" ? Reference::From::kEventBody : Reference::From::kEventOther;
        if (action.on) return;
        diagnostics.error(codes::kBadValue, reference.where,
                          fmt::format("'{}' stands for a body of an event; add 'on', or name a body", reference.text));
    }

    template <class Verb>
    void target_of(std::optional<Verb>& verb, const Action& action) const {
        if (verb && verb->body) target(*verb->body, action);
    }

    void event(std::optional<EventPattern>& pattern) const {
        if (!pattern) return;
        part(pattern->body, RBK_PHYSICS_BODY);
        part(pattern->other, RBK_PHYSICS_BODY);
        part(pattern->constraint, RBK_PHYSICS_CONSTRAINT);
    }

    void action(Action& action) const {
        event(action.on);
        target_of(action.push, action);
        target_of(action.turn, action);
        target_of(action.set, action);
        target_of(action.move, action);
        if (action.explode) layers(action.explode->layers);
        if (action.steer) part(action.steer->character, RBK_PHYSICS_CHARACTER);
        if (!action.ignore) return;
        layers(action.ignore->layers);
        std::vector<Reference>& pair = action.ignore->bodies;
        for (Reference& body : pair) target(body, action);
        if (!pair.empty() && pair[0].indices.size() == 1 && pair[0].indices == pair[1].indices) {
            diagnostics.error(codes::kBadValue, pair[1].where, "a body never meets itself; name two bodies");
        }
    }

    void search(Search& search) const {
        layers(search.layers);
        if (search.except) just_one(*search.except, arena.names[RBK_PHYSICS_BODY], "body");
    }

    void query(Query& query) const {
        part(query.body, RBK_PHYSICS_BODY);
        part(query.constraint, RBK_PHYSICS_CONSTRAINT);
        part(query.character, RBK_PHYSICS_CHARACTER);
        event(query.event);
        if (query.ray) search(*query.ray);
        if (query.cast) search(*query.cast);
        if (query.overlap) search(*query.overlap);
    }

    /// A misspelt name would only miss, but this says why. One that fits a single part becomes that part's.
    void expected_names(Expectation& expectation) const {
        for (const Fact& fact : facts_of(expectation)) {
            const Value& pattern = expectation.expect[fact.name];
            std::vector<Value> names = pattern.is_array() ? pattern.items() : std::vector{pattern};
            if (std::ranges::none_of(names, &Value::is_text)) continue;
            for (Value& name : names) {
                if (!name.is_text()) continue;
                const std::string place = fmt::format("{}.expect.{}", expectation.where.place, fact.name);
                const auto kind = fact.kind == FactKind::kCollider ? RBK_PHYSICS_COLLIDER : RBK_PHYSICS_BODY;
                Reference reference{name.text(), {expectation.where.file, place, name.line()}};
                part(reference, kind);
                if (reference.indices.size() == 1) name = arena.names[kind][reference.indices[0]];
            }
            expectation.expect.set(fact.name, pattern.is_array() ? Value::array_of(names) : names[0]);
        }
    }

    void clip(Reference& reference) const {
        std::vector<std::string> names(rbk_count(&arena.asset, RBK_CLIP));
        for (uint32_t i = 0; i < names.size(); ++i) names[i] = rbk_name(&arena.asset, RBK_CLIP, i);
        just_one(reference, names, "clip");
    }
};

}  // namespace

bool bind(Scenario& scenario, const Arena& arena, Diagnostics& diagnostics) {
    const uint64_t before = diagnostics.error_count();
    const Binder binder{arena, diagnostics};
    if (scenario.start.clip) binder.clip(*scenario.start.clip);
    for (Action& action : scenario.actions) binder.action(action);
    for (Query& query : scenario.queries) binder.query(query);
    for (Expectation& expectation : scenario.expectations) {
        binder.query(expectation);
        binder.expected_names(expectation);
    }
    return diagnostics.error_count() == before;
}

}  // namespace rigbake::simulate
