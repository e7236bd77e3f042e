#include "bake/motion/root_track.h"

#include <algorithm>

#include "bake/rig/names.h"
#include "bake/rig/rest.h"
#include "formats/base/trig.h"
#include "formats/rbk/convert.h"

namespace rigbake {
namespace {

using rbk::layout::RootKey;

// Less than this, in metres or radians, is an exporter's rounding and not a move.
constexpr double kLeastRootMove = 1e-4;
// How far the keys that are kept may pass from those that are dropped, in metres or radians. What they miss stays in
// the pose, so this adds no error.
constexpr double kRootKeySlack = 5e-4;
// Curves between keys are followed in steps no longer than this, by halving.
constexpr double kLongestRootStep = 0.05;
constexpr int kMostRootSteps = 64;
// The search for the next key to keep looks this far ahead, which keeps its time linear.
constexpr size_t kRootKeyReach = 256;
// Within about 37 degrees of upside down a joint has no heading to speak of, and the last one is held.
constexpr double kLeastUprightness = 0.1;

// How far a joint's own track takes it from its first key: metres in the model, or radians.
double excursion(const Scene& rig, const JointCurves& curves, uint32_t joint, Property property) {
    const Track* track = curves.track(joint, property);
    if (!track) return 0;
    const Affine parent = curves.model(rig.nodes[joint].parent, 0);
    const auto first = evaluate_track(*track, 0);
    double most = 0;
    for (const double seconds : track->times) {
        const auto [x, y, z, w] = evaluate_track(*track, seconds);
        most = std::max(most, property == Property::kRotation
                                  ? angle_between({first[0], first[1], first[2], first[3]}, {x, y, z, w})
                                  : length(transform_vector(parent, {x - first[0], y - first[1], z - first[2]})));
    }
    return most;
}

std::vector<double> root_sample_times(const std::vector<double>& key_times) {
    std::vector<double> times{key_times.front()};
    for (size_t i = 1; i < key_times.size(); ++i) {
        const double span = key_times[i] - key_times[i - 1];
        int steps = 1;
        while (span > kLongestRootStep * steps && steps < kMostRootSteps) steps *= 2;
        for (int step = 1; step < steps; ++step) times.push_back(key_times[i - 1] + span * step / steps);
        times.push_back(key_times[i]);
    }
    return times;
}

RootKey root_key(double seconds, RootMove move) {
    RootKey key{seconds + 0.0, {}, narrow(move.yaw)};
    store_floats(key.travel, move.travel);
    return key;
}

RootMove move_of(const RootKey& key) { return {to_vec3(key.travel), key.yaw}; }

RootMove between_root_keys(const RootKey& a, const RootKey& b, double seconds) {
    const double u = b.seconds > a.seconds ? std::clamp((seconds - a.seconds) / (b.seconds - a.seconds), 0.0, 1.0) : 0;
    return {lerp(to_vec3(a.travel), to_vec3(b.travel), u), a.yaw + (double{b.yaw} - a.yaw) * u};
}

bool moves_differ(RootMove a, RootMove b, double slack) {
    return distance(a.travel, b.travel) > slack || std::abs(a.yaw - b.yaw) > slack;
}

// The heading is the twist about Y of the joint's turn since the start, counted on through whole turns.
std::vector<RootKey> follow_joint(const JointCurves& curves, uint32_t joint, const RootAxes& axes) {
    const Transform start = decompose(curves.model(joint, 0));
    std::vector<RootKey> keys;
    RootMove move;
    for (const double seconds : root_sample_times(curves.key_times(joint))) {
        for (const Side side : {Side::kBefore, Side::kAfter}) {
            if (side == Side::kBefore && keys.empty()) continue;
            const Transform now = decompose(curves.model(joint, seconds, side));
            for (size_t axis = 0; axis < 3; ++axis) {
                if (axes.travel[axis]) move.travel[axis] = now.translation[axis] - start.translation[axis];
            }
            const Quat turn = now.rotation * conjugate(start.rotation);
            if (axes.yaw && !keys.empty() && turn.y * turn.y + turn.w * turn.w > kLeastUprightness) {
                const double change = 2 * trig::atan2(turn.y, turn.w) - move.yaw;
                move.yaw += change - 2 * kPi * std::round(change / (2 * kPi));
            }
            const RootKey key = root_key(seconds, move);
            if (side == Side::kBefore || keys.empty() ||
                moves_differ(move_of(key), move_of(keys.back()), kRootKeySlack)) {
                keys.push_back(key);
            }
        }
    }
    return keys;
}

// The same end, reached at one speed and one rate of turning: along a line, or an arc.
void make_steady(std::vector<RootKey>& keys) {
    const RootKey last = keys.back();
    if (last.seconds <= 0) return;
    const RootMove end = move_of(last);
    const double whole_chord = trig::sin(end.yaw / 2);
    // An arc of about a whole turn ends where it began whatever its size, so its end says nothing of it.
    const bool is_arc = std::abs(end.yaw) > kLeastRootMove && std::abs(end.yaw) < 1.5 * kPi;
    for (RootKey& key : keys) {
        const double u = key.seconds / last.seconds;
        Vec3 travel = end.travel * u;
        if (is_arc) {
            const Vec3 flat{end.travel.x, 0, end.travel.z};
            const Vec3 chord = rotate(axis_angle({0, 1, 0}, end.yaw * (u - 1) / 2), flat);
            travel = chord * (trig::sin(end.yaw * u / 2) / whole_chord) + Vec3{0, travel.y, 0};
        }
        key = root_key(key.seconds, {travel, end.yaw * u});
    }
}

std::vector<RootKey> fewest_root_keys(const std::vector<RootKey>& keys) {
    const auto spans = [&](size_t from, size_t to) {
        for (size_t i = from + 1; i < to; ++i) {
            const RootMove line = between_root_keys(keys[from], keys[to], keys[i].seconds);
            if (moves_differ(line, move_of(keys[i]), kRootKeySlack)) return false;
        }
        return true;
    };
    if (keys.size() > 2 && spans(0, keys.size() - 1)) return {keys.front(), keys.back()};
    std::vector<RootKey> kept{keys.front()};
    for (size_t from = 0; from + 1 < keys.size();) {
        size_t to = from + 1;
        while (to + 1 < keys.size() && to - from < kRootKeyReach && spans(from, to + 1)) ++to;
        kept.push_back(keys[to]);
        from = to;
    }
    return kept;
}

}  // namespace

RootMove RootTrack::at(double seconds, Side side) const {
    if (keys.empty()) return {};
    const auto next = std::partition_point(keys.begin(), keys.end(), [&](const RootKey& key) {
        return side == Side::kAfter ? key.seconds <= seconds : key.seconds < seconds;
    });
    if (next == keys.begin()) return move_of(keys.front());
    return next == keys.end() ? move_of(keys.back()) : between_root_keys(next[-1], *next, seconds);
}

Affine RootTrack::matrix(RootMove move) const {
    const Quat turn = axis_angle({0, 1, 0}, move.yaw);
    return to_affine({move.travel + (pivot - rotate(turn, pivot)), turn});
}

RootAxes chosen_axes(const MotionSettings& settings) {
    return settings.in_place && !settings.root_motion.any() ? RootAxes{{true, false, true}} : settings.root_motion;
}

// Of the joints that move, the one with the most below it; but one that holds most of those and goes much further
// takes its place, as hips do under a root that only trembles.
uint32_t find_root_joint(const Scene& rig, const JointCurves& curves) {
    const auto count = static_cast<uint32_t>(rig.nodes.size());
    std::vector<uint32_t> sizes(count, 1);
    for (uint32_t joint = count; joint-- > 0;) {
        if (rig.nodes[joint].parent != kNone) sizes[rig.nodes[joint].parent] += sizes[joint];
    }
    std::vector<uint32_t> order(count);
    for (uint32_t joint = 0; joint < count; ++joint) order[joint] = joint;
    std::stable_sort(order.begin(), order.end(), [&](uint32_t a, uint32_t b) { return sizes[a] > sizes[b]; });
    // A hand or a prop that moves while the trunk stands still does not carry the body.
    std::erase_if(order,
                  [&, most = count > 0 ? sizes[order[0]] : 0](uint32_t joint) { return 3 * sizes[joint] < most; });
    for (const Property property : {Property::kTranslation, Property::kRotation}) {
        uint32_t best = kNone;
        double best_reach = 0;
        for (const uint32_t joint : order) {
            if (best != kNone && (property == Property::kRotation || 2 * sizes[joint] <= sizes[best])) break;
            const double reach = excursion(rig, curves, joint, property);
            if (reach <= std::max(kLeastRootMove, 2 * best_reach)) continue;
            best = joint;
            best_reach = reach;
        }
        if (best != kNone) return best;
    }
    return kNone;
}

double body_size(const Scene& rig, uint32_t root) {
    const std::vector<Affine> model = rest_model(rig);
    std::vector<bool> below(model.size());
    Box box;
    for (uint32_t joint = 0; joint < model.size(); ++joint) {
        const uint32_t parent = rig.nodes[joint].parent;
        below[joint] = joint == root || (parent == kNone ? root == kNone : below[parent]);
        if (below[joint]) box.add(model[joint].origin);
    }
    return longest_side(box);
}

std::vector<uint32_t> carried_joints(const Scene& rig, const JointCurves& curves, uint32_t root) {
    std::vector<uint32_t> carried;
    std::vector<bool> covered(rig.nodes.size());
    for (uint32_t joint = 0; joint < rig.nodes.size(); ++joint) {
        const uint32_t parent = rig.nodes[joint].parent;
        covered[joint] = parent != kNone && covered[parent];
        if (covered[joint]) continue;
        covered[joint] = joint == root || excursion(rig, curves, joint, Property::kTranslation) > kLeastRootMove;
        if (covered[joint]) carried.push_back(joint);
    }
    return carried;
}

std::optional<RootTrack> find_root_track(const Scene& rig, const Clip& clip, const MotionSettings& settings,
                                         Diagnostics& diagnostics) {
    const RootAxes axes = chosen_axes(settings);
    RootTrack track;
    if (!settings.root_joint.name.empty()) {
        const auto named = resolve_name(settings.root_joint, rig.nodes, "joint", diagnostics);
        if (!named) return std::nullopt;
        track.joint = *named;
    }
    if (!axes.any()) return RootTrack{};
    const JointCurves curves(rig, clip);
    if (track.joint == kNone) track.joint = find_root_joint(rig, curves);
    if (track.joint == kNone) return track;
    track.carried = carried_joints(rig, curves, track.joint);
    track.pivot = widen(narrow(curves.model(track.joint, 0).origin));
    std::vector<RootKey> keys = follow_joint(curves, track.joint, axes);
    if (settings.root_steady) make_steady(keys);
    const auto has_moved = [](const RootKey& key) { return moves_differ(move_of(key), {}, kLeastRootMove); };
    if (std::any_of(keys.begin(), keys.end(), has_moved)) track.keys = fewest_root_keys(keys);
    return track;
}

}  // namespace rigbake
