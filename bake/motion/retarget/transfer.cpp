#include "bake/motion/retarget/transfer.h"

#include <algorithm>

#include "bake/motion/loops.h"
#include "bake/motion/retarget/calibrate.h"
#include "bake/rig/sampling.h"
#include "formats/base/trig.h"
#include "formats/scene/edit.h"

namespace rigbake::retarget {
namespace {

constexpr double kLeastFrameRate = 24;
// Between keys a foot goes where slerps take it. Under the fit's rate, a clip whose joints turn by more than this from
// one frame to the next gets twice the frames.
constexpr double kFastTurnPerFrame = radians(15);
// Legs are fitted at this rate, or at less than twice it, and frames between take a spline of the corrections.
constexpr double kFitRate = 30;
// The ends of a loop are this near, in legs, about its centre.
constexpr double kLoopGap = 0.02;

// The frames at which legs are fitted, with the source's poses there.
struct Knots {
    std::vector<size_t> frames;
    double rate = kFitRate;
    Poses poses;
    std::vector<std::vector<Transform>> locals;

    Knots(const Scene& scene, const Clip& clip, std::span<const double> times) {
        const size_t last = times.size() - 1;
        const double seconds = times.back() - times.front();
        const double stride = last == 0 ? 1 : std::max(1.0, std::floor(last / seconds / kFitRate + 0.01));
        const auto spans = static_cast<size_t>(std::ceil(last / stride));
        if (last > 0) rate = std::clamp(spans / seconds, kLeastFrameRate / 2, 4 * kFitRate);
        SourcePlayer player(scene, clip);
        for (size_t knot = 0; knot <= spans; ++knot) {
            frames.push_back(spans == 0 ? 0 : (knot * last + spans / 2) / spans);
            locals.push_back(player.at(times[frames.back()]).joints);
            poses.push_back(model_pose(scene, locals.back()));
        }
    }
};

bool turns_fast(const Clip& clip, double rate) {
    return std::ranges::any_of(clip.tracks, [&](const Track& track) {
        for (size_t key = 1; track.property == Property::kRotation && key < track.times.size(); ++key) {
            const auto at = [&](size_t each) {
                const auto [x, y, z, w] = evaluate_track(track, track.times[each]);
                return Quat{x, y, z, w};
            };
            const double frames = (track.times[key] - track.times[key - 1]) * rate;
            if (angle_between(at(key - 1), at(key)) > kFastTurnPerFrame * frames) return true;
        }
        return false;
    });
}

bool is_loop(const Body& body, const Poses& poses) {
    const Vec3 travel = body.centre(poses.back()) - body.centre(poses.front());
    const auto returns = [&](uint32_t joint) {
        const Vec3 start = poses.front()[joint].origin + Vec3{travel.x, 0, travel.z};
        return distance(start, poses.back()[joint].origin) < kLoopGap * body.leg_metres;
    };
    return std::ranges::all_of(body.roles.sides, [&](const BodySide& side) {
        return returns(side.leg.upper) && returns(side.leg.lower) && returns(side.leg.end);
    });
}

// A cubic from one knot to the next, with the slopes between each one's neighbours.
Correction between_knots(std::span<const Correction> knots, std::span<const size_t> frames, size_t knot, size_t frame) {
    if (frame == frames[knot]) return knots[knot];
    const double span = frames[knot + 1] - frames[knot], u = (frame - frames[knot]) / span;
    Correction result;
    for (size_t i = 0; i < Correction::kSize; ++i) {
        const auto slope = [&](size_t at) {
            const size_t before = at > 0 ? at - 1 : 0, after = std::min(at + 1, knots.size() - 1);
            return (knots[after].values[i] - knots[before].values[i]) * span / (frames[after] - frames[before]);
        };
        const double start = knots[knot].values[i], rise = knots[knot + 1].values[i] - start;
        result.values[i] =
            start + u * rise + u * (1 - u) * ((1 - u) * (slope(knot) - rise) - u * (slope(knot + 1) - rise));
    }
    return result;
}

// Gathers the keys of whatever a poser moves.
class Recorder {
public:
    Recorder(const Scene& rig, const Poser& poser, const Clip& source) : rig_(rig), poser_(poser) {
        clip_ = {source.name, source.file, source.duration, source.frame_rate};
        // Cuts count frames in the rate that the source's keys suggest, which the new keys may not.
        const std::vector<double> keys = clip_.frame_rate > 0 ? std::vector<double>{} : key_times(source);
        if (!keys.empty())
            clip_.frame_rate = usual_rate(0, [&](double rate) { return on_frames(keys, 0, rate, 0.04); });
        for (uint32_t joint = 0; joint < rig.nodes.size(); ++joint) {
            if (poser.turns(joint)) clip_.tracks.push_back({joint, Property::kRotation});
            if (!poser.moves(joint)) continue;
            clip_.tracks.push_back({joint, Property::kTranslation});
            clip_.tracks.push_back({joint, Property::kScale});
        }
    }

