#include "bake/motion/lock_feet.h"

#include <algorithm>
#include <map>

#include "bake/motion/fit_track.h"
#include "bake/motion/two_bones.h"
#include "bake/rig/humanoid.h"
#include "bake/rig/sampling.h"
#include "formats/scene/edit.h"

namespace rigbake {
namespace {

// A contact is not ended by a break, nor made by a touch, that is shorter than these.
constexpr double kShortestBreakSeconds = 0.06, kShortestContactSeconds = 0.03;
// A foot takes this long to get up to its own speed, and the pelvis to sink.
constexpr double kEaseSeconds = 0.2;
// A leg is not pulled straighter than this share of its length, nor a foot further than this share of it.
constexpr double kStraightestLeg = 0.98, kLongestPull = 0.6;

// The frames from `first` up to `end`.
struct Contact {
    size_t first = 0, end = 0;
};

// A loop is laid out three times, so that the middle lap has its neighbours.
std::vector<Contact> contacts_of(const Footing& footing, const Soles& soles, size_t foot, size_t laps) {
    const std::vector<FootFrame>& frames = footing.feet[foot];
    const auto seconds = [&](size_t count) { return static_cast<double>(count) * footing.times[1]; };
    std::vector<Contact> contacts;
    for (size_t i = 0; i < laps * frames.size(); ++i) {
        if (!is_planted(footing, soles, frames[i % frames.size()])) continue;
        const bool goes_on =
            !contacts.empty() && (contacts.back().end == i || seconds(i - contacts.back().end) < kShortestBreakSeconds);
        if (!goes_on) contacts.push_back({i, i});
        contacts.back().end = i + 1;
    }
    std::erase_if(contacts, [&](Contact each) { return seconds(each.end - each.first) < kShortestContactSeconds; });
    return contacts;
}

// Where the sole has slid to, at each time of the contact.
std::vector<Vec3> drift_in(const Footing& footing, size_t foot, Contact contact) {
    const std::vector<FootFrame>& frames = footing.feet[foot];
    std::vector<Vec3> drift{{}};
    for (size_t i = contact.first; i < contact.end; ++i)
        drift.push_back(drift.back() + (frames[i % frames.size()].slide - footing.belt) * footing.times[1]);
    return drift;
}

double worst_drift(const Footing& footing, size_t foot, std::span<const Contact> contacts) {
    double worst = 0;
    for (const Contact contact : contacts) {
        Box box;
        for (const Vec3 place : drift_in(footing, foot, contact)) box.add(place);
        worst = std::max(worst, length(box.size()));
    }
    return worst;
}

// Joins the shifts of two contacts through the swing between them, with no jump in speed at either end.
void bridge(std::vector<Vec3>& shifts, size_t from, size_t to, double ease_frames) {
    const Vec3 leaving = shifts[from] - shifts[from - 1], arriving = shifts[to + 1] - shifts[to];
    const auto span = static_cast<double>(to - from);
    const auto lead = [ease = std::min(span, ease_frames)](double frames) {
        return frames * std::max(0.0, 1 - frames / ease) * (1 - frames / ease);
    };
    for (size_t i = from + 1; i < to; ++i) {
        const auto passed = static_cast<double>(i - from);
        const double u = passed / span;
        shifts[i] = lerp(shifts[from], shifts[to], u * u * (3 - 2 * u)) + leaving * lead(passed) -
                    arriving * lead(span - passed);
    }
}

// How far the foot must move at each time.
std::vector<Vec3> foot_shifts(const Footing& footing, size_t foot, std::span<const Contact> contacts, size_t laps) {
    const size_t frames = footing.times.size() - 1;
    std::vector<Vec3> shifts(laps * frames + 1);
    for (size_t index = 0; index < contacts.size(); ++index) {
        const Contact contact = contacts[index];
        const std::vector<Vec3> drift = drift_in(footing, foot, contact);
        Box box;
        for (const Vec3 place : drift) box.add(place);
        for (size_t i = 0; i < drift.size(); ++i) shifts[contact.first + i] = box.centre() - drift[i];
        if (index == 0) std::fill_n(shifts.begin(), contact.first, shifts[contact.first]);
        if (index > 0) bridge(shifts, contacts[index - 1].end, contact.first, kEaseSeconds / footing.times[1]);
        if (index + 1 == contacts.size()) std::fill(shifts.begin() + contact.end, shifts.end(), shifts[contact.end]);
    }
    const auto lap = shifts.begin() + laps / 2 * frames;
    return {lap, lap + frames + 1};
}

// A smooth curve that is nowhere below `needed`.
std::vector<double> eased_above(const std::vector<double>& needed, size_t reach, bool loops) {
    const size_t last = needed.size() - 1;
    const auto spread = [&](const std::vector<double>& values, bool greatest) {
        std::vector<double> result(values.size());
        for (size_t i = 0; i <= last; ++i) {
            for (size_t step = 0; step <= 2 * reach; ++step) {
                const size_t at = loops ? (i + step + reach * last - reach) % last
                                        : std::clamp(i + step, reach, last + reach) - reach;
                result[i] = greatest ? std::max(result[i], values[at])
                                     : result[i] + values[at] / static_cast<double>(2 * reach + 1);
            }
        }
        return result;
    };
    return spread(spread(needed, true), false);
}

struct Leg {
    Limb joints;  ///< Without bones if the foot has no two above it.
    bool carries_foot = false;
    Vec3 hinge;  ///< In the upper bone's space.
    std::vector<Vec3> shifts;
};

Limb limb_of(const Scene& rig, const Humanoid& body, uint32_t foot) {
    for (const BodySide& side : body.sides) {
        if (side.leg.end == foot && side.leg.has_bones()) return side.leg;
    }
    const uint32_t knee = rig.nodes[foot].parent, hip = knee == kNone ? kNone : rig.nodes[knee].parent;
    return hip == kNone || rig.nodes[hip].parent == kNone ? Limb{.end = foot} : Limb{hip, knee, foot};
}

// The lowest joint above all of the legs, or the hips if those are above it.
uint32_t pelvis_of(const RestScene& rig, const Humanoid& body, std::span<const Leg> legs) {
    uint32_t pelvis = kNone;
    for (const Leg& leg : legs) {
        if (!leg.joints.has_bones()) continue;
        if (pelvis == kNone) pelvis = rig.scene.nodes[leg.joints.upper].parent;
        while (pelvis != kNone && !rig.descends(leg.joints.upper, pelvis)) pelvis = rig.scene.nodes[pelvis].parent;
    }
    return pelvis != kNone && body.hips != kNone && rig.descends(pelvis, body.hips) ? body.hips : pelvis;
}

// Learns each knee's hinge from how it bends, and returns how far the pelvis must sink at each time.
std::vector<double> survey_legs(const JointCurves& curves, std::span<const double> times, std::span<Leg> legs) {
    std::vector<double> drops(times.size());
    for (Leg& leg : legs) {
        for (size_t i = 0; leg.joints.has_bones() && i < times.size(); ++i) {
            const Affine upper = curves.model(leg.joints.upper, times[i]);
            const Vec3 knee = curves.model(leg.joints.lower, times[i]).origin;
            const Vec3 ankle = curves.model(leg.joints.end, times[i]).origin;
            leg.hinge += transform_vector(inverse(upper).value_or(Affine{}), cross(knee - upper.origin, ankle - knee));
            const double whole = distance(upper.origin, knee) + distance(knee, ankle);
            if (const double pull = length(leg.shifts[i]); pull > kLongestPull * whole)
                leg.shifts[i] = leg.shifts[i] * (kLongestPull * whole / pull);
            const double reach = std::max(kStraightestLeg * whole, distance(upper.origin, ankle));
            const Vec3 way = ankle + leg.shifts[i] - upper.origin;
            const double depth = std::sqrt(std::max(reach * reach - way.x * way.x - way.z * way.z, reach * reach / 4));
            drops[i] = std::max(drops[i], -way.y - depth);
        }
    }
    return drops;
}

// Changes single joints of a clip in model space, one time after another, and gathers their new keys.
class JointRewriter {
public:
    JointRewriter(const Scene& rig, const JointCurves& curves) : rig_(rig), curves_(curves) {}

