// From the names in a scenario to the parts of an asset.
#include <fmt/core.h>

#include <algorithm>

#include "bake/simulate/arena.h"
#include "bake/simulate/pattern.h"
#include "formats/base/codes/input.h"
#include "formats/base/text.h"
#include "rbk/clip.h"

namespace rigbake::simulate {
namespace {

struct Binder {
    const Arena& arena;
    Diagnostics& diagnostics;

    /// An exact name wins, so that a name may hold a '*'.
    void among(Reference& reference, const std::vector<std::string>& names, const char* noun) const {
        const bool is_exact = std::ranges::find(names, reference.text) != names.end();
        reference.indices.clear();
        for (uint32_t i = 0; i < names.size(); ++i) {
            if (is_exact ? names[i] == reference.text : matches_wildcard(reference.text, names[i])) {
                reference.indices.push_back(i);
            }
        }
        if (!reference.indices.empty()) return;
        diagnostics.error(
            codes::kUnknownName, reference.where,
            fmt::format("there is no {} '{}'; {}", noun, reference.text, suggestion(reference.text, names)));
    }

    void part(Reference& reference, rbk_physics_part kind) const {
        constexpr const char* kNouns[] = {"body", "collider", "constraint", "character", "material", "layer"};
        among(reference, arena.names[kind], kNouns[kind]);
    }

    void part(std::optional<Reference>& reference, rbk_physics_part kind) const {
        if (reference) part(*reference, kind);
    }

    void layers(std::vector<Reference>& references) const {
        for (Reference& reference : references) part(reference, RBK_PHYSICS_LAYER);
    }

    void just_one(const Reference& reference) const {
        if (reference.indices.size() <= 1) return;
        diagnostics.error(codes::kBadValue, reference.where,
                          fmt::format("'{}' matches {} names; give one", reference.text, reference.indices.size()));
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
        part(search.except, RBK_PHYSICS_BODY);
        if (search.except) just_one(*search.except);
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

    /// A misspelt name would only miss, but this says why.
    void expected_names(const Expectation& expectation) const {
        for (const Fact& fact : facts_of(expectation)) {
            const Value& pattern = expectation.expect[fact.name];
            for (const Value& name : pattern.is_array() ? pattern.items() : std::vector{pattern}) {
                if (!name.is_text()) continue;
                const std::string place = fmt::format("{}.expect.{}", expectation.where.place, fact.name);
                Reference reference{name.text(), {expectation.where.file, place, name.line()}};
                part(reference, fact.kind == FactKind::kCollider ? RBK_PHYSICS_COLLIDER : RBK_PHYSICS_BODY);
            }
        }
    }

    void clip(Reference& reference) const {
        std::vector<std::string> names(rbk_count(&arena.asset, RBK_CLIP));
        for (uint32_t i = 0; i < names.size(); ++i) names[i] = rbk_name(&arena.asset, RBK_CLIP, i);
        among(reference, names, "clip");
        just_one(reference);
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
