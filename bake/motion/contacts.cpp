#include "bake/motion/contacts.h"

#include <algorithm>

#include "bake/rig/anatomy.h"
#include "bake/rig/names.h"
#include "bake/rig/sampling.h"
#include "formats/base/codes/play.h"

namespace rigbake {
namespace {

constexpr double kContactSamplesPerSecond = 120;
constexpr double kMostContactSamples = 1 << 20;
// A foot has landed when it is slower than the first share of its speed in a swing, and has left again when it is
// faster than the second. The gap keeps a foot that wobbles from landing twice.
constexpr double kLandedSpeedShare = 0.25, kLiftedSpeedShare = 0.5;
// A foot that pauses above this share of its lift is in the air, as at the top of a knee-up.
constexpr double kLandedHeightShare = 0.5;
// A foot that never covers this share of its leg's length in a second is standing.
constexpr double kLeastSwingInLegs = 0.25;
// A move that is over sooner than this is a pop, such as the one from a T-pose on the first frame.
constexpr double kShortestSwingSeconds = 0.06;

struct FootSample {
    double height;
    Vec3 velocity;
};

// The ground slides by under a clip that stays in place: at the speed that the foot has while it is lowest.
Vec3 sliding_ground(const std::vector<FootSample>& samples, double low) {
    std::vector<double> along_x, along_z;
    for (const FootSample& sample : samples) {
        if (sample.height > low) continue;
        along_x.push_back(sample.velocity.x);
        along_z.push_back(sample.velocity.z);
    }
    return {quantile(along_x, 0.5), 0, quantile(along_z, 0.5)};
}

}  // namespace

double quantile(std::vector<double> values, double share) {
    const auto place = values.begin() + static_cast<ptrdiff_t>(share * static_cast<double>(values.size() - 1));
    std::nth_element(values.begin(), place, values.end());
    return *place;
}

std::vector<uint32_t> chosen_feet(const Scene& rig, const Clip& clip, const std::vector<NameRef>& named,
                                  Diagnostics& diagnostics) {
    std::vector<uint32_t> joints = named.empty() ? feet(rig) : std::vector<uint32_t>{};
    for (const NameRef& foot : named) {
        for (const uint32_t joint : resolve_names(foot, rig.nodes, "joint", diagnostics)) {
            if (std::ranges::count(joints, joint) == 0) joints.push_back(joint);
        }
    }
    if (joints.empty() && named.empty()) {
        diagnostics.warn(codes::kNoContacts, clip_location(clip), "no joint looks like a foot; name them with --feet");
    }
    return joints;
}

std::vector<double> find_contacts(const Scene& rig, const Clip& clip, uint32_t foot) {
    const auto count =
        static_cast<size_t>(std::min(std::round(clip.duration * kContactSamplesPerSecond), kMostContactSamples));
    if (count < 2) return {};
    const double step = clip.duration / static_cast<double>(count);
    const JointCurves curves(rig, clip);
    std::vector<FootSample> samples;
    std::vector<double> heights, speeds;
    Vec3 here = curves.model(foot, 0).origin;
    for (size_t i = 1; i <= count; ++i) {
        const Vec3 next = curves.model(foot, step * static_cast<double>(i)).origin;
        samples.push_back({here.y, (next - here) / step});
        heights.push_back(here.y);
        here = next;
    }
    const Vec3 ground = sliding_ground(samples, quantile(heights, 0.25));
    speeds.reserve(count);
    for (const FootSample& sample : samples) speeds.push_back(distance(sample.velocity, ground));
    // The speed of a swing: the usual one among the faster moments, so that neither a long stand nor a pop decides it.
    std::vector<double> fast = speeds;
    std::erase_if(fast, [least = kLeastSwingInLegs * leg_length(rig, foot)](double speed) { return speed <= least; });
    if (fast.size() < 2) return {};
    const double swing = quantile(fast, 0.85), lowest = quantile(heights, 0);
    const double ceiling = lowest + kLandedHeightShare * (quantile(heights, 1) - lowest);
    std::vector<double> contacts;
    double swung_seconds = 0;
    // A loop is walked twice, the first time only to learn whether the foot is in the air at the seam.
    for (size_t i = clip.loops ? 0 : count; i < 2 * count; ++i) {
        const size_t sample = i % count;
        if (swung_seconds > 0 || speeds[sample] > kLiftedSpeedShare * swing) swung_seconds += step;
        if (speeds[sample] > kLandedSpeedShare * swing || heights[sample] > ceiling) continue;
        if (i >= count && swung_seconds > kShortestSwingSeconds) contacts.push_back(step * static_cast<double>(sample));
        swung_seconds = 0;
    }
    return contacts;
}

}  // namespace rigbake
