// A clip whose tracks have keys at their own times is stored as those keys, since frames would be at all of them.
#pragma once

#include "bake/clip/error_curve.h"
#include "bake/clip/tracks.h"

namespace rigbake {

/// A clip with fewer key times than this is small anyway.
inline constexpr size_t kLeastScatteredKeys = 512;

/// Whether frames at all of `keys`, the clip's `key_times`, would far outnumber what the moving tracks have.
bool has_scattered_keys(const TrackPlan& plan, std::span<const double> keys);

/// The tracks that are not simply at rest, for the joints of the whole rig.
std::vector<Track> keyed_tracks(const Excerpt& excerpt, const Clip& clip);

/// Plays each moving track through the runtime, at its keys and between them. Gives the most that the errors along one
/// chain of joints, and of the morphs, could add up to, with the place of the largest.
ErrorSample worst_key_error(const ErrorMeter& meter, const TrackPlan& plan, double duration, const rbk_clip& played);

}  // namespace rigbake
