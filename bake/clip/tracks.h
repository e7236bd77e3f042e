// Sorts a clip's tracks into those at rest, those that are constant and those that move.
#pragma once

#include <vector>

#include "bake/clip/error_meter.h"
#include "formats/rbk/clip_encode.h"

namespace rigbake {

struct MovingTrack {
    const Track* track = nullptr;
    double lever = 0;  ///< The most that one unit, or one radian, moves a measured point.
};

/// One number that is stored for every frame: a component of a track, less its rest value, or of a rotation's point.
struct Channel {
    Property property = Property::kTranslation;
    uint32_t target = 0;  ///< The joint or morph.
    uint32_t component = 0;
    uint32_t track = 0;  ///< Among the moving ones.
};

struct TrackPlan {
    std::vector<MovingTrack> moving;
    std::vector<Channel> channels;  ///< By joint and then by property; the morphs' come last.
    std::vector<ClipBlock> blocks;  ///< For the joints of the whole rig. Without axes or stored channels.
};

/// A track is held still if that moves no point by more than `slack` metres, and no chain of them by a few times that.
TrackPlan plan_tracks(const ErrorMeter& meter, const Clip& clip, double slack);

}  // namespace rigbake
