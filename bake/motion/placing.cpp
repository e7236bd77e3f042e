#include "bake/motion/placing.h"

#include <algorithm>

#include "bake/motion/mirror.h"
#include "bake/motion/root_motion.h"
#include "bake/rig/anatomy.h"
#include "bake/rig/bind_pose.h"
#include "formats/base/trig.h"

namespace rigbake {
namespace {

constexpr size_t kHeadingSamples = 240;
// A body that stays within this of its mean heading does not turn.
constexpr double kSteadyHeading = radians(45);
// Travel of a quarter of the rig's size is lined up with the nearest quarter turn, if that is within this.
constexpr double kLinedUp = radians(20), kLinedUpTravelShare = 0.25;

// From `from` to `to`, about Y.
double yaw_between(Vec3 from, Vec3 to) { return trig::atan2(cross(from, to).y, from.x * to.x + from.z * to.z); }

}  // namespace

uint32_t body_joint(const Scene& rig, const Clip& clip) {
    const uint32_t moving = find_root_joint(rig, JointCurves(rig, clip));
    if (moving != kNone) return moving;
    std::vector<size_t> sizes(rig.nodes.size(), 1);
    for (auto joint = static_cast<uint32_t>(rig.nodes.size()); joint-- > 0;) {
        if (4 * sizes[joint] > 3 * rig.nodes.size()) return joint;
        if (rig.nodes[joint].parent != kNone) sizes[rig.nodes[joint].parent] += sizes[joint];
    }
    return static_cast<uint32_t>(std::ranges::max_element(sizes) - sizes.begin());
}

double turn_to_face_forward(const Scene& rig, const Clip& clip) {
    const std::vector<Affine> rest = model_pose(rig, bind_pose(rig));
    const std::vector<uint32_t> twins = mirror_twins(rig);
    const Vec3 side = side_axis(rest, twins);
    // The pelvis is the fork above the feet; what carries the body may be a joint above it that never turns.
    const uint32_t body = body_joint(rig, clip);
    uint32_t pelvis = body;
    if (const std::vector<uint32_t> joints = feet(rig); !joints.empty()) {
        uint32_t fork = joints[0];
        while (fork != kNone && twins[fork] != fork) fork = rig.nodes[fork].parent;
        if (fork != kNone && fork > body && fork != joints[0]) pelvis = fork;
    }
    const JointCurves curves(rig, clip);
    const Vec3 own_side = transform_vector(inverse(rest[pelvis]).value_or(Affine{}), side);
    std::vector<Vec3> sides;
    Vec3 mean;
    for (const double seconds : even_times(clip.duration, kHeadingSamples))
        mean += sides.emplace_back(transform_vector(curves.model(pelvis, seconds), own_side));
    if (std::ranges::any_of(sides, [&](Vec3 each) { return std::abs(yaw_between(each, mean)) > kSteadyHeading; }))
        return yaw_between(sides[0], side);

    const double yaw = yaw_between(mean, side);
    const Vec3 travel = scaled(curves.model(body, clip.duration).origin - curves.model(body, 0).origin, {1, 0, 1});
    if (length(travel) <= kLinedUpTravelShare * body_size(rig, body)) return yaw;
    const double askew = std::remainder(yaw_between(travel, side) - yaw, kPi / 2);
    return std::abs(askew) < kLinedUp ? yaw + askew : yaw;
}

void move_body(const Scene& rig, Clip& clip, std::span<const uint32_t> feet, double yaw, double rise,
               Diagnostics& diagnostics) {
    const JointCurves curves(rig, clip);
    RootTrack move{body_joint(rig, clip)};
    move.carried = carried_joints(rig, curves, move.joint);
    for (const uint32_t foot : feet) {
        uint32_t above = foot;
        while (above != kNone && std::ranges::count(move.carried, above) == 0) above = rig.nodes[above].parent;
        if (above != kNone) continue;
        std::erase_if(move.carried, [&](uint32_t joint) { return rig.nodes[joint].parent == foot; });
        move.carried.push_back(foot);
    }
    move.pivot = curves.model(move.joint, 0).origin;
    move.keys = {{0, {}, narrow(-yaw)}};
    take_out(rig, clip, move, {0, rise, 0}, diagnostics);
}

}  // namespace rigbake
