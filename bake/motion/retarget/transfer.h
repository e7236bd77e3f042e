// Retargets one clip, once it is known how the rigs are linked.
#pragma once

#include "bake/motion/retarget/footing.h"
#include "bake/motion/retarget/poser.h"

namespace rigbake::retarget {

/// The times at which the retargeted clip gets keys, evenly spaced. Nothing if there would be more than `most`.
std::optional<std::vector<double>> frame_times(const Clip& clip, size_t most);

/// The target, calibrated once for all the clips of a source.
struct HumanoidTarget {
    HumanoidTarget(const Body& target, const Body& source);

    const Body& body;
    std::array<bool, 2> hands_by_knuckles;
    std::vector<Axes> axes;
    std::array<Underside, 2> soles;
};

/// The clip's joints on the target. Its morphs are not taken.
Clip transfer_humanoid(const HumanoidTarget& target, const Body& source, Linkage linkage, const Clip& clip,
                       std::span<const double> times);
Clip transfer_creature(const Scene& target, const Scene& source, const Linkage& linkage, const Clip& clip,
                       std::span<const double> times);

}  // namespace rigbake::retarget
