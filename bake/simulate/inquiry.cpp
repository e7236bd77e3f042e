#include "bake/simulate/inquiry.h"

#include <fmt/format.h>

#include "bake/simulate/pattern.h"
#include "formats/base/codes/simulate.h"

namespace rigbake::simulate {
namespace {

std::string subject_text(const Query& query) {
    if (query.body) return fmt::format("body '{}'", query.body->text);
    if (query.constraint) return fmt::format("constraint '{}'", query.constraint->text);
    if (query.character) return fmt::format("character '{}'", query.character->text);
    if (!query.event) return query.ray ? "ray" : query.cast ? "cast" : "overlap";
    const EventPattern& event = *query.event;
    std::string names;
    for (const std::optional<Reference>* name : {&event.constraint, &event.body, &event.other}) {
        if (*name) names += fmt::format(" {} '{}'", names.empty() ? "of" : "and", (*name)->text);
    }
    return event_kind_names()[static_cast<size_t>(event.type)] + names;
}

}  // namespace

Inquiry::Inquiry(const Arena& arena, const Query& query, const Expectation* expectation, uint32_t last_step)
    : arena_(arena), query_(query), expectation_(expectation) {
    const bool is_span = query.event || query.until || (expectation && expectation->sometime);
    first_step_ = query.at ? arena.step_at(*query.at) : is_span ? 0 : last_step;
    last_step_ = query.until ? arena.step_at(*query.until) : is_span ? last_step : first_step_;
}

void Inquiry::watch(uint32_t step) {
    if (decided_ || step < first_step_) return;
    if (!query_.event) return take(observe(arena_, query_), step);
    count_events(step);
    if (step == last_step_) take({{subject_text(query_), tally_}}, step);
}

void Inquiry::count_events(uint32_t step) {
    for (const rbk::bullet::Event& event : arena_.world.events()) {
        const std::optional<rbk::bullet::Event> match = query_.event ? match_event(*query_.event, event) : std::nullopt;
        if (!match) continue;
        const double count = tally_["count"].number();
        if (count == 0) tally_.merge(event_facts(arena_, *match, arena_.seconds_at(step)));
        tally_.set("count", count + 1);
        tally_.set("last_time", arena_.seconds_at(step));
    }
}

void Inquiry::take(std::vector<Observation> observations, uint32_t step) {
    seen_step_ = step;
    seen_ = std::move(observations);
    decided_ = step == last_step_;
    if (!expectation_) return;
    for (Observation& observation : seen_) {
        misfit_ = first_misfit(*expectation_, observation.facts);
        if (!misfit_) continue;
        std::swap(observation, seen_.front());
        break;
    }
    seen_.resize(1);
    decided_ = decided_ || misfit_.has_value() != expectation_->sometime;
}

std::string Inquiry::title() const {
    return query_.name.empty() ? fmt::format("{}: {}", query_.where.place, subject_text(query_)) : query_.name;
}

Verdict Inquiry::verdict() const {
    Verdict verdict{title()};
    const std::string named = query_.name.empty() ? "" : fmt::format("'{}': ", query_.name);
    if (!decided_) {
        verdict.diagnostics.error(codes::kExpectationMissed, query_.where,
                                  named + "the run stopped before this could be judged; mend what stopped it");
        return verdict;
    }
    for (const Member& pattern : expectation_->expect.members()) {
        if (seen_[0].facts.contains(pattern.key)) verdict.found.set(pattern.key, seen_[0].facts[pattern.key]);
    }
    if (!misfit_) return verdict;
    const std::string span =
        fmt::format("from {:g} to {:g} s", arena_.seconds_at(first_step_), arena_.seconds_at(last_step_));
    const std::string moment = fmt::format("at {:g} s", arena_.seconds_at(seen_step_));
    const std::string when = query_.event             ? span
                             : expectation_->sometime ? fmt::format("never so {}; {}", span, moment)
                                                      : moment;
    verdict.diagnostics.error(
        codes::kExpectationMissed, query_.where,
        fmt::format("{}{} {}: {}; watch the run with --record", named, seen_[0].subject, when, *misfit_));
    return verdict;
}

void Inquiry::conclude(Outcome& outcome) {
    if (expectation_) return outcome.verdicts.push_back(verdict());
    for (const Observation& observation : seen_) {
        outcome.queries.push(Value::object({{"name", query_.name.empty() ? query_.where.place : query_.name},
                                            {"subject", observation.subject},
                                            {"time", arena_.seconds_at(seen_step_)},
                                            {"found", observation.facts}}));
    }
}

}  // namespace rigbake::simulate
