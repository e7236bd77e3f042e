#include "bake/motion/retime.h"

#include <algorithm>

#include "formats/scene/edit.h"

namespace rigbake {
namespace {

void scale_slopes(Track& track, double factor) {
    if (track.interpolation != Interpolation::kCubic) return;
    const size_t width = component_count(track.property);
    for (size_t i = 0; i < track.values.size(); ++i) {
        if (i / width % 3 != 1) track.values[i] *= factor;
    }
}

void reverse_track(Track& track, double duration) {
    // Turning the list of values round also swaps each key's incoming and outgoing slopes.
    const auto width = static_cast<ptrdiff_t>(component_count(track.property));
    std::ranges::reverse(track.values);
    for (auto value = track.values.begin(); value != track.values.end(); value += width)
        std::reverse(value, value + width);
    scale_slopes(track, -1);
    std::ranges::reverse(track.times);
    for (double& seconds : track.times) seconds = std::max(0.0, duration - seconds);
    if (track.interpolation != Interpolation::kStep) return;
    // A step's value holds after its key, so backwards it begins at the key that ended it.
    track.times.insert(track.times.begin(), 0);
    track.times.pop_back();
    while (track.times.size() > 1 && track.times[1] == 0) {
        track.times.erase(track.times.begin());
        track.values.erase(track.values.begin(), track.values.begin() + width);
    }
}

}  // namespace

void reverse_clip(Clip& clip) {
    clip.tracks = cut_clip(clip, 0, clip.duration).tracks;
    for (Track& track : clip.tracks) reverse_track(track, clip.duration);
    if (!clip.retargeted) return;
    clip.retargeted->source_start += clip.duration * clip.retargeted->source_speed;
    clip.retargeted->source_speed *= -1;
}

void change_speed(Clip& clip, double speed) {
    clip.duration /= speed;
    clip.frame_rate *= speed;
    if (clip.retargeted) clip.retargeted->source_speed *= speed;
    for (Track& track : clip.tracks) {
        for (double& seconds : track.times) seconds /= speed;
        scale_slopes(track, speed);
    }
}

}  // namespace rigbake
