#pragma once

#include <span>

#include "formats/scene/scene.h"
#include "rbk/clip.h"

namespace rigbake {

/// Samples a baked clip with its root motion put back on the joints that the baker took it from: the one that it
/// follows, and any other that moves with none such above it. Both arguments must outlive it.
class TravellingClip {
public:
    /// `times` must include every frame. With `in_place`, no joint gets the motion.
    TravellingClip(const rbk_clip& clip, const Scene& skeleton, std::span<const double> times, bool in_place);

    bool carries_motion(uint32_t joint) const { return carried_[joint]; }
    Transform local_at(uint32_t joint, double seconds) const;

private:
    Transform stored_at(uint32_t joint, double seconds) const;
    Affine model_from_parent(uint32_t joint, double seconds) const;

    const rbk_clip& clip_;
    const Scene& skeleton_;
    std::vector<bool> carried_;
};

}  // namespace rigbake
