#include "bake/clip/resample.h"

#include <iterator>

#include "bake/clip/timeline.h"

namespace rigbake {
namespace {

ErrorSample resampling_cost(const ErrorMeter& meter, const Clip& original, const Clip& resampled) {
    const std::vector<double> old_keys = key_times(original), new_keys = key_times(resampled);
    std::vector<double> times;
    std::set_union(old_keys.begin(), old_keys.end(), new_keys.begin(), new_keys.end(), std::back_inserter(times));
    SourcePlayer before(meter.rig(), original), after(meter.rig(), resampled);
    Deviation deviation;
    ErrorSample cost;
    const auto measure = [&](double seconds, Side side) {
        WorstError worst{cost.metres, cost.joint};
        compare_poses(meter.rig(), before.at(seconds, side), after.at(seconds), deviation);
        meter.measure(deviation, worst);
        if (worst.metres > cost.metres) cost = {seconds, worst.metres, worst.joint};
    };
    for (size_t i = 1; i < times.size(); ++i) {
        measure((times[i - 1] + times[i]) / 2, Side::kAfter);
        measure(times[i], Side::kBefore);
        measure(times[i], Side::kAfter);
    }
    return cost;
}

}  // namespace

std::optional<ResampledClip> resample_clip(const ErrorMeter& meter, const Clip& clip, double rate) {
    const double intervals = std::max(1.0, std::round(clip.duration * rate));
    double numbers = 0;
    for (const Track& track : clip.tracks)
        numbers += track.times.size() > 1 ? static_cast<double>(component_count(track.property)) * intervals : 0;
    if (intervals >= kMaxClipFrames || numbers > kMaxClipNumbers) return std::nullopt;

    const std::vector<double> times = even_times(clip.duration, static_cast<size_t>(intervals));
    ResampledClip result{{clip.name, clip.file, clip.duration, rate, clip.loops, clip.closed}};
    for (const Track& track : clip.tracks) {
        Track& even = result.clip.tracks.emplace_back(Track{track.target, track.property});
        even.times = track.times.size() > 1 && clip.duration > 0 ? times : std::vector<double>{0};
        TrackPlayer player(track);
        for (const double time : even.times) {
            const std::array<double, 4> value = player.at(time);
            even.values.insert(even.values.end(), value.begin(),
                               value.begin() + static_cast<ptrdiff_t>(component_count(track.property)));
        }
    }
    result.cost = resampling_cost(meter, clip, result.clip);
    return result;
}

}  // namespace rigbake
