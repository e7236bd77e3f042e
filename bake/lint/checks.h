// The checks that `lint_rig` runs. Each takes a canonical scene, and only ever warns.
#pragma once

#include "bake/lint/survey.h"
#include "formats/base/diagnostics.h"

namespace rigbake {

void check_pops(const Scene& rig, const RigSurvey& survey, const Clip& clip, Diagnostics& diagnostics);
void check_rest_scales(const Scene& rig, const RigSurvey& survey, Diagnostics& diagnostics);
void check_clip_scales(const Scene& rig, const RigSurvey& survey, const Clip& clip, Diagnostics& diagnostics);
void check_stray_weights(const Scene& rig, const RigSurvey& survey, Diagnostics& diagnostics);
void check_bind_poses(const Scene& rig, const RigSurvey& survey, Diagnostics& diagnostics);

}  // namespace rigbake
