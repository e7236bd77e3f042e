#include "bake/motion/root_motion.h"

#include <fmt/format.h>

#include <algorithm>

#include "bake/motion/fit_track.h"
#include "formats/base/codes/play.h"
#include "formats/rbk/convert.h"

namespace rigbake {
namespace {

// How near the rewritten tracks keep to the exact remainder, in metres or radians. It adds to the codec's error, and
// is about what float32 loses on a rig of human size.
constexpr double kRemainderSlack = 3e-7;
// Exporters leave a uniform scale uneven by a few float32 roundings.
constexpr double kUnevenScaleSlack = 1e-5;
// Shares of the rig's size, or of a half turn: how far a clip that travels ends from its start, and how far one in
// place may sway.
constexpr double kLeastTravelShare = 0.02, kLargestSwayShare = 0.3;

double largest_scale(const Affine& m) { return std::max({length(m.x), length(m.y), length(m.z)}); }

// The tracks of one carried joint, less the root track and moved by `shift`. Returns false if they cannot be had.
bool fit_remainder(const Scene& rig, const JointCurves& curves, const RootTrack& root, uint32_t joint, Vec3 shift,
                   std::vector<Track>& tracks) {
    const uint32_t parent = rig.nodes[joint].parent;
    bool possible = true;
    const auto remainder = [&](double seconds, Side side) {
        const RootMove move = root.at(seconds, side);
        Affine back = inverse(root.matrix(move)).value_or(Affine{});
        back.origin += shift;
        const auto local =
            moved_joint(curves.local(joint, seconds, side), curves.model(parent, seconds, side), back, -move.yaw);
        possible = possible && local.has_value();
        return possible ? local.value_or(Transform{}) : Transform{};
    };
    std::vector<double> times = curves.key_times(joint);
    for (const auto& key : root.keys) times.push_back(key.seconds);
    std::sort(times.begin(), times.end());
    times.erase(std::unique(times.begin(), times.end()), times.end());
    const ExactCurve translation = [&](double seconds, Side side) {
        const Vec3 t = remainder(seconds, side).translation;
        return std::array{t.x, t.y, t.z, 0.0};
    };
    const ExactCurve rotation = [&](double seconds, Side side) {
        const Quat q = remainder(seconds, side).rotation;
        return std::array{q.x, q.y, q.z, q.w};
    };
    const double metres_per_unit = largest_scale(curves.model(parent, 0));
    tracks.push_back(fit_track(joint, Property::kTranslation, times, translation, kRemainderSlack / metres_per_unit));
    if (std::any_of(root.keys.begin(), root.keys.end(), [](const auto& key) { return key.yaw != 0; })) {
        tracks.push_back(fit_track(joint, Property::kRotation, times, rotation, kRemainderSlack));
    }
    return possible;
}

// A sway that comes back is not travel, but a round trip is.
bool goes_anywhere(const Scene& rig, const RootTrack& root) {
    if (root.keys.empty()) return false;
    const double size = body_size(rig, root.joint);
    const auto is_away = [&](const rbk::layout::RootKey& key, double share) {
        return length(to_vec3(key.travel)) > share * size || std::abs(key.yaw) > share * kPi;
    };
    return is_away(root.keys.back(), kLeastTravelShare) ||
           std::ranges::any_of(root.keys, [&](const auto& key) { return is_away(key, kLargestSwayShare); });
}

}  // namespace

std::optional<Transform> moved_joint(const Transform& local, const Affine& parent, const Affine& move, double yaw) {
    const std::optional<Affine> to_parent = inverse(parent);
    if (!to_parent) return std::nullopt;
    Transform result = local;
    const Vec3 position = transform_point(parent, local.translation);
    result.translation += transform_vector(*to_parent, transform_point(move, position) - position);
    if (yaw == 0) return result;
    const Vec3 up = normalised(transform_vector(*to_parent, {0, 1, 0}));
    const Quat turn = axis_angle(up, determinant(parent) < 0 ? -yaw : yaw);
    const Affine wanted = move * parent, reached = parent * to_affine({{}, turn});
    for (size_t axis = 0; axis < 3; ++axis) {
        if (distance(wanted.axis(axis), reached.axis(axis)) > kUnevenScaleSlack * largest_scale(parent))
            return std::nullopt;
    }
    result.rotation = normalised(turn * local.rotation);
    return result;
}

bool take_out(const Scene& rig, Clip& clip, const RootTrack& root, Vec3 shift, Diagnostics& diagnostics) {
    std::vector<Track> tracks;
    const JointCurves curves(rig, clip);
    for (const uint32_t joint : root.carried) {
        if (fit_remainder(rig, curves, root, joint, shift, tracks)) continue;
        return diagnostics.error(
            codes::kRootUnevenScale, clip_location(clip),
            fmt::format("the parents of joint '{}' are scaled unevenly or to zero, so root motion cannot "
                        "be taken from it; apply their scale before export, or leave out yaw",
                        rig.nodes[joint].name));
    }
    for (Track& track : tracks) put_track(clip, std::move(track));
    return true;
}

void extract_root_motion(const Scene& rig, Clip& clip, const MotionSettings& settings, BakedMotion& baked,
                         Diagnostics& diagnostics) {
    const std::optional<RootTrack> root = find_root_track(rig, clip, settings, diagnostics);
    if (root && settings.root_motion.any() && !settings.in_place && !goes_anywhere(rig, *root)) {
        diagnostics.note(codes::kNoTravel, clip_location(clip),
                         fmt::format("'{}' stays in place, so its root motion takes the character nowhere; move the "
                                     "character from the game, or export the clip with its travel",
                                     clip.name));
    }
    if (!root || root->joint == kNone || (root->keys.empty() && !settings.root_centre)) return;
    Vec3 shift;
    if (settings.root_centre) {
        shift = widen(narrow(JointCurves(rig, Clip{}).model(root->joint, 0).origin)) - root->pivot;
        shift.y = 0;
    }
    if (!take_out(rig, clip, *root, shift, diagnostics)) return;
    if (settings.in_place || root->keys.empty()) return;
    baked.root_joint = root->joint;
    baked.pivot = root->pivot + shift;
    baked.root_keys = root->keys;
}

}  // namespace rigbake
