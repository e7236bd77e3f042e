// The backward pass of the articulated-body algorithm; see linkage.h.
#include "bake/clip/linkage.h"

namespace rigbake {
namespace {

// Matrices are by rows here.
RBK_INLINE Float3 operator*(const Float33& m, Float3 v) { return {dot(m.x, v), dot(m.y, v), dot(m.z, v)}; }
RBK_INLINE Float33 operator+(const Float33& a, const Float33& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
RBK_INLINE Float33 transposed(const Float33& m) {
    return {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}
RBK_INLINE Float33 outer_product(Float3 a, Float3 b) { return {b * a.x, b * a.y, b * a.z}; }
RBK_INLINE Float33 cross_rows(Float3 v, const Float33& m) { return {cross(v, m.x), cross(v, m.y), cross(v, m.z)}; }

/// The cost of a twist is turn' turns turn + 2 turn' mixed move + move' moves move.
struct LinkInertia {
    Series33 turns, mixed, moves;

    RBK_INLINE void add(size_t t, const Float33& more_turns, const Float33& more_mixed, const Float33& more_moves) {
        turns.set(t, turns[t] + more_turns), mixed.set(t, mixed[t] + more_mixed), moves.set(t, moves[t] + more_moves);
    }
};

RBK_INLINE void add_point_masses(const LinkBody& body, const SegmentModel& model, std::span<const float> masses,
                                 LinkInertia& inertia) {
    Series3 first, squares, products;
    float mass = 0;
    for (size_t i = body.first_point; i < body.first_point + body.point_count; ++i) {
        const Series3& point = model.points[i];
        const float own = masses[i];
        RIGBAKE_EACH_LANE (t) {
            const Float3 r = point[t], weighted = r * own;
            first.set(t, first[t] + weighted);
            squares.set(t, squares[t] + Float3{weighted.x * r.x, weighted.y * r.y, weighted.z * r.z});
            products.set(t, products[t] + Float3{weighted.y * r.z, weighted.z * r.x, weighted.x * r.y});
        }
        mass += own;
    }
    RIGBAKE_EACH_LANE (t) {
        const Float3 f = first[t], s = squares[t], p = products[t];
        inertia.add(t, {{s.y + s.z, -p.z, -p.y}, {-p.z, s.x + s.z, -p.x}, {-p.y, -p.x, s.x + s.y}},
                    {{0, -f.z, f.y}, {f.z, 0, -f.x}, {-f.y, f.x, 0}}, {{mass, 0, 0}, {0, mass, 0}, {0, 0, mass}});
    }
}

// Adds the same cost, for a twist about a point that lies `offset` behind.
RBK_INLINE void add_moved_back(const LinkInertia& inertia, const Series3& offset, LinkInertia& sum) {
    RIGBAKE_EACH_LANE (t) {
        const Float33 mixed = inertia.mixed[t] + transposed(cross_rows(offset[t], inertia.moves[t]));
        sum.add(t,
                inertia.turns[t] + transposed(cross_rows(offset[t], inertia.mixed[t])) + cross_rows(offset[t], mixed),
                mixed, inertia.moves[t]);
    }
}

// Sets the channel's gain, takes out of `inertia` what the channel absorbs, and returns the channel's own inertia.
template <bool kTurns>
RBK_INLINE float release_channel(const BodyModel& body, float keenness, LinkInertia& inertia, ChannelModel& channel) {
    // Keeps the remaining inertia positive through rounding, and limits how large the corrections grow.
    constexpr float kLeastLeak = 0.01f, kLeastInertia = 1e-30f;
    Series own;
    RIGBAKE_EACH_LANE (t) {
        const Float3 direction = channel.direction[t];
        const Float3 turn = (kTurns ? inertia.turns[t] : inertia.mixed[t]) * direction;
        const Float3 move = (kTurns ? transposed(inertia.mixed[t]) : inertia.moves[t]) * direction;
        own[t] = positive_part(dot(direction, kTurns ? turn : move));
        const float inverse = only_if(own[t] > kLeastInertia, 1 / (own[t] + kLeastInertia));
        const float eagerness = body.trust[t] * keenness;
        channel.gain.turn.set(t, turn * (eagerness * inverse));
        channel.gain.move.set(t, move * (eagerness * inverse));
        const float taken = -positive_part(eagerness * (2 - eagerness) - body.leak[t] - kLeastLeak) * inverse;
        inertia.add(t, outer_product(turn * taken, turn), outer_product(turn * taken, move),
                    outer_product(move * taken, move));
    }
    return total(own);
}

}  // namespace

void articulate(const Linkage& linkage, std::span<const float> masses, std::span<const float> eagerness,
                SegmentModel& model) {
    std::vector<LinkInertia> inertias(linkage.bodies.size());
    on_widest_lanes([&] {
        for (size_t index = linkage.bodies.size(); index-- > 0;) {
            const LinkBody& body = linkage.bodies[index];
            const BodyModel& state = model.bodies[index];
            LinkInertia& inertia = inertias[index];
            add_point_masses(body, model, masses, inertia);
            for (size_t i = body.first_channel + body.channel_count; i-- > body.first_channel;) {
                ChannelModel& channel = model.channels[i];
                channel.inertia = (linkage.plan.channels[i].property == Property::kRotation
                                       ? release_channel<true>(state, eagerness[i], inertia, channel)
                                       : release_channel<false>(state, eagerness[i], inertia, channel)) /
                                  static_cast<float>(model.basis->frames);
            }
            if (body.parent != kNone) add_moved_back(inertia, state.offset, inertias[body.parent]);
        }
    });
}

}  // namespace rigbake