    void record(double seconds) {
        for (Track& track : clip_.tracks) append_key(track, seconds, poser_.locals()[track.target]);
    }

    Clip finish() && {
        std::erase_if(clip_.tracks, [&](const Track& track) {
            const Vec3 rest = rig_.nodes[track.target].rest.scale;
            for (size_t i = 0; track.property == Property::kScale && i < track.values.size(); ++i) {
                if (std::abs(track.values[i] - rest[i % 3]) > 1e-9 * std::abs(rest[i % 3])) return false;
            }
            return track.property == Property::kScale;
        });
        // What is not driven holds the reference pose, and not the pose that the rig happens to be saved in.
        for (uint32_t joint = 0; joint < rig_.nodes.size(); ++joint) {
            const Transform& held = poser_.locals()[joint];
            if (!poser_.turns(joint) && angle_between(held.rotation, rig_.nodes[joint].rest.rotation) > 1e-5)
                clip_.tracks.push_back(constant_track(joint, Property::kRotation, held));
        }
        return std::move(clip_);
    }

private:
    const Scene& rig_;
    const Poser& poser_;
    Clip clip_;
};

class HumanoidTransfer {
public:
    HumanoidTransfer(const HumanoidTarget& target, const Body& source, Linkage linkage, const Clip& clip,
                     std::span<const double> times)
        : target_(target),
          body_(target.body),
          source_(source),
          clip_(clip),
          times_(times),
          knots_(source.rig.scene, clip, times),
          footing_(find_footing(source, knots_.poses, knots_.rate)),
          linkage_(calibrated(std::move(linkage))),
          poser_(body_.rig.scene, linkage_, &body_) {}

    Clip run() && {
        std::vector<BodyMoment> moments;
        for (size_t knot = 0; knot < knots_.frames.size(); ++knot) {
            pose(knots_.locals[knot], knots_.poses[knot], nullptr);
            moments.push_back(observe(knot));
        }
        const std::vector<Correction> corrections =
            fit_legs(moments, knots_.rate, is_loop(source_, knots_.poses),
                     [&](std::span<const Correction> first) { amend(moments, first); });

        Recorder recorder(body_.rig.scene, poser_, clip_);
        SourcePlayer player(source_.rig.scene, clip_);
        for (size_t frame = 0, knot = 0; frame < times_.size(); ++frame) {
            if (knot + 1 < knots_.frames.size() && frame == knots_.frames[knot + 1]) ++knot;
            const Correction correction = between_knots(corrections, knots_.frames, knot, frame);
            if (frame == knots_.frames[knot]) {
                pose(knots_.locals[knot], knots_.poses[knot], &correction);
                measure(knot);
            } else {
                const std::vector<Transform>& locals = player.at(times_[frame]).joints;
                pose(locals, model_pose(source_.rig.scene, locals), &correction);
            }
            recorder.record(times_[frame]);
        }
        Clip result = std::move(recorder).finish();
        result.retargeted = fit_;
        return result;
    }

private:
    Linkage calibrated(Linkage linkage) const {
        linkage.node_axes = calibrate(source_, knots_.poses, &footing_, target_.hands_by_knuckles);
        linkage.joint_axes = target_.axes;
        return linkage;
    }

