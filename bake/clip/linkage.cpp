#include "bake/clip/linkage.h"

namespace rigbake {
namespace {

// This gave the fewest bytes on real clips.
constexpr float kChildJointEmphasis = 1.2f;

bool is_rigid(Property property) { return property == Property::kTranslation || property == Property::kRotation; }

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

}  // namespace

Linkage::Linkage(const ErrorMeter& error_meter, const TrackPlan& track_plan, const Timeline& frame_times,
                 SourcePlayer source)
    : meter(error_meter),
      plan(track_plan),
      timeline(frame_times),
      start(source.at(0)),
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
    own_bodies = body_of;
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
            const RotationRun run = rotation_run(player, timeline, frames);
            on_widest_lanes([&] { rotation_points(run, linkage.axes[channel.track], &values[i]); });
        }
    }
    return values;
}

}  // namespace rigbake