    void turn(uint32_t joint, double seconds, Quat turn) {
        const Affine parent = curves_.model(rig_.nodes[joint].parent, seconds);
        const Vec3 wanted = rotation_vector(turn);
        const Vec3 axis = normalised(transform_vector(inverse(parent).value_or(Affine{}), wanted));
        Transform local = curves_.local(joint, seconds);
        local.rotation = axis_angle(axis, determinant(parent) < 0 ? -length(wanted) : length(wanted)) * local.rotation;
        add_key(joint, Property::kRotation, seconds, local);
    }

    void shift(uint32_t joint, double seconds, Vec3 shift) {
        Transform local = curves_.local(joint, seconds);
        local.translation +=
            transform_vector(inverse(curves_.model(rig_.nodes[joint].parent, seconds)).value_or(Affine{}), shift);
        add_key(joint, Property::kTranslation, seconds, local);
    }

    /// The curves must not be used afterwards.
    void write_to(Clip& clip) {
        for (auto& [key, track] : tracks_) put_track(clip, std::move(track));
    }

private:
    // Where two feet share a joint, the first has it.
    void add_key(uint32_t joint, Property property, double seconds, const Transform& local) {
        Track& track = tracks_.try_emplace({joint, property}, Track{joint, property}).first->second;
        if (track.times.empty() || track.times.back() < seconds) append_key(track, seconds, local);
    }