    Vec3 carried_over(Vec3 point) const {
        return rotate(linkage_.turn, point - Vec3{0, footing_.floor, 0}) * linkage_.scale;
    }

    void pose(std::span<const Transform> locals, std::span<const Affine> model, const Correction* correction) {
        const std::array toes{toes_on_floor(source_, footing_, model, 0), toes_on_floor(source_, footing_, model, 1)};
        poser_.pose(locals, model, {carried_over(source_.centre(model)), toes, correction});
    }

    // How far the ankle and the toes have slipped since the last call, beyond the source's. In legs.
    std::array<Vec3, 2> slips(size_t knot, size_t side) {
        const BodySide &ours = body_.roles.sides[side], &theirs = source_.roles.sides[side];
        const auto gap = [&](uint32_t joint, uint32_t node) {
            return (poser_.model()[joint].origin - carried_over(knots_.poses[knot][node].origin)) / body_.leg_metres;
        };
        const Vec3 ankle = gap(ours.leg.end, theirs.leg.end);
        const std::array<Vec3, 2> now{ankle,
                                      ours.toes == kNone || theirs.toes == kNone ? ankle : gap(ours.toes, theirs.toes)};
        const std::array<Vec3, 2> before = knot == 0 ? now : gaps_[side];
        gaps_[side] = now;
        return {now[0] - before[0], now[1] - before[1]};
    }

    BodyMoment observe(size_t knot) {
        const std::vector<Affine>& model = poser_.model();
        BodyMoment moment{.trunk = body_.trunk.lowest(model) / body_.leg_metres};
        for (size_t side = 0; side < 2; ++side) {
            const Limb& limb = body_.roles.sides[side].leg;
            const FootState& foot = footing_.feet[knot][side];
            const auto [ankle, toes] = slips(knot, side);
            const double heel = foot.pivot[0], ball = foot.pivot[1];
            moment.legs[side] = {.thigh = (model[limb.lower].origin - model[limb.upper].origin) / body_.leg_metres,
                                 .shin = (model[limb.end].origin - model[limb.lower].origin) / body_.leg_metres,
                                 .hinge = rotate(poser_.frame(limb.upper), kZ),
                                 .sole = target_.soles[side].lowest(model) / body_.leg_metres,
                                 .wanted_sole = std::max(foot.clearance, 0.0),
                                 .grounded = foot.grounded,
                                 .slip = heel + ball > 0 ? (ankle * heel + toes * ball) / (heel + ball) : Vec3{},
                                 .planted = std::max(foot.planted[0], foot.planted[1])};
        }
        return moment;
    }

    // The fit takes the foot to go rigidly with the ankle, and bones to keep their lengths. But a heel may be weighted
    // to the shin, and under an uneven scale a bone's length changes as it turns.
    void amend(std::span<BodyMoment> moments, std::span<const Correction> corrections) {
        std::array<Vec3, 2> shifts{};
        for (size_t knot = 0; knot < moments.size(); ++knot) {
            pose(knots_.locals[knot], knots_.poses[knot], &corrections[knot]);
            const BodyMoment seen = observe(knot);
            for (size_t side = 0; side < 2; ++side) {
                LegMoment& leg = moments[knot].legs[side];
                const Vec3 shift = ankle_shift(leg, corrections[knot], side);
                leg.sole = seen.legs[side].sole - shift.y;
                leg.slip = seen.legs[side].slip - (shift - shifts[side]);
                shifts[side] = shift;
            }
        }
    }

