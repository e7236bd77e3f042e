#include "bake/motion/loops.h"

#include <fmt/format.h>

#include <algorithm>

#include "bake/motion/fit_track.h"
#include "bake/motion/root_motion.h"
#include "bake/rig/rest.h"
#include "formats/base/codes/play.h"
#include "formats/base/text.h"
#include "formats/scene/edit.h"

namespace rigbake {
namespace {

using KeyValue = std::array<double, 4>;

// The codec measures error this far along each of a joint's axes.
constexpr double kSeamProbeMetres = 0.03;
// A seam below the codec's default tolerance is not worth a note.
constexpr double kSeamWorthANote = 1e-4;
// A seam is large if it passes both of these.
constexpr double kLargeSeamShareOfRig = 0.08, kLargeSeamMetres = 0.01;
// A root that ends this share of the rig's size from its start has travelled, and not merely drifted.
constexpr double kTravelShareOfRig = 0.1;

// Times that were float32 carry its rounding, which shows once the start is taken away: 10.5 - 10.0333 is not 14
// frames. Returns the frame rate that all of them fit within that rounding, or 0.
double rate_within_rounding(const Clip& clip, double start) {
    const std::vector<double> times = key_times(clip);
    const double slack = clip.duration * 0x1p-22;
    return usual_rate(clip.frame_rate,
                      [&](double rate) { return slack * rate < 0.01 && on_frames(times, start, rate, slack * rate); });
}

KeyValue pose_value(const Pose& pose, uint32_t target, Property property) {
    if (property == Property::kWeight) return {pose.weights[target]};
    const Transform& joint = pose.joints[target];
    if (property == Property::kRotation)
        return {joint.rotation.x, joint.rotation.y, joint.rotation.z, joint.rotation.w};
    const Vec3 v = property == Property::kScale ? joint.scale : joint.translation;
    return {v.x, v.y, v.z};
}

// Gives the track a key at each end of the clip and none outside it, leaving its curve as it is.
void span_clip(Track& track, double duration) {
    if (track.times.front() == 0 && track.times.back() == duration) return;
    if (track.interpolation == Interpolation::kStep) {
        const size_t width = component_count(track.property);
        Track steps{track.target, track.property, track.interpolation};
        steps.times = key_times({.duration = duration, .tracks = {track}});
        for (const double seconds : steps.times) {
            const KeyValue value = evaluate_track(track, seconds);
            steps.values.insert(steps.values.end(), value.data(), value.data() + width);
        }
        track = std::move(steps);
        return;
    }
    const ExactCurve curve = [&](double seconds, Side side) { return evaluate_track(track, seconds, side); };
    track = fit_track(track.target, track.property, key_times({.duration = duration, .tracks = {track}}), curve, 1e-6);
}

Quat quat_at(const double* v) { return {v[0], v[1], v[2], v[3]}; }

// A cubic key is its incoming slope, its value and its outgoing slope.
void bend_rotations(Track& track, Quat from, Quat to, double duration) {
    const Vec3 turn = rotation_vector(to * conjugate(from));
    const Quat spin{turn.x / (2 * duration), turn.y / (2 * duration), turn.z / (2 * duration), 0};
    const bool cubic = track.interpolation == Interpolation::kCubic;
    const size_t parts = cubic ? 3 : 1;
    for (size_t key = 0; key < track.times.size(); ++key) {
        const Quat correction = from_rotation_vector(turn * (track.times[key] / duration));
        double* values = &track.values[key * parts * 4];
        const Quat value = correction * quat_at(values + (cubic ? 4 : 0));
        for (size_t part = 0; part < parts; ++part) {
            const Quat q = cubic && part != 1 ? correction * quat_at(values + part * 4) + spin * value : value;
            std::copy_n(KeyValue{q.x, q.y, q.z, q.w}.data(), 4, values + part * 4);
        }
    }
}

void bend_numbers(Track& track, const KeyValue& from, const KeyValue& to, double duration) {
    const size_t width = component_count(track.property);
    const size_t parts = track.interpolation == Interpolation::kCubic ? 3 : 1;
    for (size_t i = 0; i < track.values.size(); ++i) {
        const bool is_slope = parts == 3 && i / width % 3 != 1;
        const double slope = (to[i % width] - from[i % width]) / duration;
        track.values[i] += is_slope ? slope : slope * track.times[i / width / parts];
    }
}

void bend_track(Track& track, KeyValue target, double duration) {
    const KeyValue reached = evaluate_track(track, duration);
    if (reached == target) return;
    span_clip(track, duration);
    // A track of steps takes its last step at the seam, so its other keys stay as they were authored.
    if (track.interpolation != Interpolation::kStep && track.property == Property::kRotation) {
        bend_rotations(track, quat_at(reached.data()), quat_at(target.data()), duration);
    } else if (track.interpolation != Interpolation::kStep) {
        bend_numbers(track, reached, target, duration);
    }
    const size_t width = component_count(track.property);
    double* last = &track.values[track.values.size() - (track.interpolation == Interpolation::kCubic ? 2 : 1) * width];
    if (track.property == Property::kRotation && dot(quat_at(last), quat_at(target.data())) < 0) {
        for (double& part : target) part = -part;
    }
    std::copy_n(target.data(), width, last);
}

// Zero unless the root ends far from where closing will put it.
double travel_lost(const Scene& rig, const Clip& clip, const Pose& reached, const Pose& end) {
    const uint32_t root = find_root_joint(rig, JointCurves(rig, clip));
    if (root == kNone) return 0;
    const std::vector<Affine> wanted = model_pose(rig, end.joints);
    const Box extent = joint_bounds(rest_model(rig));
    const double travel = distance(model_pose(rig, reached.joints)[root].origin, wanted[root].origin);
    return travel > kTravelShareOfRig * length(extent.size()) && travel > kSeamWorthANote ? travel : 0;
}

}  // namespace

double first_key_seconds(const Clip& clip) {
    double first = HUGE_VAL;
    for (const Track& track : clip.tracks) {
        if (track.times.size() > 1) first = std::min(first, track.times.front());
    }
    if (first != HUGE_VAL) return std::clamp(first, 0.0, clip.duration);
    return 0;
}

void trim_start(Clip& clip) {
    const double start = first_key_seconds(clip);
    if (start == 0) return;
    const double rate = rate_within_rounding(clip, start);
    clip = cut_clip(clip, start, clip.duration);
    if (rate == 0) return;
    const auto snap = [rate](double& seconds) { seconds = std::round(seconds * rate) / rate; };
    for (Track& track : clip.tracks) std::for_each(track.times.begin(), track.times.end(), snap);
    snap(clip.duration);
}

Seam measure_seam(const Scene& rig, const Pose& end, const Pose& start) {
    Seam seam;
    const std::vector<Affine> a = model_pose(rig, end.joints), b = model_pose(rig, start.joints);
    for (uint32_t joint = 0; joint < a.size(); ++joint) {
        const Vec3 gap = a[joint].origin - b[joint].origin;
        for (size_t axis = 0; axis < 3; ++axis) {
            const Vec3 swing = (normalised(a[joint].axis(axis)) - normalised(b[joint].axis(axis))) * kSeamProbeMetres;
            const double metres = std::max(length(gap + swing), length(gap - swing));
            if (metres > seam.metres) seam = {metres, joint};
        }
    }
    for (uint32_t morph = 0; morph < end.weights.size(); ++morph) {
        const double gap = std::abs(end.weights[morph] - start.weights[morph]);
        if (gap > seam.weight) seam = {seam.metres, seam.joint, gap, morph};
    }
    return seam;
}

void bend_to_end(const Scene& rig, Clip& clip, const Pose& end) {
    if (clip.duration <= 0) return;
    const Pose rest = rest_pose(rig);
    std::vector<Track> added;
    const JointCurves curves(rig, clip);
    for (uint32_t joint = 0; joint < rig.nodes.size(); ++joint) {
        for (const Property property : {Property::kTranslation, Property::kRotation}) {
            if (curves.track(joint, property)) continue;
            if (pose_value(rest, joint, property) == pose_value(end, joint, property)) continue;
            added.push_back(constant_track(joint, property, rest.joints[joint]));
        }
    }
    clip.tracks.insert(clip.tracks.end(), added.begin(), added.end());
    for (Track& track : clip.tracks) bend_track(track, pose_value(end, track.target, track.property), clip.duration);
}

void close_loop(const Scene& rig, Clip& clip, const MotionSettings& settings, Diagnostics& diagnostics) {
    const std::optional<RootTrack> root = find_root_track(rig, clip, settings, diagnostics);
    if (!root) return;
    const Pose reached = evaluate_clip(rig, clip, clip.duration);
    Pose end = evaluate_clip(rig, clip, 0);
    const RootMove lap = root->at(clip.duration);
    const std::vector<Affine> model = model_pose(rig, end.joints);
    for (const uint32_t joint : root->carried) {
        const uint32_t parent = rig.nodes[joint].parent;
        // Where this fails, taking the root motion out fails too, and says why.
        const auto moved =
            moved_joint(end.joints[joint], parent == kNone ? Affine{} : model[parent], root->matrix(lap), lap.yaw);
        if (moved && !root->keys.empty()) end.joints[joint] = *moved;
    }
    const Seam seam = measure_seam(rig, reached, end);
    if (const double travel = travel_lost(rig, clip, reached, end); travel > 0) {
        diagnostics.warn(codes::kLoopClosed, clip_location(clip),
                         fmt::format("closing the loop took away {} of travel; keep it with --root-motion, or drop it "
                                     "with --in-place",
                                     format_length(travel)));
    } else if (seam.metres > kLargeSeamMetres &&
               seam.metres > kLargeSeamShareOfRig * body_size(rig, find_root_joint(rig, JointCurves(rig, clip)))) {
        diagnostics.warn(codes::kLoopClosed, clip_location(clip),
                         fmt::format("closing the loop spread {} at joint '{}' over the whole clip, which changes the "
                                     "motion; cut it where the poses match, as --find-loop does",
                                     format_length(seam.metres), rig.nodes[seam.joint].name));
    } else if (seam.metres > kSeamWorthANote) {
        diagnostics.note(codes::kLoopClosed, clip_location(clip),
                         fmt::format("closed a seam of {} at joint '{}', spread over the whole clip",
                                     format_length(seam.metres), rig.nodes[seam.joint].name));
    }
    bend_to_end(rig, clip, end);
    clip.closed = true;
}

}  // namespace rigbake
