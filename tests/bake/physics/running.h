// A recipe, cooked and running in the Bullet library.
#pragma once

#include <fmt/format.h>

#include "bake/simulate/arena.h"
#include "tests/bake/physics/support.h"

namespace rigbake::test {

namespace bullet = rbk::bullet;
using simulate::vec3_of;

/// The default gravity and step.
inline constexpr double kG = 9.81, kDt = 0.02;

/// `text` with each '@' replaced by the next number. Unlike fmt, it leaves JSON's braces alone.
std::string filled(std::string_view text, std::initializer_list<double> numbers);

class Running {
public:
    /// `physics` is the members of the recipe's "physics" object, without its braces.
    explicit Running(const std::string& physics);

    /// Adds the steps' events to `log`.
    void run(uint32_t steps);
    /// The events of one type in `log`.
    std::vector<bullet::Event> logged(bullet::EventType type) const;

    uint32_t operator[](const char* body) const { return cooked.find(RBK_PHYSICS_BODY, body); }
    bullet::BodyState body(uint32_t index) const;
    bullet::BodyState body(const char* name) const { return body((*this)[name]); }
    template <class Body>
    Vec3 position(Body which) const {
        return to_vec3(body(which).placement.position);
    }
    template <class Body>
    Vec3 velocity(Body which) const {
        return vec3_of(body(which).velocity);
    }
    template <class Body>
    Vec3 spin(Body which) const {
        return vec3_of(body(which).angular_velocity);
    }
    /// Of the first constraint, and the first character.
    bullet::ConstraintState constraint() const;
    bullet::CharacterState character() const;

    Cooked cooked;
    bullet::World world;
    bullet::Instance instance;
    std::vector<bullet::Event> log;
};

/// These throw where the library refuses.
bullet::World world_for(const Cooked& cooked);
bullet::Instance add_to(bullet::World& world, const Cooked& cooked, const rbk_placement& placement = bullet::kOrigin);

inline rbk_placement placed_at(Vec3 position, Quat rotation = {}) {
    return simulate::placement_of({rotation, position});
}

/// The sample character with `--ragdoll`, cooked once.
const Cooked& sample_ragdoll();

}  // namespace rigbake::test
