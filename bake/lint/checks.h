// The checks that `lint_rig` runs. Each takes a canonical scene, and only ever warns.
#pragma once

#include "bake/motion/footing.h"
#include "bake/rig/rest.h"
#include "formats/base/diagnostics.h"

namespace rigbake {

/// "joint 'Arm'".
inline std::string joint_place(const Scene& rig, uint32_t joint) { return "joint '" + rig.nodes[joint].name + "'"; }

void check_pops(const Scene& rig, const RestScene& survey, const Clip& clip, Diagnostics& diagnostics);
void check_footing(const Scene& rig, const Soles& soles, const Clip& clip, Diagnostics& diagnostics);
void check_rest_scales(const Scene& rig, const RestScene& survey, Diagnostics& diagnostics);
void check_clip_scales(const Scene& rig, const RestScene& survey, const Clip& clip, Diagnostics& diagnostics);
void check_stray_weights(const Scene& rig, const RestScene& survey, Diagnostics& diagnostics);
void check_bind_poses(const Scene& rig, const RestScene& survey, Diagnostics& diagnostics);

}  // namespace rigbake
