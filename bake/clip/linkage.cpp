#include "bake/clip/linkage.h"

namespace rigbake {
namespace {

// A joint shrunk below this share of its rest scale is modelled at that share, so that it keeps a usable pose.
constexpr double kLeastScale = 0.05;
// These two gave the fewest bytes on real clips.
constexpr double kLeakPerSquaredTurn = 0.6;
constexpr float kChildJointEmphasis = 1.2f;

bool is_rigid(Property property) { return property == Property::kTranslation || property == Property::kRotation; }

void set_vector(Series3& series, size_t frame, Vec3 v) {
    Lanes3& quad = series[frame / kLaneCount];
    quad.x[frame % kLaneCount] = static_cast<float>(v.x);
    quad.y[frame % kLaneCount] = static_cast<float>(v.y);
    quad.z[frame % kLaneCount] = static_cast<float>(v.z);
}

// Errors in scales above one another, and in the morphs of one joint, add up like noise.
std::vector<double> loose_channel_levers(const Scene& rig, const TrackPlan& plan) {
    std::vector<double> above(rig.nodes.size()), morphs(rig.nodes.size()), levers(plan.channels.size());
    for (const Channel& channel : plan.channels) {
        if (channel.property == Property::kScale) above[channel.target] = 1;
        if (channel.property == Property::kWeight) ++morphs[rig.morphs[channel.target].node];
    }
    for (size_t joint = 0; joint < above.size(); ++joint) {
        if (rig.nodes[joint].parent != kNone) above[joint] += above[rig.nodes[joint].parent];
    }
    for (size_t joint = above.size(); joint-- > 0;) {
        if (const uint32_t parent = rig.nodes[joint].parent; parent != kNone)
            above[parent] = std::max(above[parent], above[joint]);
    }
    const bool shared = std::any_of(plan.channels.begin(), plan.channels.end(),
                                    [](const Channel& each) { return is_rigid(each.property); });
    for (size_t i = 0; i < levers.size(); ++i) {
        const Channel& channel = plan.channels[i];
        if (is_rigid(channel.property)) continue;
        const double company =
            channel.property == Property::kScale ? above[channel.target] : morphs[rig.morphs[channel.target].node];
        levers[i] = plan.moving[channel.track].lever * std::sqrt(company) * (shared ? 3 : 1);
    }
    return levers;
}

// The turn that one unit of p along `axis` makes, in the space that r(p) turns into.
Vec3 stereographic_turn(Vec3 p, size_t axis) {
    Vec3 unit;
    unit[axis] = 1;
    const double square = dot(p, p);
    return (unit * (1 - square) + cross(p, unit) * 2 + p * (2 * p[axis])) * (4 / ((1 + square) * (1 + square)));
}

Transform with_least_scale(Transform local, Vec3 rest) {
    for (size_t axis = 0; axis < 3; ++axis) {
        const double least = kLeastScale * (rest[axis] == 0 ? 1 : std::abs(rest[axis]));
        if (std::abs(local.scale[axis]) < least) local.scale[axis] = local.scale[axis] < 0 ? -least : least;
    }
    return local;
}

/// What a parent's matrix does to a turn: a rotation if it has even scale, whatever its handedness.
struct TurnSpace {
    double factor = 1, distortion = 0;
};

TurnSpace turn_space(const Affine& m) {
    const double xx = dot(m.x, m.x), yy = dot(m.y, m.y), zz = dot(m.z, m.z), mean = (xx + yy + zz) / 3;
    if (!(mean > 1e-200)) return {0, 1};
    const double uneven = std::max({std::abs(xx - mean), std::abs(yy - mean), std::abs(zz - mean)});
    const double skew = std::max({std::abs(dot(m.x, m.y)), std::abs(dot(m.x, m.z)), std::abs(dot(m.y, m.z))});
    return {(determinant(m) < 0 ? -1 : 1) / std::sqrt(mean), (uneven + skew) / mean};
}

void model_body(const Linkage& linkage, size_t index, std::span<const Spectrum> values, std::span<const Affine> pose,
                size_t t, SegmentModel& model) {
    const LinkBody& body = linkage.bodies[index];
    const uint32_t parent = linkage.meter.rig().nodes[body.joint].parent;
    const Affine outer = parent == kNone ? Affine{} : pose[parent];
    const Vec3 origin = pose[body.joint].origin;
    const TurnSpace space = turn_space(outer);
    if (body.parent != kNone)
        set_vector(model.bodies[index].offset, t, origin - pose[linkage.bodies[body.parent].joint].origin);
    set_element(model.bodies[index].trust, t, std::max(0.0, 1 - 3 * space.distortion));
    for (size_t i = body.first_channel; i < body.first_channel + body.channel_count; ++i) {
        const Channel& channel = linkage.plan.channels[i];
        if (channel.property == Property::kTranslation) {
            set_vector(model.channels[i].direction, t, outer.axis(channel.component));
        } else {
            const size_t x = i - channel.component;
            const Vec3 turn = stereographic_turn({values[x][t], values[x + 1][t], values[x + 2][t]}, channel.component);
            set_vector(model.channels[i].direction, t,
                       transform_vector(outer, rotate(linkage.axes[channel.track].a, turn)) * space.factor);
        }
    }
    for (size_t i = body.first_point; i < body.first_point + body.point_count; ++i) {
        set_vector(model.points[i], t,
                   transform_point(pose[linkage.points[i].joint], linkage.points[i].position) - origin);
    }
}

// A correction that is right at two frames is wrong between them, the more so the further the joint turns.
void set_leaks(const Linkage& linkage, std::span<const Spectrum> values, SegmentModel& model) {
    for (size_t index = 0; index < linkage.bodies.size(); ++index) {
        const size_t last = linkage.bodies[index].first_channel + linkage.bodies[index].channel_count - 1;
        if (linkage.plan.channels[last].property != Property::kRotation) continue;
        const auto point = [&](size_t t) { return Vec3{values[last - 2][t], values[last - 1][t], values[last][t]}; };
        Series& leak = model.bodies[index].leak;
        for (size_t t = 1; t < model.basis->frames; ++t) {
            const Vec3 a = point(t - 1), b = point(t);
            const double squared_turn = 16 * dot(a - b, a - b) / ((1 + dot(a, a)) * (1 + dot(b, b)));
            const double share = std::min(1.0, kLeakPerSquaredTurn * squared_turn);
            set_element(leak, t, share);
            set_element(leak, t - 1, std::max<double>(share, element(leak, t - 1)));
        }
    }
}

}  // namespace

Linkage::Linkage(const ErrorMeter& error_meter, const TrackPlan& track_plan, const Timeline& frame_times,
                 const SourcePlayer& player)
    : meter(error_meter),
      plan(track_plan),
      timeline(frame_times),
      source(player),
      axes(plan.moving.size()),
      loose_levers(loose_channel_levers(meter.rig(), plan)) {
    const std::vector<Node>& nodes = meter.rig().nodes;
    std::vector<uint32_t> body_of(nodes.size(), kNone);
    for (uint32_t i = 0; i < plan.channels.size(); ++i) {
        const Channel& channel = plan.channels[i];
        if (!is_rigid(channel.property)) continue;
        if (bodies.empty() || bodies.back().joint != channel.target) bodies.push_back({channel.target, kNone, i});
        body_of[channel.target] = static_cast<uint32_t>(bodies.size() - 1);
        ++bodies.back().channel_count;
    }
    std::vector<std::vector<LinkPoint>> carried(bodies.size());
    for (uint32_t joint = 0; joint < nodes.size(); ++joint) {
        const uint32_t above = nodes[joint].parent == kNone ? kNone : body_of[nodes[joint].parent];
        if (body_of[joint] == kNone) {
            body_of[joint] = above;
        } else if (LinkBody& body = bodies[body_of[joint]];
                   (body.parent = above) != kNone &&
                   plan.channels[body.first_channel].property == Property::kRotation) {
            // No turn can move a joint itself, so the body above has to leave it some room.
            carried[above].push_back({joint, {}, kChildJointEmphasis});
        }
        if (body_of[joint] == kNone) continue;
        std::vector<LinkPoint>& own = carried[body_of[joint]];
        for (size_t side = 0; side < 6; ++side) {
            own.push_back({joint});
            own.back().position[side / 2] = meter.shell(joint)[side / 2] * (side % 2 ? -1 : 1);
        }
        for (const Vec3 vertex : meter.outline(joint)) own.push_back({joint, vertex});
    }
    for (size_t i = 0; i < bodies.size(); ++i) {
        bodies[i].first_point = static_cast<uint32_t>(points.size());
        bodies[i].point_count = static_cast<uint32_t>(carried[i].size());
        points.insert(points.end(), carried[i].begin(), carried[i].end());
    }
}

std::vector<Spectrum> channel_values(const Linkage& linkage, FrameRange frames) {
    const Scene& rig = linkage.meter.rig();
    const Timeline& timeline = linkage.timeline;
    std::vector<Spectrum> values(linkage.plan.channels.size());
    for (size_t i = 0; i < values.size(); ++i) {
        const Channel& channel = linkage.plan.channels[i];
        TrackPlayer player(*linkage.plan.moving[channel.track].track);
        if (channel.property != Property::kRotation) {
            const float rest = narrow(channel.property == Property::kWeight ? rig.morphs[channel.target].rest_weight
                                      : channel.property == Property::kScale
                                          ? rig.nodes[channel.target].rest.scale[channel.component]
                                          : rig.nodes[channel.target].rest.translation[channel.component]);
            for (size_t t = 0; t < frames.count; ++t) {
                values[i][t] =
                    player.at(timeline.times[frames.first + t], timeline.side(frames.first + t))[channel.component] -
                    rest;
            }
        } else if (channel.component == 0) {
            std::array<Quat, Spectrum().size()> rotations;
            std::array<Vec3, Spectrum().size()> points;
            rotation_frames(player, timeline, frames, rotations);
            rotation_points(std::span(rotations).first(frames.count), linkage.axes[channel.track], points);
            for (size_t t = 0; t < frames.count; ++t) {
                for (size_t axis = 0; axis < 3; ++axis) values[i + axis][t] = points[t][axis];
            }
        }
    }
    return values;
}

SegmentModel model_segment(const Linkage& linkage, size_t segment) {
    const FrameRange frames = linkage.timeline.segment(segment);
    const std::vector<Spectrum> values = channel_values(linkage, frames);
    SegmentModel model{&segment_basis(frames.count), std::vector<ChannelModel>(values.size()),
                       std::vector<BodyModel>(linkage.bodies.size()), std::vector<Series3>(linkage.points.size())};
    for (size_t i = 0; i < values.size(); ++i) {
        model.channels[i].spectrum = model.basis->analyse(values[i]);
        for (const double value : values[i])
            model.channels[i].amplitude = std::max(model.channels[i].amplitude, std::abs(value));
    }
    const std::vector<Node>& nodes = linkage.meter.rig().nodes;
    SourcePlayer source = linkage.source;
    std::vector<Affine> pose(nodes.size());
    for (size_t t = 0; t < frames.count; ++t) {
        const Pose& local =
            source.at(linkage.timeline.times[frames.first + t], linkage.timeline.side(frames.first + t));
        for (size_t joint = 0; joint < nodes.size(); ++joint) {
            const Affine own = to_affine(with_least_scale(local.joints[joint], nodes[joint].rest.scale));
            pose[joint] = nodes[joint].parent == kNone ? own : pose[nodes[joint].parent] * own;
        }
        for (size_t body = 0; body < linkage.bodies.size(); ++body) model_body(linkage, body, values, pose, t, model);
    }
    set_leaks(linkage, values, model);
    return model;
}

}  // namespace rigbake
