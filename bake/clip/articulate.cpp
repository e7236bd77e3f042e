// The backward pass of the articulated-body algorithm; see linkage.h.
#include "bake/clip/linkage.h"

namespace rigbake {
namespace {

/// A 3x3 matrix by rows.
struct Lanes33 {
    Lanes3 x, y, z;
};

Lanes3 operator*(const Lanes33& m, const Lanes3& v) { return {dot(m.x, v), dot(m.y, v), dot(m.z, v)}; }
Lanes33 operator+(const Lanes33& a, const Lanes33& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
Lanes33 transposed(const Lanes33& m) { return {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}}; }
Lanes33 outer_product(const Lanes3& a, const Lanes3& b) { return {b * a.x, b * a.y, b * a.z}; }
Lanes33 cross_rows(const Lanes3& v, const Lanes33& m) { return {cross(v, m.x), cross(v, m.y), cross(v, m.z)}; }

/// The cost of a twist is turn' turns turn + 2 turn' mixed move + move' moves move.
struct LinkInertia {
    Lanes33 turns, mixed, moves;
};

LinkInertia inertia_of_points(const LinkBody& body, const SegmentModel& model, std::span<const float> masses,
                              size_t quad) {
    Lanes33 second;
    Lanes3 first;
    Lanes mass{};
    for (size_t i = body.first_point; i < body.first_point + body.point_count; ++i) {
        const Lanes3 &r = model.points[i][quad], weighted = r * (Lanes{} + masses[i]);
        second.x = second.x + weighted * r.x;
        second.y.y += weighted.y * r.y, second.y.z += weighted.z * r.y, second.z.z += weighted.z * r.z;
        first = first + weighted;
        mass += masses[i];
    }
    const Lanes none{};
    return {{{second.y.y + second.z.z, -second.x.y, -second.x.z},
             {-second.x.y, second.x.x + second.z.z, -second.y.z},
             {-second.x.z, -second.y.z, second.x.x + second.y.y}},
            {{none, -first.z, first.y}, {first.z, none, -first.x}, {-first.y, first.x, none}},
            {{mass, none, none}, {none, mass, none}, {none, none, mass}}};
}

void add_inertia(LinkInertia& sum, const LinkInertia& more) {
    sum = {sum.turns + more.turns, sum.mixed + more.mixed, sum.moves + more.moves};
}

// The same cost, for a twist about a point that lies `offset` behind.
LinkInertia moved_back(const LinkInertia& inertia, const Lanes3& offset) {
    const Lanes33 mixed = inertia.mixed + transposed(cross_rows(offset, inertia.moves));
    return {inertia.turns + transposed(cross_rows(offset, inertia.mixed)) + cross_rows(offset, mixed), mixed,
            inertia.moves};
}

// Sets the channel's gain, takes out of `inertia` what the channel absorbs, and returns the channel's own inertia.
Lanes release_channel(bool turns, const Lanes3& direction, Lanes eagerness, Lanes leak, LinkInertia& inertia,
                      Twist& gain) {
    // Keeps the remaining inertia positive through rounding, and limits how large the corrections grow.
    constexpr float kLeastLeak = 0.01f;
    const Twist push = turns ? Twist{inertia.turns * direction, transposed(inertia.mixed) * direction}
                             : Twist{inertia.mixed * direction, inertia.moves * direction};
    const Lanes own = higher(dot(direction, turns ? push.turn : push.move), Lanes{});
    const Lanes inverse = where_above(own, 1e-30f, 1 / higher(own, Lanes{} + 1e-30f));
    gain = {push.turn * (eagerness * inverse), push.move * (eagerness * inverse)};
    const Lanes absorbed = higher(eagerness * (2 - eagerness) - leak - kLeastLeak, Lanes{});
    const Twist taken{push.turn * (-absorbed * inverse), push.move * (-absorbed * inverse)};
    add_inertia(inertia, {outer_product(taken.turn, push.turn), outer_product(taken.turn, push.move),
                          outer_product(taken.move, push.move)});
    return own;
}

}  // namespace

void articulate(const Linkage& linkage, std::span<const float> masses, std::span<const float> eagerness,
                SegmentModel& model) {
    for (ChannelModel& channel : model.channels) channel.inertia = 0;
    std::vector<LinkInertia> inertias;
    for (size_t quad = 0; quad < model.basis->quads; ++quad) {
        inertias.assign(linkage.bodies.size(), {});
        for (size_t index = linkage.bodies.size(); index-- > 0;) {
            const LinkBody& body = linkage.bodies[index];
            const BodyModel& state = model.bodies[index];
            LinkInertia inertia = inertia_of_points(body, model, masses, quad);
            add_inertia(inertia, inertias[index]);
            for (size_t i = body.first_channel + body.channel_count; i-- > body.first_channel;) {
                ChannelModel& channel = model.channels[i];
                const Lanes own =
                    release_channel(linkage.plan.channels[i].property == Property::kRotation, channel.direction[quad],
                                    state.trust[quad] * eagerness[i], state.leak[quad], inertia, channel.gain[quad]);
                channel.inertia += total(own) / static_cast<float>(model.basis->frames);
            }
            if (body.parent != kNone) add_inertia(inertias[body.parent], moved_back(inertia, state.offset[quad]));
        }
    }
}

}  // namespace rigbake
