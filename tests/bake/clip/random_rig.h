// Seeded rigs and motion, for the codec's tests and benchmarks.
#pragma once

#include "formats/scene/scene.h"
#include "tests/support/random.h"

namespace rigbake::test {

struct RigShape {
    uint32_t joints = 12;
    uint32_t longest_chain = 6;
    uint32_t vertices = 0;  ///< Of one skinned mesh, up to half a metre from their joints.
    uint32_t morphs = 0;
    bool odd_scales = false;  ///< Uneven and mirrored, at rest.
};

/// In the form that `canonicalise` gives, with bones of about 10 cm.
Scene random_rig(Random& random, const RigShape& shape);

enum class Motion : uint8_t {
    kSmooth,     ///< Waves on every joint, and a root that travels.
    kNoise,      ///< Unrelated rotations at every key.
    kSpins,      ///< Many whole turns.
    kHalfTurns,  ///< A hair under 180 degrees from each key to the next.
    kScales,     ///< Scales that pass through zero to negative, and rest at zero.
    kSteps,      ///< STEP tracks among linear ones.
    kSplines,    ///< CUBICSPLINE tracks.
    kUneven,     ///< Each track has key times of its own.
    kStill,      ///< Every track is constant, away from rest.
};

/// Thirty keys a second. The times of `kSteps` and `kUneven` are float32, as in glTF.
Clip random_clip(Random& random, const Scene& rig, Motion motion, size_t keys);

}  // namespace rigbake::test
