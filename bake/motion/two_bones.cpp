#include "bake/motion/two_bones.h"

#include <algorithm>

#include "formats/base/trig.h"

namespace rigbake {

LimbTurns reach_for(const TwoBones& limb, Vec3 target, double soft_share) {
    const Vec3 upper = limb.knee - limb.hip, lower = limb.ankle - limb.knee;
    // Bent by an angle, the limb's squared length is `fixed + swept * cos(angle)`.
    const double along = dot(upper, limb.hinge) * dot(lower, limb.hinge);
    const double cosine = dot(upper, lower) - along, sine = dot(cross(upper, lower), limb.hinge);
    const double fixed = dot(upper, upper) + dot(lower, lower) + 2 * along;
    const double swept = 2 * std::sqrt(cosine * cosine + sine * sine);
    const double longest = std::sqrt(fixed + swept);
    const double easy = std::max(longest * (1 - soft_share), length(upper + lower)), slack = longest - easy;
    double reach = distance(target, limb.hip);
    if (reach > easy) reach = slack > 0 ? longest - slack * trig::exp((easy - reach) / slack) : easy;

    Quat bend;
    if (swept > 0) {
        const double now = trig::atan2(sine, cosine), wanted = trig::acos((reach * reach - fixed) / swept);
        // A knee that is locked a little backwards passes through straight by degrees, and not in one jump.
        bend = axis_angle(limb.hinge,
                          (now < 0 ? std::min(wanted, std::max(-wanted, 3 * wanted + 4 * now)) : wanted) - now);
    }
    const Vec3 bent = normalised(upper + rotate(bend, lower));
    const Quat swing = rotation_between(bent, normalised(target - limb.hip, bent));
    return {swing, swing * bend};
}

}  // namespace rigbake
