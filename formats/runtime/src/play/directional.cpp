// The inputs lie on spokes, one for each direction. The speed chooses a gait on each spoke, the two spokes on either
// side are mixed so that their strides add up to the direction, and the pace then makes up the speed.
#include "directional.h"

#include "../scalar_math.h"
#include "voice.h"

namespace rbk::detail {
namespace {

// Strides that are further apart than this nearly cancel, so nothing between them can be reached.
constexpr double kWidestGap = 170 * kPi / 180;
constexpr double kSlowestPace = 1e-3, kFastestPace = 1e3;

// The blend along one spoke, at some speed.
struct Gait {
    uint32_t low = 0, high = 0;  // inputs
    double share = 0;            // of `high`
    double x = 0, z = 0, seconds = 0;
    double slowest = 0;
    double angle = 2 * kPi;  // from the velocity, towards one side
};

struct Spokes {
    const rbk_private& tree;
    layout::Run run;

    const layout::GaitRecord& gait(uint32_t input) const { return gait_record(tree, run.first + input); }
    const float* stride(uint32_t input) const {
        return record<layout::InputRecord>(tree.chunk, tree_header(tree).inputs, run.first + input).at;
    }

    Gait blend(uint32_t first, uint32_t end, double speed) const {
        uint32_t low = first;
        while (low + 1 < end && gait(low + 1).speed <= speed) ++low;
        const uint32_t high = lesser(low + 1, end - 1);
        const double span = gait(high).speed - gait(low).speed;
        const double u = span > 0 ? clamp((speed - gait(low).speed) / span, 0.0, 1.0) : 0;
        const auto mix = [u](double a, double b) { return a + (b - a) * u; };
        return {low,
                high,
                u,
                mix(stride(low)[0], stride(high)[0]),
                mix(stride(low)[1], stride(high)[1]),
                mix(gait(low).seconds, gait(high).seconds),
                gait(first).speed};
    }
};

}  // namespace

float directional_weights(const rbk_private& tree, const layout::NodeRecord& node, double x, double z,
                          float (&weights)[layout::kMaxBlendInputs]) {
    const Spokes spokes{tree, node.inputs};
    double speed = square_root(x * x + z * z);
    if (speed == 0) z = 1;
    Gait left, right;
    uint32_t still = RBK_NONE;
    for (uint32_t first = 0, end = 0; first < node.inputs.count; first = end) {
        while (end < node.inputs.count && spokes.gait(end).spoke == spokes.gait(first).spoke) weights[end++] = 0;
        if (spokes.gait(first).spoke == RBK_NONE) {
            still = first;
            continue;
        }
        const Gait gait = spokes.blend(first, end, speed);
        const double angle = arctangent(x * gait.z - z * gait.x, x * gait.x + z * gait.z);
        const double leftward = angle < 0 ? angle + 2 * kPi : angle, rightward = 2 * kPi - leftward;
        if (leftward < left.angle) (left = gait).angle = leftward;
        if (rightward < right.angle) (right = gait).angle = rightward;
    }
    double u = left.angle <= right.angle ? 1 : 0;  // the share of `left`
    if (left.angle + right.angle > kWidestGap) {
        speed *= greater(0.0, cosine(lesser(left.angle, right.angle)));
    } else if (const double to_left = x * left.z - z * left.x, to_right = z * right.x - x * right.z;
               to_left + to_right > 0) {
        u = clamp(to_right / (to_left + to_right), 0.0, 1.0);
    }
    const auto mix = [&](double Gait::*part) { return right.*part + (left.*part - right.*part) * u; };
    const double slowest = mix(&Gait::slowest), stride_x = mix(&Gait::x), stride_z = mix(&Gait::z);
    // Below the slowest gait the stride shrinks towards the still input, and the pace stays.
    const double moving = still != RBK_NONE && speed < slowest ? speed / slowest : 1;
    if (still != RBK_NONE) weights[still] = static_cast<float>(1 - moving);
    const auto add = [&](const Gait& gait, double share) {
        weights[gait.low] += static_cast<float>(moving * share * (1 - gait.share));
        weights[gait.high] += static_cast<float>(moving * share * gait.share);
    };
    add(left, u);
    add(right, 1 - u);
    const double stride = square_root(stride_x * stride_x + stride_z * stride_z);
    const double pace = (moving < 1 ? slowest : speed) * mix(&Gait::seconds) / stride;
    return static_cast<float>(clamp(pace, kSlowestPace, kFastestPace));
}

}  // namespace rbk::detail
