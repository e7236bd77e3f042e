#include "bake/clip/error_curve.h"

#include <algorithm>

#include "bake/rig/sampling.h"

namespace rigbake {

std::vector<ErrorSample> error_over_time(const ErrorMeter& meter, const Clip& source, const rbk_asset& asset,
                                         const rbk_clip& baked, size_t points) {
    const Scene& rig = meter.rig();
    if (rbk_count(&asset, RBK_JOINT) != meter.excerpt().whole().nodes.size() ||
        rbk_count(&asset, RBK_MORPH) != rig.morphs.size() || points == 0)
        return {};
    SourcePlayer player(rig, source);
    RuntimeProbe probe(meter.excerpt(), asset);
    Deviation deviation;
    std::vector<ErrorSample> curve;
    size_t last_stretch = points;
    const auto measure = [&](double seconds) {
        const size_t stretch =
            seconds > 0
                ? std::min(points - 1, static_cast<size_t>(seconds / source.duration * static_cast<double>(points)))
                : 0;
        if (stretch != last_stretch) curve.push_back({seconds});
        last_stretch = stretch;
        WorstError worst{curve.back().metres};
        probe.compare(player.at(seconds), baked, seconds, deviation);
        meter.measure(deviation, worst);
        if (worst.metres > curve.back().metres)
            curve.back() = {seconds, worst.metres, meter.excerpt().whole_joint(worst.joint)};
    };
    const std::vector<double> keys = key_times(source);
    for (size_t key = 0; key + 1 < keys.size(); ++key) {
        const double gap = keys[key + 1] - keys[key];
        const size_t parts =
            std::max<size_t>(2, static_cast<size_t>(gap / source.duration * static_cast<double>(points)));
        for (size_t part = 0; part < parts; ++part)
            measure(keys[key] + gap * static_cast<double>(part) / static_cast<double>(parts));
    }
    measure(keys.back());
    return curve;
}

}  // namespace rigbake
