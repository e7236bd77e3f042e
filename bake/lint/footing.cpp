// Feet that skate, sink or float.
#include "bake/motion/footing.h"

#include <fmt/format.h>

#include <algorithm>

#include "bake/lint/checks.h"
#include "bake/rig/sampling.h"
#include "formats/base/codes/lint.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

// A planted foot skates if it goes this share of the body's speed, and this many legs a second.
constexpr double kSkatingShare = 0.35, kSkatingLegs = 0.3;
// Soles are off the ground by this share of a leg.
constexpr double kOffGroundLegs = 0.15;
// A clip that does not step is judged only if a sole stays down for this share of it, and hardly slides.
constexpr double kStandingShare = 0.9, kStandingLegs = 0.1;
// The cosine of the most that a standing foot is tilted.
constexpr double kLevelSole = 0.85;

bool stands(const Scene& rig, const Soles& soles, const Clip& clip, const Footing& footing) {
    const JointCurves curves(rig, clip);
    const auto is_level = [&](const Sole& sole) {
        return normalised(transform_vector(curves.model(sole.foot, clip.duration / 2), sole.up)).y > kLevelSole;
    };
    return footing.on_floor_share > kStandingShare && footing.slide_speed < kStandingLegs * soles.leg_metres &&
           std::ranges::all_of(soles.feet, is_level);
}

}  // namespace

void check_footing(const Scene& rig, const Soles& soles, const Clip& clip, Diagnostics& diagnostics) {
    const Footing footing = find_footing(rig, clip, soles);
    const double leg = soles.leg_metres;
    if (footing.steps && !footing.lunges && footing.travel_speed > 0 &&
        footing.slide_speed > std::max(kSkatingShare * footing.travel_speed, kSkatingLegs * leg)) {
        diagnostics.warn(codes::kFeetSlide, clip_location(clip),
                         fmt::format("it skates: the planted foot slides at {:.2f} m/s while the body travels at "
                                     "{:.2f} m/s; match the travel to the steps, or use --lock-feet",
                                     footing.slide_speed, footing.travel_speed));
    }
    // A rig with its origin at its hips has a ground of its own. A pose that holds still in the air may be a flight.
    const double own = footing.floor - soles.rest_floor;
    const double height = std::abs(own) < std::abs(footing.floor) && !rig.meshes.empty() ? own : footing.floor;
    if (std::min(std::abs(own), std::abs(footing.floor)) <= kOffGroundLegs * leg) return;
    if (!footing.steps && !(height < 0 && stands(rig, soles, clip, footing))) return;
    diagnostics.warn(
        codes::kOffGround, clip_location(clip),
        fmt::format("it {}: its planted soles are {} {} the ground; move the clip, or use --on-ground",
                    height < 0 ? "sinks" : "floats", format_length(std::abs(height)), height < 0 ? "below" : "above"));
}

}  // namespace rigbake
