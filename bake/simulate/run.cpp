#include "bake/simulate/run.h"

#include <fmt/format.h>

#include <algorithm>

#include "bake/simulate/actions.h"
#include "bake/simulate/inquiry.h"
#include "bake/simulate/recording.h"
#include "bake/simulate/settle.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/simulate.h"

namespace rigbake::simulate {
namespace {

/// Far beyond anything in a game, and far short of where float32 gives out.
constexpr double kWildSpeed = 1e6, kWildDistance = 1e9;

bool check_sanity(const Arena& arena, uint32_t step, const std::string& file, Diagnostics& diagnostics) {
    for (uint32_t i = 0; i < arena.bodies.size(); ++i) {
        const rbk::bullet::BodyState state = arena.body(i);
        if (length(vec3_of(state.velocity)) < kWildSpeed && length(vec3_of(state.angular_velocity)) < kWildSpeed &&
            length(rigid_of(state.placement).position) < kWildDistance && std::isfinite(state.placement.rotation[3])) {
            continue;
        }
        return diagnostics.error(codes::kExploded, {file, fmt::format("body '{}'", arena.name(RBK_PHYSICS_BODY, i))},
                                 fmt::format("at {:g} s it has an impossible speed or position, so the run stops; look "
                                             "for extreme forces, masses or stiffness",
                                             arena.seconds_at(step)));
    }
    return true;
}

bool prepare(Arena& arena, Scenario& scenario, Diagnostics& diagnostics) {
    if (scenario.duration * arena.step_rate() > kMostSteps) {
        return diagnostics.error(codes::kOverLimit, {scenario.where.file, "duration"},
                                 fmt::format("{} s at {} steps a second is over the limit of {} steps; shorten it",
                                             scenario.duration, arena.step_rate(), kMostSteps));
    }
    if (scenario.floor) arena.add_floor(*scenario.floor);
    return bind(scenario, arena, diagnostics) && arena.begin(scenario.start, diagnostics);
}

void list_events(const Arena& arena, uint32_t step, Outcome& outcome) {
    for (const rbk::bullet::Event& event : arena.world.events()) {
        if (event.type == EventType::kCollisionStay || event.type == EventType::kTriggerStay) continue;
        if (outcome.event_count++ >= kMostListedEvents) continue;
        Value& facts = outcome.events.push(event_facts(arena, event, arena.seconds_at(step)));
        facts.set("text", event_text(facts));
    }
}

void list_bodies(const Arena& arena, Outcome& outcome) {
    for (uint32_t i = 0; i < arena.bodies.size(); ++i) {
        if (arena.bodies[i].type == RBK_BODY_TYPE_STATIC) continue;
        outcome.bodies.push(Value::object({{"name", arena.name(RBK_PHYSICS_BODY, i)}})).merge(body_facts(arena, i));
    }
}

Outcome play(const rbk_asset& asset, Scenario scenario, bool is_drop, const RunOptions& options) {
    Outcome outcome;
    std::optional<Arena> made = Arena::create(asset, options.file, outcome.diagnostics);
    if (!made || !prepare(*made, scenario, outcome.diagnostics)) return outcome;
    Arena& arena = *made;
    const uint32_t last_step = arena.step_at(scenario.duration);
    Director director(arena, scenario.actions);
    std::vector<Inquiry> inquiries;
    inquiries.reserve(scenario.queries.size() + scenario.expectations.size());
    for (const Query& query : scenario.queries) inquiries.emplace_back(arena, query, nullptr, last_step);
    for (const Expectation& each : scenario.expectations) inquiries.emplace_back(arena, each, &each, last_step);
    SettleWatch settling(arena, is_drop);
    Recorder recorder(arena, last_step);

    outcome.ran = true;
    bool is_sane = true;
    for (uint32_t step = 0; (is_sane = check_sanity(arena, step, scenario.where.file, outcome.diagnostics)); ++step) {
        outcome.seconds = arena.seconds_at(step);
        list_events(arena, step, outcome);
        for (Inquiry& inquiry : inquiries) inquiry.watch(step);
        if (scenario.settles) settling.watch(step);
        if (options.record) recorder.record(step);
        if (step == last_step || (is_drop && settling.is_over())) break;
        director.act(step, outcome.diagnostics);
        // Bullet is not shown a body that an action has thrown beyond its reach.
        if (!scenario.actions.empty() &&
            !(is_sane = check_sanity(arena, step, scenario.where.file, outcome.diagnostics)))
            break;
        arena.world.step();
        options.progress("simulating", step, last_step);
    }

    for (Inquiry& inquiry : inquiries) inquiry.conclude(outcome);
    if (scenario.settles && is_sane)
        std::ranges::move(settling.verdicts(scenario.where.file), std::back_inserter(outcome.verdicts));
    list_bodies(arena, outcome);
    if (options.record && recorder.steps_a_frame() > 1) {
        outcome.diagnostics.warn(codes::kOverLimit, {scenario.where.file},
                                 fmt::format("the recording keeps one step in {}, to stay within {} numbers; shorten "
                                             "the run to keep them all",
                                             recorder.steps_a_frame(), kMostRecordedNumbers));
    }
    if (options.record) outcome.recording = std::move(recorder).finish(outcome.events);
    return outcome;
}

}  // namespace

bool Outcome::passed() const {
    return !diagnostics.failed() &&
           std::ranges::none_of(verdicts, [](const Verdict& verdict) { return verdict.diagnostics.failed(); });
}

Outcome run_scenario(const rbk_asset& asset, Scenario scenario, const RunOptions& options) {
    return play(asset, std::move(scenario), false, options);
}

Outcome run_drop(const rbk_asset& asset, const DropOptions& drop, const RunOptions& options) {
    Outcome refused;
    std::optional<Arena> trial = Arena::create(asset, options.file, refused.diagnostics);
    if (!trial) return refused;
    Outcome outcome = play(asset, drop_scenario(*trial, options.file, drop), true, options);
    if (std::ranges::all_of(trial->bodies,
                            [](const rbk_body_info& body) { return body.type != RBK_BODY_TYPE_DYNAMIC; })) {
        outcome.diagnostics.warn(codes::kNoPhysics, {options.file},
                                 "no body is dynamic, so nothing falls; give one a mass, or test it with a scenario");
    }
    return outcome;
}

}  // namespace rigbake::simulate
