#include "cli/preview/error_plots.h"

#include "bake/clip/error_curve.h"
#include "bake/rig/names.h"
#include "bake/settings.h"

namespace rigbake {
namespace {

// About one for every three pixels of the plot.
constexpr size_t kPlotPoints = 240;

}  // namespace

Value error_plots(const rbk_asset& asset, const Scene& rig, const Settings& settings, const Context& context) {
    std::vector<CodecSettings> codecs;
    for (const ClipSettings& own : clip_settings(settings, rig.clips)) codecs.push_back(own.codec);
    Diagnostics none;
    std::vector<Value> plots(rbk_count(&asset, RBK_CLIP), Value::array());
    for_each_metered_clip(rig, codecs, context, none,
                          [&](size_t, const ErrorMeter& meter, const Clip& clip, Diagnostics&) {
                              const uint32_t index = rbk_find(&asset, RBK_CLIP, clip.name.c_str());
                              rbk_clip baked;
                              if (rbk_clip_get(&asset, index, &baked) != RBK_OK) return;
                              for (const ErrorSample& each : error_over_time(meter, clip, asset, baked, kPlotPoints)) {
                                  plots[index].push(Value::array({each.seconds, each.metres, each.joint}));
                              }
                          });
    return Value::array_of(plots);
}

}  // namespace rigbake
