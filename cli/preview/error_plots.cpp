#include "cli/preview/error_plots.h"

#include <map>

#include "bake/clip/error_curve.h"
#include "bake/rig/names.h"
#include "bake/settings.h"

namespace rigbake {
namespace {

// About one for every three pixels of the plot.
constexpr size_t kPlotPoints = 240;

}  // namespace

Value error_plots(const rbk_asset& asset, const Scene& rig, const Settings& settings, const Context& context) {
    std::map<ErrorAt, ErrorMeter> meters;
    std::vector<const ErrorMeter*> meter_of_clip;
    for (const ClipSettings& own : clip_settings(settings, rig.clips)) {
        const ErrorAt error_at = own.codec.error_at;
        meter_of_clip.push_back(&meters.try_emplace(error_at, rig, error_at).first->second);
    }
    std::vector<Value> plots(rbk_count(&asset, RBK_CLIP), Value::array());
    context.parallel_for(rig.clips.size(), [&](size_t i) {
        const uint32_t index = rbk_find(&asset, RBK_CLIP, rig.clips[i].name.c_str());
        rbk_clip baked;
        if (rbk_clip_get(&asset, index, &baked) != RBK_OK) return;
        for (const ErrorSample& each : error_over_time(*meter_of_clip[i], rig.clips[i], asset, baked, kPlotPoints)) {
            plots[index].push(Value::array({each.seconds, each.metres, each.joint}));
        }
    });
    return Value::array_of(plots);
}

}  // namespace rigbake