    // From the finished pose, so that the figures do not rest on the fit's own arithmetic.
    void measure(size_t knot) {
        for (size_t side = 0; side < 2; ++side) {
            const std::array<Vec3, 2> slipped = slips(knot, side);
            for (size_t part = 0; part < 2; ++part) {
                Vec3& drift = drifts_[side][part];
                const bool planted = footing_.feet[knot][side].planted[part] > 0.99;
                drift = planted ? drift + Vec3{slipped[part].x, 0, slipped[part].z} : Vec3{};
                fit_.slide_metres = std::max(fit_.slide_metres, length(drift) * body_.leg_metres);
            }
            for (const Limb BodySide::*limb : {&BodySide::leg, &BodySide::arm}) {
                const Limb &ours = body_.roles.sides[side].*limb, &theirs = source_.roles.sides[side].*limb;
                measure_bone(knot, {ours.upper, ours.lower}, {theirs.upper, theirs.lower});
                measure_bone(knot, {ours.lower, ours.end}, {theirs.lower, theirs.end});
            }
        }
    }

    void measure_bone(size_t knot, std::array<uint32_t, 2> ours, std::array<uint32_t, 2> theirs) {
        if (std::max({ours[0], ours[1], theirs[0], theirs[1]}) == kNone) return;
        const Vec3 a = poser_.model()[ours[1]].origin - poser_.model()[ours[0]].origin;
        const Vec3 b =
            rotate(linkage_.turn, knots_.poses[knot][theirs[1]].origin - knots_.poses[knot][theirs[0]].origin);
        fit_.limb_radians = std::max(fit_.limb_radians, trig::atan2(length(cross(a, b)), dot(a, b)));
    }

    const HumanoidTarget& target_;
    const Body &body_, &source_;
    const Clip& clip_;
    std::span<const double> times_;
    Knots knots_;
    Footing footing_;
    Linkage linkage_;
    Poser poser_;
    std::array<std::array<Vec3, 2>, 2> gaps_{}, drifts_{};
    RetargetFit fit_;
};

}  // namespace

std::optional<std::vector<double>> frame_times(const Clip& clip, size_t most) {
    const double start = first_key_seconds(clip), seconds = clip.duration - start;
    if (seconds <= 0) return std::vector{start};
    const double rate = sampling_rate(clip, kLeastFrameRate),
                 parts = rate < kFitRate - 1 && turns_fast(clip, rate) ? 2 : 1;
    const double intervals = parts * std::max(1.0, std::round(seconds * rate));
    if (intervals >= static_cast<double>(most)) return std::nullopt;
    std::vector<double> times = even_times(seconds, static_cast<size_t>(intervals));
    for (double& time : times) time += start;
    times.back() = clip.duration;
    return times;
}

HumanoidTarget::HumanoidTarget(const Body& target, const Body& source)
    : body(target),
      hands_by_knuckles{target.has_knuckles(0) && source.has_knuckles(0),
                        target.has_knuckles(1) && source.has_knuckles(1)} {
    // A rig that was not saved standing is learnt from its own first clip.
    const Scene& scene = body.rig.scene;
    const bool has_own_clip = !scene.clips.empty() && scene.clips[0].file == scene.file;
    constexpr size_t kMostFrames = 100'000;
    const auto times = body.stands || !has_own_clip ? std::nullopt : frame_times(scene.clips[0], kMostFrames);
    const Knots own(scene, times ? scene.clips[0] : Clip{}, times.value_or(std::vector{0.0}));
    const Footing footing = find_footing(body, own.poses, own.rate);
    axes = calibrate(body, own.poses, body.stands ? nullptr : &footing, hands_by_knuckles);
    soles = soles_at_rest(body, footing);
}

Clip transfer_humanoid(const HumanoidTarget& target, const Body& source, Linkage linkage, const Clip& clip,
                       std::span<const double> times) {
    return HumanoidTransfer(target, source, std::move(linkage), clip, times).run();
}

Clip transfer_creature(const Scene& target, const Scene& source, const Linkage& linkage, const Clip& clip,
                       std::span<const double> times) {
    Poser poser(target, linkage, nullptr);
    Recorder recorder(target, poser, clip);
    SourcePlayer player(source, clip);
    for (const double seconds : times) {
        const std::vector<Transform>& locals = player.at(seconds).joints;
        poser.pose(locals, model_pose(source, locals));
        recorder.record(seconds);
    }
    return std::move(recorder).finish();
}

}  // namespace rigbake::retarget
