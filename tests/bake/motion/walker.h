// A biped whose walk has a closed form, and the edits of a recipe made to it.
#pragma once

#include "bake/pipeline.h"
#include "tests/support/expect.h"

namespace rigbake::test {

enum WalkerJoint : uint8_t {
    kWalkerRoot,
    kPelvis,
    kSpine,
    kSkull,
    kLeftThigh,
    kLeftShin,
    kLeftAnkle,
    kLeftToes,
    kRightThigh,
    kRightShin,
    kRightAnkle,
    kRightToes
};

/// It faces +Z with its left at +X, has legs of 0.9 m and ankles 0.08 m up, and the morphs "blink_l" and "blink_r".
Scene walker();

struct Gait {
    double laps = 1;     ///< Each takes a second, in which the steps cover a metre.
    double travel = 1;   ///< How far the pelvis goes in one.
    double height = 0;   ///< Of the ground.
    double heading = 0;  ///< Radians about Y.
};
/// Adds the clip "walk", at 30 frames a second. The left foot is down for the first 0.6 s of a lap, and the right
/// half a lap later.
Clip& add_walk(Scene& scene, Gait gait = {});

struct Edited {
    /// `recipe` is the members of a JSON object, with single quotes for double.
    Edited(const Scene& scene, std::string recipe, bool lint = false);

    /// These throw if there was an error.
    const Prepared& get() const;
    const Clip& clip(size_t index = 0) const { return get().rig.clips.at(index); }
    Affine at(uint32_t joint, double seconds) const;

    Diagnostics diagnostics;
    std::optional<Prepared> prepared;
};

Affine joint_at(const Scene& scene, uint32_t joint, double seconds);

}  // namespace rigbake::test
