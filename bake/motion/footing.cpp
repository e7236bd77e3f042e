#include "bake/motion/footing.h"

#include <algorithm>

#include "bake/motion/contacts.h"
#include "bake/motion/root_track.h"
#include "bake/rig/anatomy.h"
#include "bake/rig/bind_pose.h"

namespace rigbake {
namespace {

// Lengths are in legs, and speeds in legs a second.
constexpr double kLeastFootingRate = 30, kMostFootingFrames = 1 << 21;
// Joints below a foot are its toes if they are this near it. A foot without a skin stands on zero if it is this near
// that.
constexpr double kLongestFoot = 0.6, kHighestAnkle = 0.2;
// The floor is the height that the lowest sole is below for this share of a clip; a sole is down within the second.
constexpr double kFloorShare = 0.15, kDownHeight = 0.05;
// The points of a sole that are within this of its lowest share the load.
constexpr double kFlatHeight = 0.02;
// A body that never gets this far from where it began stays in place.
constexpr double kLeastTravel = 0.5;
// In legs. Animators let a foot slide into a blow.
constexpr double kLongestLunge = 2;
// In a walk each foot swings this far against the other, and bears this share of the load; and the body goes this fast.
constexpr double kLeastStride = 0.4, kLeastLoadShare = 0.3, kLeastWalkingSpeed = 0.25;
// A planted foot slides at up to this many times the clip's usual speed, and this much more.
constexpr double kPlantedSlideFactor = 1.5, kPlantedSlideSpeed = 0.35;

Vec3 level(Vec3 v) { return {v.x, 0, v.z}; }

// For each joint, the lowest vertex that follows it most; HUGE_VAL if there is none.
std::vector<double> lowest_vertices(const Scene& rig, std::span<const Affine> model) {
    std::vector<double> lowest(rig.nodes.size(), HUGE_VAL);
    const std::vector<double> weights = rest_pose(rig).weights;
    for (const Mesh& mesh : rig.meshes) {
        const std::vector<Vec3> points = deform_mesh(rig, mesh, model, weights);
        for (size_t vertex = 0; vertex < points.size(); ++vertex) {
            uint32_t joint = mesh.node;
            if (mesh.skin != kNone) {
                const auto own =
                    std::span(mesh.influences).subspan(vertex * mesh.influences_per_vertex, mesh.influences_per_vertex);
                const Influence most = std::ranges::max(own, {}, &Influence::weight);
                if (most.weight > 0) joint = rig.skins[mesh.skin].joints[most.joint];
            }
            lowest[joint] = std::min(lowest[joint], points[vertex].y);
        }
    }
    return lowest;
}

FootFrame foot_between(std::span<const Vec3> from, std::span<const Vec3> to, double seconds, double leg) {
    FootFrame frame{HUGE_VAL};
    for (size_t i = 0; i < from.size(); ++i) frame.height = std::min(frame.height, (from[i].y + to[i].y) / 2);
    double load = 0;
    for (size_t i = 0; i < from.size(); ++i) {
        const double share = std::max(0.0, 1 - ((from[i].y + to[i].y) / 2 - frame.height) / (kFlatHeight * leg));
        frame.slide += level(to[i] - from[i]) * share;
        load += share;
    }
    frame.slide = seconds > 0 && load > 0 ? frame.slide / (load * seconds) : Vec3{};
    return frame;
}

// The usual speed over a third of a second, which leaves out most of the sway.
double travel_speed(std::span<const Vec3> body, double frame_seconds, double leg) {
    const auto is_away = [&](Vec3 place) { return length(level(place - body[0])) > kLeastTravel * leg; };
    if (std::ranges::none_of(body, is_away)) return 0;
    const size_t window = std::clamp<size_t>(static_cast<size_t>(1 / (3 * frame_seconds)), 1, body.size() - 1);
    std::vector<double> speeds;
    for (size_t i = window; i < body.size(); ++i)
        speeds.push_back(length(level(body[i] - body[i - window])) / (static_cast<double>(window) * frame_seconds));
    return quantile(speeds, 0.5);
}

// Fills in what follows from the foot that is lowest in each frame, and returns each foot's share of the load.
std::vector<double> follow_support(Footing& footing, double leg) {
    const size_t frames = footing.feet[0].size();
    std::vector<size_t> lowest(frames);
    std::vector<double> heights(frames), along_x, along_z, speeds, load(footing.feet.size());
    for (size_t frame = 0; frame < frames; ++frame) {
        const auto foot =
            std::ranges::min_element(footing.feet, {}, [&](const auto& each) { return each[frame].height; });
        lowest[frame] = foot - footing.feet.begin();
        heights[frame] = (*foot)[frame].height;
    }
    footing.floor = quantile(heights, kFloorShare);
    std::vector<Vec3> slides;
    for (size_t frame = 0; frame < frames; ++frame) {
        if (heights[frame] > footing.floor + kDownHeight * leg) continue;
        slides.push_back(footing.feet[lowest[frame]][frame].slide);
        along_x.push_back(slides.back().x);
        along_z.push_back(slides.back().z);
        ++load[lowest[frame]];
    }
    const auto down = static_cast<double>(slides.size());
    footing.on_floor_share = down / static_cast<double>(frames);
    if (slides.empty()) return load;
    const Vec3 belt{quantile(along_x, 0.5), 0, quantile(along_z, 0.5)};
    if (footing.travel_speed == 0 && length(belt) > kLeastWalkingSpeed * leg) footing.belt = belt;
    speeds.reserve(slides.size());
    for (const Vec3 slide : slides) speeds.push_back(distance(slide, footing.belt));
    footing.slide_speed = quantile(speeds, 0.5);
    for (double& share : load) share /= down;
    return load;
}

}  // namespace

Soles find_soles(const Scene& rig, std::span<const uint32_t> feet) {
    if (feet.empty()) return {};
    const std::vector<Affine> model = model_pose(rig, bind_pose(rig));
    const std::vector<double> skin = lowest_vertices(rig, model);
    Soles soles{.rest_floor = HUGE_VAL};
    for (const uint32_t foot : feet) soles.leg_metres += leg_length(rig, foot) / static_cast<double>(feet.size());
    for (const uint32_t foot : feet) {
        std::vector<uint32_t> joints{foot};
        for (uint32_t joint = foot + 1; joint < rig.nodes.size(); ++joint) {
            if (std::ranges::binary_search(joints, rig.nodes[joint].parent) &&
                distance(model[joint].origin, model[foot].origin) < kLongestFoot * soles.leg_metres) {
                joints.push_back(joint);
            }
        }
        double floor = HUGE_VAL, lowest_joint = HUGE_VAL;
        for (const uint32_t joint : joints) {
            floor = std::min(floor, skin[joint]);
            lowest_joint = std::min(lowest_joint, model[joint].origin.y);
        }
        if (floor == HUGE_VAL) floor = std::abs(lowest_joint) < kHighestAnkle * soles.leg_metres ? 0 : lowest_joint;
        soles.rest_floor = std::min(soles.rest_floor, floor);
        Sole& sole =
            soles.feet.emplace_back(Sole{foot, transform_vector(inverse(model[foot]).value_or(Affine{}), {0, 1, 0})});
        for (const uint32_t joint : joints) {
            const Vec3 drop{0, floor - model[joint].origin.y, 0};
            sole.points.emplace_back(joint, transform_vector(inverse(model[joint]).value_or(Affine{}), drop));
        }
    }
    return soles;
}

Footing find_footing(const Scene& rig, const Clip& clip, const Soles& soles, std::vector<double> times) {
    const double frames = std::round(clip.duration * sampling_rate(clip, kLeastFootingRate)), leg = soles.leg_metres;
    if (times.empty())
        times = even_times(clip.duration, static_cast<size_t>(std::clamp(frames, 1.0, kMostFootingFrames)));
    Footing footing{std::move(times)};
    const JointCurves curves(rig, clip);
    std::vector<Vec3> body, first_foot;
    const uint32_t root = find_root_joint(rig, curves);
    body.reserve(footing.times.size());
    for (const double seconds : footing.times) body.push_back(curves.model(root, seconds).origin);
    footing.travel_speed = travel_speed(body, footing.times[1], leg);
    double furthest = 0;
    for (const Vec3 place : body) furthest = std::max(furthest, length(level(place - body[0])));
    footing.lunges = furthest < kLongestLunge * leg && length(level(body.back() - body[0])) < furthest / 2;

    double stride = 0;
    for (const Sole& sole : soles.feet) {
        std::vector<FootFrame>& track = footing.feet.emplace_back();
        std::vector<Vec3> before, now;
        Box swing;
        for (size_t frame = 0; frame < footing.times.size(); ++frame, before.swap(now)) {
            now.clear();
            for (const auto& [joint, point] : sole.points)
                now.push_back(transform_point(curves.model(joint, footing.times[frame]), point));
            if (frame > 0) track.push_back(foot_between(before, now, footing.times[1], leg));
            if (frame == first_foot.size()) first_foot.push_back(now[0]);
            swing.add(level(now[0] - first_foot[frame]));
        }
        stride = std::max(stride, longest_side(swing));
    }

    const std::vector<double> load = follow_support(footing, leg);
    const auto bears = [&](double share) { return share >= kLeastLoadShare / static_cast<double>(load.size()); };
    footing.steps = std::ranges::count_if(load, bears) >= 2 && stride > kLeastStride * leg &&
                    footing.travel_speed + length(footing.belt) > kLeastWalkingSpeed * leg;
    return footing;
}

bool is_planted(const Footing& footing, const Soles& soles, const FootFrame& frame) {
    return frame.height <= footing.floor + kDownHeight * soles.leg_metres &&
           distance(frame.slide, footing.belt) <=
               kPlantedSlideFactor * footing.slide_speed + kPlantedSlideSpeed * soles.leg_metres;
}

std::optional<Vec3> ground_velocity(const Scene& rig, const Clip& clip) {
    const std::vector<uint32_t> joints = feet(rig);
    if (joints.empty()) return std::nullopt;
    const Footing footing = find_footing(rig, clip, find_soles(rig, joints));
    return footing.steps && footing.travel_speed == 0 ? std::optional(Vec3{} - footing.belt) : std::nullopt;
}

}  // namespace rigbake
