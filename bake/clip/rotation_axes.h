// A rotation track as A r(p) B, where r is the stereographic map and p has three plain numbers.
#pragma once

#include <span>

#include "bake/clip/timeline.h"

namespace rigbake {

using AxisNumbers = decltype(RotationTrack::axes);

struct RotationAxes {
    Quat a, b;
};
RotationAxes decode_axes(const AxisNumbers& numbers);

/// Centres the track and turns it on to its principal axes, at the precision that pays when p is quantised by
/// about `step`.
AxisNumbers choose_axes(const Track& track, const Timeline& timeline, double step);

/// The track at a run of frames, with signs that make slerp between neighbours go the way the source does.
void rotation_frames(TrackPlayer& player, const Timeline& timeline, FrameRange frames, std::span<Quat> rotations);
/// The points p for one segment's rotations, with the sign that keeps them farther from the map's pole.
void rotation_points(std::span<const Quat> rotations, const RotationAxes& axes, std::span<Vec3> points);

}  // namespace rigbake
