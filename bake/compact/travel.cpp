#include "bake/compact/travel.h"

#include "bake/motion/fit_track.h"
#include "bake/motion/root_motion.h"
#include "bake/rig/rest.h"

namespace rigbake {
namespace {

constexpr double kShiftSlackMetres = 1e-6;

void shift_carried_joints(const Scene& rig, Clip& clip, const RootTrack& root, Vec3 shift) {
    const Clip before = clip;
    const JointCurves curves(rig, before);
    for (const uint32_t joint : root.carried) {
        const uint32_t parent = rig.nodes[joint].parent;
        const ExactCurve shifted = [&](double seconds, Side side) {
            const Transform local = curves.local(joint, seconds, side);
            const Vec3 t = moved_joint(local, curves.model(parent, seconds, side), {.origin = shift}, 0)
                               .value_or(local)
                               .translation;
            return std::array{t.x, t.y, t.z, 0.0};
        };
        const double slack = kShiftSlackMetres / mean_stretch(curves.model(parent, 0));
        put_track(clip, fit_track(joint, Property::kTranslation, curves.key_times(joint), shifted, slack));
    }
}

}  // namespace

void restore_travel(Scene& rig, std::vector<Clip> whole, std::span<const MotionSettings> settings,
                    std::span<const BakedMotion> motions) {
    for (size_t i = 0; i < motions.size(); ++i) {
        if (motions[i].root_keys.empty()) continue;
        Clip& clip = rig.clips[i] = std::move(whole[i]);
        Diagnostics told_already;
        const auto root =
            settings[i].root_centre ? find_root_track(rig, clip, settings[i], told_already) : std::nullopt;
        if (root) shift_carried_joints(rig, clip, *root, motions[i].pivot - root->pivot);
    }
}

}  // namespace rigbake
