#pragma once

#include "formats/base/diagnostics.h"
#include "formats/scene/evaluate.h"

namespace rigbake {

inline Location clip_location(const Clip& clip) { return {clip.file, "clip '" + clip.name + "'"}; }

/// Evaluates single joints of a clip. It refers to the clip's tracks, so they must not change while it lives.
class JointCurves {
public:
    JointCurves(const Scene& rig, const Clip& clip);

    /// Null if the clip has no such track.
    const Track* track(uint32_t joint, Property property) const {
        return tracks_[joint][static_cast<size_t>(property)];
    }
    Transform local(uint32_t joint, double seconds, Side side = Side::kAfter) const;
    /// The identity for kNone.
    Affine model(uint32_t joint, double seconds, Side side = Side::kAfter) const;
    /// The times of the keys that move the joint, its parents' included, with 0 and the duration: ascending, distinct.
    std::vector<double> key_times(uint32_t joint) const;

private:
    const Scene& rig_;
    double duration_;
    std::vector<std::array<const Track*, 3>> tracks_;
};

}  // namespace rigbake
