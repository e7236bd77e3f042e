// Measures a running world. Facts are JSON objects with the keys that pattern.h lists.
#pragma once

#include "bake/simulate/arena.h"

namespace rigbake::simulate {

Value body_facts(const Arena& arena, uint32_t body);

struct Observation {
    std::string subject;  ///< "body 'door'", or "ray".
    Value facts;
};
/// One for each thing that the query names. Not for a query that counts events.
std::vector<Observation> observe(const Arena& arena, const Query& query);

/// The event as the pattern's `body` received it, or nothing if it does not match.
std::optional<rbk::bullet::Event> match_event(const EventPattern& pattern, const rbk::bullet::Event& event);
/// Its "time", "type", names, and for a contact "point", "points", "normal", "relative_velocity" and "impulse".
Value event_facts(const Arena& arena, const rbk::bullet::Event& event, double seconds);
/// "'ball' hits 'floor' at 4.9 m/s", from `event_facts`.
std::string event_text(const Value& facts);

}  // namespace rigbake::simulate
