// Whether an asset comes to rest in one piece.
#pragma once

#include <set>

#include "bake/simulate/arena.h"
#include "bake/simulate/run.h"

namespace rigbake::simulate {

/// The scenario that is run when there is none. It moves the arena's bodies as it measures them.
Scenario drop_scenario(Arena& arena, const std::string& file, const DropOptions& options);

/// Follows a run step by step. It refers to the arena.
class SettleWatch {
public:
    /// If `floor_is_a_net`, nothing should reach the arena's floor, so long as the asset has ground of its own.
    SettleWatch(const Arena& arena, bool floor_is_a_net);

    void watch(uint32_t step);
    /// Nothing would change by running longer.
    bool is_over() const;
    /// One each for rest, for constraints if there are any, and for falling through.
    std::vector<Verdict> verdicts(const std::string& file) const;

private:
    struct Crossing {
        rbk::bullet::Hit hit;
        double seconds;
    };
    struct Watched {
        Vec3 centre;
        double moved_at = 0;               ///< When it was last too fast to sleep.
        double driven_at = -HUGE_VAL;      ///< When a motor or a kinematic body last moved it, perhaps through others.
        std::optional<Crossing> crossing;  ///< The last static collider that its centre entered, and is still behind.
        std::optional<double> netted_at;
    };
    struct Gap {
        double metres = 0, seconds = 0;
        uint32_t constraint = 0;
    };

    void follow(uint32_t body, const rbk::bullet::BodyState& state);
    void share_drive(uint32_t a, uint32_t b);
    bool is_driven(uint32_t body) const;
    bool is_at_rest(uint32_t body) const;
    Verdict judge_rest(const std::string& file) const;
    Verdict judge_constraints(const std::string& file) const;
    Verdict judge_falls(const std::string& file) const;

    const Arena& arena_;
    bool has_net_;
    double size_ = 0;  ///< Of the constrained bodies together, at the start.
    double seconds_ = 0;
    std::vector<Watched> watched_;
    std::set<std::pair<uint32_t, uint32_t>> passable_;
    Gap widest_, last_;
};

}  // namespace rigbake::simulate
