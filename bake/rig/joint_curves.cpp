#include "bake/rig/joint_curves.h"

namespace rigbake {

JointCurves::JointCurves(const Scene& rig, const Clip& clip)
    : rig_(rig), duration_(clip.duration), tracks_(rig.nodes.size()) {
    for (const Track& each : clip.tracks) {
        if (each.property != Property::kWeight) tracks_[each.target][static_cast<size_t>(each.property)] = &each;
    }
}

Transform JointCurves::local(uint32_t joint, double seconds, Side side) const {
    Transform result = rig_.nodes[joint].rest;
    for (const Track* each : tracks_[joint]) {
        if (!each) continue;
        const auto [x, y, z, w] = evaluate_track(*each, seconds, side);
        if (each->property == Property::kRotation) {
            result.rotation = {x, y, z, w};
        } else {
            (each->property == Property::kScale ? result.scale : result.translation) = {x, y, z};
        }
    }
    return result;
}

Affine JointCurves::model(uint32_t joint, double seconds, Side side) const {
    Affine result;
    for (; joint != kNone; joint = rig_.nodes[joint].parent) result = to_affine(local(joint, seconds, side)) * result;
    return result;
}

std::vector<double> JointCurves::key_times(uint32_t joint) const {
    Clip chain{.duration = duration_};
    for (; joint != kNone; joint = rig_.nodes[joint].parent) {
        for (const Track* each : tracks_[joint]) {
            if (each) chain.tracks.push_back({.times = each->times});
        }
    }
    return rigbake::key_times(chain);
}

}  // namespace rigbake
