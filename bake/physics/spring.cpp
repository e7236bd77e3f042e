// The offset e obeys e'' + 2 z w e' + w w e = -p'', and the target p only changes its velocity at its samples. So each
// step is a kick followed by a free swing, which is a fixed linear map of the offset and its velocity.
#include "bake/physics/spring.h"

namespace rigbake::physics {
namespace {

struct SpringState {
    Vec3 offset, velocity;
};

/// A 2x2 matrix that acts on a state.
struct FreeSwing {
    double ee = 1, ev = 0, ve = 0, vv = 1;

    SpringState operator()(const SpringState& s) const {
        return {s.offset * ee + s.velocity * ev, s.offset * ve + s.velocity * vv};
    }
    FreeSwing operator*(const FreeSwing& b) const {
        return {ee * b.ee + ev * b.ve, ee * b.ev + ev * b.vv, ve * b.ee + vv * b.ve, ve * b.ev + vv * b.vv};
    }
};

// The matrix exponential by scaling and squaring, which needs no separate cases for light and heavy damping.
FreeSwing free_swing(const Spring& spring, double seconds) {
    const double w = 2 * kPi * spring.frequency, drag = 2 * spring.damping * w;
    int halvings = 0;
    for (; seconds * (w + drag) > 0.25; seconds /= 2) ++halvings;
    FreeSwing sum, term;
    for (int n = 1; n <= 14; ++n) {
        const double t = seconds / n;
        term = term * FreeSwing{0, t, -w * w * t, -drag * t};
        sum = {sum.ee + term.ee, sum.ev + term.ev, sum.ve + term.ve, sum.vv + term.vv};
    }
    for (; halvings > 0; --halvings) sum = sum * sum;
    return sum;
}

SpringState turned(Quat turn, const SpringState& s) { return {rotate(turn, s.offset), rotate(turn, s.velocity)}; }

/// The sum of what one cycle leaves behind, `from_rest`, over all earlier cycles. Each round doubles their number.
SpringState settled_state(SpringState from_rest, FreeSwing swing, Quat back) {
    for (int round = 0; round < 40; ++round) {
        const SpringState earlier = turned(back, swing(from_rest));
        from_rest = {from_rest.offset + earlier.offset, from_rest.velocity + earlier.velocity};
        swing = swing * swing;
        back = normalised(back * back);
    }
    return from_rest;
}

}  // namespace

std::vector<Vec3> spring_offsets(const Spring& spring, std::span<const Vec3> targets, double step,
                                 std::optional<Quat> cycle) {
    const size_t spans = targets.size() - 1;
    const FreeSwing swing = free_swing(spring, step);
    const auto velocity = [&](size_t span) { return (targets[span + 1] - targets[span]) / step; };
    std::vector<Vec3> offsets(targets.size());
    const auto run = [&](SpringState state) {
        offsets[0] = state.offset;
        for (size_t span = 0; span < spans; ++span) {
            state = swing(state);
            offsets[span + 1] = state.offset;
            const Vec3 next = span + 1 < spans ? velocity(span + 1) : rotate(cycle.value_or(Quat{}), velocity(0));
            state.velocity -= next - velocity(span);
        }
        return state;
    };
    const SpringState end = run({});
    if (cycle) run(settled_state(turned(conjugate(*cycle), end), free_swing(spring, step * spans), conjugate(*cycle)));
    return offsets;
}

}  // namespace rigbake::physics
