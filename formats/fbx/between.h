// Motion between samples. Where straight lines and slerps would leave the file's curves, a track becomes a spline that
// follows them, and the clip codec then takes as many frames of it as its tolerance asks for.
#pragma once

#include <functional>

#include "formats/fbx/timeline.h"
#include "formats/scene/scene.h"

namespace rigbake::fbx {

/// A track with a linear key for each sample, and which of the evaluated transforms it holds a part of.
struct SampledTrack {
    Track* track = nullptr;
    size_t slot = 0;
};

/// What the curves of one rotation are like over a take.
struct TurnSurvey {
    /// It has keys far apart, or turns steadily by over half a turn a frame. Otherwise its keys are samples of some
    /// other motion, and the angles between them mean nothing.
    bool follows_angles = false;
    /// For each gap between samples: an angle is only written another way there, as 179 and then -179.
    std::vector<bool> flips;
};

/// Whether the curve has a key at nearly every frame, or twenty a second.
bool is_sampled(const Curve& curve, const Clock& clock);
/// Adds to `survey.flips`, which must have an element for each gap, and sets `survey.follows_angles`.
void survey_turn(std::span<const Curve* const> angles, std::span<const Sample> samples, const Clock& clock,
                 TurnSurvey& survey);

struct FollowJob {
    std::span<const Sample> samples;
    const std::vector<bool>& straight;  ///< For each gap: it stays a line or a slerp.
    std::vector<SampledTrack> tracks;
    std::function<std::span<const Transform>(const Sample&)> evaluate;
    double metres_per_unit = 1;
    uint64_t cost = 1;  ///< Of one evaluation.
};

/// Makes splines of the tracks that need it. Returns false, and changes nothing, if `allowance` runs out.
bool follow_curves(const FollowJob& job, Allowance& allowance);

}  // namespace rigbake::fbx
