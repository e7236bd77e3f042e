#pragma once

#include "bake/simulate/arena.h"

namespace rigbake::simulate {

/// Carries out a scenario's actions, which are bound. It refers to them and to the arena.
class Director {
public:
    Director(Arena& arena, const std::vector<Action>& actions);

    /// Does what is due after `step` steps, and what follows from the last step's events, in the scenario's order.
    void act(uint32_t step, Diagnostics& diagnostics);

private:
    struct Controls {
        Vec3 walk;
        bool jump = false;
    };

    /// Returns why it was refused, if it was. `cause` is null unless it follows an event.
    std::optional<std::string> perform(const Action& action, uint32_t steps_left, const rbk::bullet::Event* cause);
    void steer(const Steer& steer, bool release);

    Arena& arena_;
    const std::vector<Action>& actions_;
    std::vector<bool> spent_;
    std::vector<Controls> controls_;
};

}  // namespace rigbake::simulate