    const Scene& rig_;
    const JointCurves& curves_;
    std::map<std::pair<uint32_t, Property>, Track> tracks_;
};

void bend_legs(const RestScene& rig, const Humanoid& body, Clip& clip, std::span<const double> times,
               std::span<Leg> legs) {
    const JointCurves curves(rig.scene, clip);
    const uint32_t pelvis = pelvis_of(rig, body, legs);
    const std::vector<double> drops = eased_above(
        survey_legs(curves, times, legs), static_cast<size_t>(std::min(kEaseSeconds / times[1], 64.0)), clip.loops);
    JointRewriter rewriter(rig.scene, curves);
    for (size_t i = 0; i < times.size(); ++i) {
        const double seconds = times[i];
        const Vec3 drop{0, pelvis == kNone ? 0 : -drops[i], 0};
        if (pelvis != kNone) rewriter.shift(pelvis, seconds, drop);
        for (const Leg& leg : legs) {
            const auto [upper, lower, foot] = leg.joints;
            const bool sinks = pelvis != kNone && rig.descends(foot, pelvis);
            if (!leg.carries_foot) rewriter.shift(foot, seconds, sinks ? leg.shifts[i] - drop : leg.shifts[i]);
            if (!leg.joints.has_bones()) continue;
            const Affine thigh = curves.model(upper, seconds);
            const TwoBones limb{thigh.origin, curves.model(lower, seconds).origin, curves.model(foot, seconds).origin,
                                normalised(transform_vector(thigh, leg.hinge), {1, 0, 0})};
            const LimbTurns turns = reach_for(limb, limb.ankle + leg.shifts[i] - drop);
            rewriter.turn(upper, seconds, turns.upper);
            rewriter.turn(lower, seconds, conjugate(turns.upper) * turns.lower);
            if (leg.carries_foot) rewriter.turn(foot, seconds, conjugate(turns.lower));
        }
    }
    rewriter.write_to(clip);
}

}  // namespace

LockedFeet lock_feet(const Scene& rig, Clip& clip, const Soles& soles) {
    if (clip.duration <= 0) return {};
    const RestScene rest(rig);
    const Humanoid body = find_humanoid(rest);
    const Footing footing = find_footing(rig, clip, soles);
    const size_t laps = clip.loops ? 3 : 1;
    std::vector<Leg> legs;
    for (size_t foot = 0; foot < soles.feet.size(); ++foot) {
        const Limb limb = limb_of(rig, body, soles.feet[foot].foot);
        legs.push_back({limb,
                        limb.has_bones() && rest.descends(limb.end, limb.lower),
                        {},
                        foot_shifts(footing, foot, contacts_of(footing, soles, foot, laps), laps)});
    }
    bend_legs(rest, body, clip, footing.times, legs);

    Footing after = find_footing(rig, clip, soles, footing.times);
    after.belt = footing.belt;
    LockedFeet locked;
    for (size_t foot = 0; foot < legs.size(); ++foot) {
        const std::vector<Contact> contacts = contacts_of(footing, soles, foot, 1);
        locked.slide_before = std::max(locked.slide_before, worst_drift(footing, foot, contacts));
        locked.slide_after = std::max(locked.slide_after, worst_drift(after, foot, contacts));
    }
    return locked;
}

}  // namespace rigbake
