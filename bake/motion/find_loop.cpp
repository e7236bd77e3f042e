#include "bake/motion/find_loop.h"

#include <algorithm>

#include "bake/motion/root_track.h"

namespace rigbake {
namespace {

// Every pair of frames is tried at about this rate, and then the best pair's neighbours at the clip's own.
constexpr double kCoarseLoopRate = 30;
constexpr double kShortestFoundLoopSeconds = 0.25;
// Poses are compared by this many joints, those that move most.
constexpr size_t kComparedJoints = 24;
// A share of the rig's size that is added to every seam, so that of seams too small to see the livelier loop wins, and
// of equal loops the shorter.
constexpr double kUnseenSeamShare = 0.003, kSeamGrowthPerSecond = 0.05;

// Where the joints and morphs stand in each frame, as seen from the root.
class PoseTable {
public:
    PoseTable(const Scene& rig, const Clip& clip, std::span<const double> times, uint32_t root, bool may_turn,
              double size) {
        SourcePlayer player(rig, clip);
        const Quat first = root == kNone ? Quat{} : decompose(model_pose(rig, player.at(0).joints)[root]).rotation;
        const auto points_at = [&](double seconds) {
            const Pose& pose = player.at(seconds);
            const std::vector<Affine> model = model_pose(rig, pose.joints);
            const Transform body = root == kNone ? Transform{} : decompose(model[root]);
            const Quat turn = body.rotation * conjugate(first);
            const Quat back = may_turn ? normalised(Quat{0, -turn.y, 0, turn.w}) : Quat{};
            std::vector<Vec3> points;
            points.reserve(model.size() + pose.weights.size());
            for (const Affine& joint : model)
                points.push_back(rotate(back, joint.origin - scaled(body.translation, {1, 0, 1})));
            for (const double weight : pose.weights) points.push_back({weight * size / 20, 0, 0});
            return points;
        };
        const std::vector<uint32_t> chosen = liveliest(rig, clip, times, points_at);
        width_ = chosen.size();
        for (const double seconds : times) {
            const std::vector<Vec3> points = points_at(seconds);
            for (const uint32_t index : chosen) points_.push_back(points[index]);
        }
    }

    /// The root mean square of the points' distances.
    double gap(size_t a, size_t b) const {
        double sum = 0;
        for (size_t i = 0; i < width_; ++i) {
            const Vec3 apart = points_[a * width_ + i] - points_[b * width_ + i];
            sum += dot(apart, apart);
        }
        return width_ > 0 ? std::sqrt(sum / static_cast<double>(width_)) : 0;
    }

private:
    // Among the morphs and the joints that the clip animates.
    static std::vector<uint32_t> liveliest(const Scene& rig, const Clip& clip, std::span<const double> times,
                                           const std::function<std::vector<Vec3>(double)>& points_at) {
        std::vector<Box> reach(rig.nodes.size() + rig.morphs.size());
        for (size_t frame = 0; frame < times.size(); frame += times.size() / 200 + 1) {
            const std::vector<Vec3> points = points_at(times[frame]);
            for (size_t i = 0; i < points.size(); ++i) reach[i].add(points[i]);
        }
        std::vector<bool> moved(reach.size());
        for (const Track& track : clip.tracks) {
            const bool changes = !std::equal(track.values.begin() + track.values.size() / track.times.size(),
                                             track.values.end(), track.values.begin());
            if (changes) moved[track.target + (track.property == Property::kWeight ? rig.nodes.size() : 0)] = true;
        }
        std::vector<uint32_t> chosen;
        for (uint32_t i = 0; i < reach.size(); ++i) {
            if (i < rig.nodes.size() && rig.nodes[i].parent != kNone && moved[rig.nodes[i].parent]) moved[i] = true;
            if (moved[i]) chosen.push_back(i);
        }
        // Fingers would fill the list, so it is spread evenly over the livelier two thirds.
        std::ranges::stable_sort(chosen, std::greater{}, [&](uint32_t i) { return length(reach[i].size()); });
        const size_t among = std::max(std::min(chosen.size(), kComparedJoints), chosen.size() * 2 / 3);
        const size_t count = std::min(among, kComparedJoints);
        for (size_t i = 0; i < count; ++i) chosen[i] = chosen[i * among / count];
        chosen.resize(count);
        return chosen;
    }

    std::vector<Vec3> points_;
    size_t width_ = 0;
};

struct FramePair {
    size_t first = 0, last = 0;
    double cost = HUGE_VAL;
};

}  // namespace

std::optional<Span> find_loop(const Scene& rig, const Clip& clip, Span range, bool may_turn) {
    const uint32_t root = find_root_joint(rig, JointCurves(rig, clip));
    const double rate = sampling_rate(clip, kCoarseLoopRate), size = body_size(rig, root);
    const auto intervals = static_cast<size_t>(std::round((range.end - range.start) * rate));
    const auto shortest = static_cast<size_t>(std::ceil(kShortestFoundLoopSeconds * rate));
    if (intervals < shortest) return std::nullopt;
    std::vector<double> times = even_times(range.end - range.start, intervals);
    for (double& seconds : times) seconds += range.start;
    const PoseTable poses(rig, clip, times, root, may_turn, size > 0 ? size : 1);

    // The frames on either side count too, so that the speeds match as well as the poses.
    const size_t stride = std::max<size_t>(1, static_cast<size_t>(std::round(rate / kCoarseLoopRate)));
    const auto seam = [&](size_t first, size_t last) {
        const size_t before = std::min(stride, first), after = std::min(stride, intervals - last);
        return (poses.gap(first - before, last - before) + poses.gap(first, last) +
                poses.gap(first + after, last + after)) /
               3;
    };
    const size_t longest = static_cast<size_t>(kLongestFoundLoopSeconds * rate);
    FramePair best{0, std::min(intervals, longest)};
    for (size_t first = 0; first < intervals; first += stride) {
        double furthest = 0;
        for (size_t last = first + stride; last <= std::min(intervals, first + longest); last += stride) {
            const double gap = poses.gap(first, last);
            furthest = std::max(furthest, gap);
            if (last - first < shortest || gap / 3 >= best.cost * furthest) continue;
            const double growth = 1 + kSeamGrowthPerSecond * static_cast<double>(last - first) / rate;
            const double cost = (seam(first, last) + kUnseenSeamShare * size) * growth / furthest;
            if (cost < best.cost) best = {first, last, cost};
        }
    }
    FramePair fine{best.first, best.last, seam(best.first, best.last)};
    for (size_t first = best.first - std::min(best.first, stride - 1); first < best.first + stride; ++first) {
        for (size_t last = best.last - stride + 1; last < std::min(best.last + stride, intervals + 1); ++last) {
            if (const double cost = seam(first, last); cost < fine.cost) fine = {first, last, cost};
        }
    }
    return Span{times[fine.first], times[fine.last]};
}

}  // namespace rigbake
