#include "bake/lint/stages.h"

#include "bake/lint/checks.h"
#include "bake/lint/skeleton_outline.h"
#include "bake/rig/anatomy.h"

namespace rigbake {

void lint_rig(const Scene& rig, bool with_clips, const LintSettings& settings, const Context& context,
              Diagnostics& diagnostics) {
    if (rig.nodes.empty()) return;
    if (settings.reference) compare_skeletons(outline_of(rig), *settings.reference, diagnostics);
    const RestScene survey(rig);
    check_rest_scales(rig, survey, diagnostics);
    check_bind_poses(rig, survey, diagnostics);
    check_stray_weights(rig, survey, diagnostics);
    const Soles soles = find_soles(rig, feet(rig));
    context.for_each(with_clips ? rig.clips.size() : 0, diagnostics, [&](size_t clip, Diagnostics& found) {
        check_pops(rig, survey, rig.clips[clip], found);
        if (!soles.feet.empty()) check_footing(rig, soles, rig.clips[clip], found);
        check_clip_scales(rig, survey, rig.clips[clip], found);
    });
}

}  // namespace rigbake
