// A scenario as its file gives it: timed actions, queries and expectations. Angles are in degrees.
#pragma once

#include <array>

#include "formats/base/fields.h"
#include "rbk/bullet.hpp"

namespace rigbake::simulate {

inline constexpr double kMostSeconds = 3600;
inline constexpr uint32_t kMostSteps = 1'000'000;
inline constexpr size_t kMostEntries = 10'000;  ///< In each of a scenario's lists.

/// A name or a wildcard. Binding the scenario to an asset fills in what it stands for.
struct Reference {
    /// An action that follows an event may name that event's bodies.
    enum class From : uint8_t { kAsset, kEventBody, kEventOther };

    std::string text;
    Location where;
    From from = From::kAsset;
    std::vector<uint32_t> indices;  ///< Ascending.
};

/// A vector whose absent parts are left as they are.
using PartialVec3 = std::array<std::optional<double>, 3>;

using rbk::bullet::EventType;
using rbk::bullet::ForceMode;

const std::vector<std::string>& event_kind_names();

struct EventPattern {
    enum class Side : uint8_t { kFoot, kHead, kWall };

    EventType type = EventType::kCollisionEnter;
    std::optional<Reference> body, other, constraint;
    std::optional<Side> side;  ///< Of `body`.
};

struct Push {
    std::optional<Reference> body;
    Vec3 by;
    ForceMode mode = ForceMode::kImpulse;
    std::optional<Vec3> point;
};

struct Turn {
    std::optional<Reference> body;
    Vec3 by;
    ForceMode mode = ForceMode::kImpulse;
};

struct Explode {
    Vec3 centre;
    double radius = 1, strength = 0;
    ForceMode mode = ForceMode::kImpulse;
    std::vector<Reference> layers;
};

struct Set {
    std::optional<Reference> body;
    std::optional<PartialVec3> position, velocity, angular_velocity;
    std::optional<Vec3> rotation;
    std::optional<bool> kinematic, asleep;
};

struct Move {
    std::optional<Reference> body;
    std::optional<PartialVec3> position;
    std::optional<Vec3> rotation;
};

struct Ignore {
    std::vector<Reference> bodies, layers;
    bool ignored = true;
};

struct Steer {
    std::optional<Reference> character;
    std::optional<Vec3> walk;
    std::optional<bool> jump;
};

/// Has exactly one verb.
struct Action {
    Location where;
    std::optional<double> at, until;
    std::optional<EventPattern> on;
    bool once = false;

    std::optional<Push> push;
    std::optional<Turn> turn;
    std::optional<Explode> explode;
    std::optional<Set> set;
    std::optional<Move> move;
    std::optional<Ignore> ignore;
    std::optional<Steer> steer;
};

/// A ray, a cast or an overlap.
struct Search {
    enum class Shape : uint8_t { kBox, kSphere, kCapsule };

    Vec3 from, to, rotation;
    Shape shape = Shape::kSphere;
    std::optional<Vec3> size;
    std::optional<double> radius, height;
    std::vector<Reference> layers;
    std::optional<bool> triggers;
    std::optional<Reference> except;
};
struct Ray : Search {};
struct Cast : Search {};
struct Overlap : Search {};

/// Has exactly one subject.
struct Query {
    Location where;
    std::string name;
    std::optional<double> at, until;

    std::optional<Reference> body, constraint, character;
    std::optional<EventPattern> event;
    std::optional<Ray> ray;
    std::optional<Cast> cast;
    std::optional<Overlap> overlap;
};

struct Expectation : Query {
    Value expect;  ///< A pattern for each of some of the subject's facts.
    double within = 0.001;
    bool sometime = false;
};

/// Where the bodies that can move begin.
struct Start {
    std::optional<Reference> clip;
    double time = 0;
    Vec3 position, rotation;
};

struct Scenario {
    Location where;
    double duration = 20;
    std::optional<double> floor;
    bool settles = false;
    Start start;
    std::vector<Action> actions;
    std::vector<Query> queries;
    std::vector<Expectation> expectations;
};

void describe(Fields& fields, Scenario& scenario);

/// Reports all that is wrong, but for what depends on the asset.
std::optional<Scenario> read_scenario(const Value& document, const std::string& file, Diagnostics& diagnostics);

}  // namespace rigbake::simulate
