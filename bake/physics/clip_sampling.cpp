#include "bake/physics/clip_sampling.h"

#include <algorithm>

#include "formats/scene/evaluate.h"

namespace rigbake::physics {

double sampling_rate(const Clip& clip, double at_least) {
    constexpr double kFastest = 240;
    double rate = clip.frame_rate;
    if (rate <= 0) {
        const std::vector<double> times = key_times(clip);
        std::vector<double> gaps;
        for (size_t i = 1; i < times.size(); ++i) gaps.push_back(times[i] - times[i - 1]);
        std::sort(gaps.begin(), gaps.end());
        rate = gaps.empty() ? at_least : 1 / gaps[gaps.size() / 2];
    }
    // Key times are single-precision, so a rate of 30 may come out just below it.
    return std::min(rate * std::ceil(at_least / rate * 0.999), kFastest);
}

void for_each_frame(const Scene& rig, const Clip& clip, size_t most,
                    const std::function<void(double seconds, std::span<const Affine> model)>& visit) {
    const auto spans =
        static_cast<size_t>(std::clamp(std::round(clip.duration * sampling_rate(clip, 24)), 1.0, 1.0 * most));
    Pose pose = rest_pose(rig);
    for (size_t frame = 0; frame <= spans; ++frame) {
        const double seconds = clip.duration * frame / spans;
        apply_clip(clip, seconds, pose);
        visit(seconds, model_pose(rig, pose.joints));
    }
}

}  // namespace rigbake::physics
