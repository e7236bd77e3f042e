#include "bake/motion/retarget/footing.h"

#include <algorithm>

namespace rigbake::retarget {
namespace {

// In legs, and legs a second. Captured feet wobble this much while they stand.
constexpr double kPlantedHeight = 0.05, kPlantedSpeed = 0.25;
// A joint stands at the height that it is under for this share of the clip.
constexpr double kStandingShare = 0.1;

// The ankle or the toes of one foot through the clip, in legs.
struct FootPoint {
    size_t side, part;
    uint32_t joint;
    std::vector<double> heights;
    std::vector<Vec3> velocities;  // since the pose before
    double level = 0;

    double lift(size_t pose) const { return heights[pose] - level; }
    Vec3 velocity_at(size_t pose) const {
        return (velocities[pose] + velocities[std::min(pose + 1, velocities.size() - 1)]) / 2;
    }
};

std::vector<FootPoint> foot_points(const Body& body, const Poses& poses, double rate) {
    std::vector<FootPoint> points;
    const auto& [left, right] = body.roles.sides;
    const size_t parts = left.toes != kNone && right.toes != kNone ? 2 : 1;
    for (size_t part = 0; part < parts; ++part) {
        std::vector<double> both;
        for (size_t side = 0; side < 2; ++side) {
            const BodySide& own = body.roles.sides[side];
            FootPoint& point = points.emplace_back(FootPoint{side, part, part == 0 ? own.leg.end : own.toes});
            const auto at = [&](size_t pose) {
                return poses[std::min(pose, poses.size() - 1)][point.joint].origin / body.leg_metres;
            };
            for (size_t pose = 0; pose < poses.size(); ++pose) {
                const size_t end = std::max<size_t>(pose, 1);
                point.heights.push_back(at(pose).y);
                point.velocities.push_back((at(end) - at(end - 1)) * rate);
            }
            both.insert(both.end(), point.heights.begin(), point.heights.end());
        }
        points[2 * part].level = points[2 * part + 1].level = percentile(std::move(both), kStandingShare);
    }
    return points;
}

Vec3 level_part(Vec3 velocity) { return {velocity.x, 0, velocity.z}; }

// The ground slides by under a clip that stays in place. Feet that only wander are on no treadmill.
Vec3 belt_velocity(std::span<const FootPoint> points) {
    std::vector<double> along_x, along_z, scatter;
    for (const FootPoint& point : points) {
        for (size_t pose = 0; pose < point.heights.size(); ++pose) {
            if (point.lift(pose) > kPlantedHeight / 3) continue;
            along_x.push_back(point.velocity_at(pose).x);
            along_z.push_back(point.velocity_at(pose).z);
        }
    }
    if (along_x.empty()) return {};
    const Vec3 belt{percentile(along_x, 0.5), 0, percentile(along_z, 0.5)};
    for (size_t i = 0; i < along_x.size(); ++i) scatter.push_back(distance({along_x[i], 0, along_z[i]}, belt));
    return length(belt) > std::max(kPlantedSpeed, percentile(scatter, 0.5)) ? belt : Vec3{};
}

// A mesh's floor is at zero, unless the character was modelled round its hips.
double mesh_floor(const Body& body) {
    const double lowest = std::min(body.soles[0].lowest(body.rig.model), body.soles[1].lowest(body.rig.model));
    return lowest < -0.5 * body.leg_metres ? lowest : 0;
}

// Without a mesh the floor is where the feet stand. A clip that never lands keeps the floor of the rest pose.
void stand_on_joints(const Body& body, std::span<const FootPoint> points, bool lands, Footing& footing) {
    const auto rest_height = [&](const FootPoint& point) { return body.rig.model[point.joint].origin.y; };
    const FootPoint& lowest = points.back();
    const bool airborne = !lands && body.stands &&
                          std::abs(rest_height(lowest) - body.height_of(lowest.joint)) < 1e-6 &&
                          lowest.level - rest_height(lowest) / body.leg_metres > 3 * kPlantedHeight;
    const auto level = [&](const FootPoint& point) {
        return airborne ? rest_height(point) : point.level * body.leg_metres;
    };
    if (lowest.part == 1) footing.toes_level = level(lowest);
    footing.floor = level(lowest) - (body.stands ? body.height_of(lowest.joint) : 0);
    for (const FootPoint& point : points)
        footing.soles[point.side].add_joint(point.joint, level(point) - footing.floor);
}

}  // namespace

Footing find_footing(const Body& body, const Poses& poses, double poses_per_second) {
    Footing footing{std::vector<std::array<FootState, 2>>(poses.size()), body.soles};
    const std::vector<FootPoint> points = foot_points(body, poses, poses_per_second);
    const Vec3 belt = belt_velocity(points);
    const double slow = kPlantedSpeed + 0.1 * length(belt);
    bool lands = false;
    for (size_t pose = 0; pose < poses.size(); ++pose) {
        for (const FootPoint& point : points) {
            FootState& foot = footing.feet[pose][point.side];
            const Vec3 velocity = point.velocities[pose] - belt;
            const double lift = std::max(point.lift(pose), point.lift(pose > 0 ? pose - 1 : 0));
            // A foot that is quite still above the floor is on a step or a rung.
            foot.planted[point.part] = std::max(fade(lift, kPlantedHeight, 2 * kPlantedHeight) *
                                                    fade(length(level_part(velocity)), 1.5 * slow, 4 * slow),
                                                0.5 * fade(length(velocity), 0.4 * slow, slow));
            const bool down =
                point.lift(pose) < kPlantedHeight && length(level_part(point.velocity_at(pose) - belt)) < slow;
            foot.pivot[point.part] = foot.planted[point.part] * foot.planted[point.part] *
                                     (0.03 + fade(lift, kPlantedHeight, 1.5 * kPlantedHeight) *
                                                 fade(length(level_part(velocity)), slow, 1.5 * slow));
            foot.flat = down && (point.part == 0 || foot.flat);
            foot.grounded = std::max({foot.grounded, down ? 1.0 : 0.0, foot.planted[point.part]});
        }
        lands |= footing.feet[pose][0].flat || footing.feet[pose][1].flat;
    }
    if (body.soles[0].empty()) {
        stand_on_joints(body, points, lands, footing);
    } else {
        footing.floor = mesh_floor(body);
    }
    for (size_t pose = 0; pose < poses.size(); ++pose) {
        for (size_t side = 0; side < 2; ++side) {
            FootState& foot = footing.feet[pose][side];
            foot.clearance = (footing.soles[side].lowest(poses[pose]) - footing.floor) / body.leg_metres;
            foot.grounded = std::max(foot.grounded, 0.5 * fade(foot.clearance, kPlantedHeight / 5, 2 * kPlantedHeight));
        }
    }
    return footing;
}

double toes_on_floor(const Body& body, const Footing& footing, std::span<const Affine> pose, size_t side) {
    if (footing.toes_level == -HUGE_VAL) return 0;
    const double lift = (pose[body.roles.sides[side].toes].origin.y - footing.toes_level) / body.leg_metres;
    return fade(lift, kPlantedHeight / 2, 3 * kPlantedHeight);
}

std::array<Underside, 2> soles_at_rest(const Body& body, const Footing& own) {
    if (!body.soles[0].empty() || !body.stands) return own.soles;
    std::array<Underside, 2> soles;
    for (size_t side = 0; side < 2; ++side) {
        for (const uint32_t joint : {body.roles.sides[side].leg.end, body.roles.sides[side].toes}) {
            if (joint != kNone) soles[side].add_joint(joint, body.height_of(joint));
        }
    }
    return soles;
}

}  // namespace rigbake::retarget
