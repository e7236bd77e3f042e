#include "bake/compact/tracks.h"

#include <bit>

#include "bake/compact/grid.h"
#include "bake/compact/rotations.h"
#include "bake/rig/sampling.h"
#include "formats/scene/edit.h"

namespace rigbake {
namespace {

// The shares of a joint's limit that may go on holding a track still, on rounding one that nothing corrects, and on
// rounding a translation or a morph's weight. These and those below were the best of a few on the test corpus; none
// can break the bound, which is measured afterwards.
constexpr double kStillShare = 0.15, kUncorrectedShare = 0.15, kTranslationShare = 0.6, kMorphShare = 0.3;
// A translation takes up its parents' error only once that is this share of the limit, since it gains noise by it.
constexpr double kCorrectedShare = 0.3;
// How many times of a track show where the joints below it are.
constexpr size_t kCarriedPoses = 6;

std::span<const double> key_value(const Track& track, size_t key) {
    const size_t width = component_count(track.property);
    return std::span(track.values)
        .subspan((track.interpolation == Interpolation::kCubic ? 3 * key + 1 : key) * width, width);
}

Vec3 key_vector(std::span<const double> value) { return {value[0], value[1], value[2]}; }
Quat key_rotation(std::span<const double> value) { return normalised(Quat{value[0], value[1], value[2], value[3]}); }

// The furthest that a track goes from one value, in its own units or in radians.
double furthest_from(const Track& track, std::span<const double> from) {
    const size_t width = from.size();
    double furthest = 0, steepest = 0;
    for (size_t key = 0; key < track.times.size(); ++key) {
        const std::span<const double> value = key_value(track, key);
        if (track.property == Property::kRotation) {
            const Quat turn = key_rotation(value) * conjugate(key_rotation(from));
            // A spline between opposite signs does not stay where it is.
            const bool flips = track.interpolation == Interpolation::kCubic &&
                               dot(key_rotation(value), key_rotation(key_value(track, 0))) < 0;
            furthest = std::max(furthest, flips ? kPi : 2 * length({turn.x, turn.y, turn.z}));
        } else {
            furthest = std::max(
                furthest, width == 1 ? std::abs(value[0] - from[0]) : distance(key_vector(value), key_vector(from)));
        }
        for (size_t i = 0; track.interpolation == Interpolation::kCubic && i < width; ++i)
            steepest = std::max({steepest, std::abs((value.data() - width)[i]), std::abs((value.data() + width)[i])});
    }
    return furthest + steepest * (track.times.back() - track.times.front());
}

double largest_component(const Track* track, Vec3 rest) {
    double largest = std::max({std::abs(rest.x), std::abs(rest.y), std::abs(rest.z)});
    for (size_t key = 0; track && key < track->times.size(); ++key) {
        for (const double part : key_value(*track, key)) largest = std::max(largest, std::abs(part));
    }
    return largest;
}

// Of many points, those that lie furthest in each of 26 directions, among those that hand on and those that do not.
std::vector<CarriedPoint> outermost(const std::vector<CarriedPoint>& points) {
    std::vector<bool> kept(points.size());
    for (int way = 0; way < 2 * 27; ++way) {
        const Vec3 direction{way % 3 - 1.0, way / 3 % 3 - 1.0, way / 9 % 3 - 1.0};
        size_t best = points.size();
        for (size_t i = 0; i < points.size(); ++i) {
            if (points[i].hands_on != (way >= 27)) continue;
            if (best == points.size() || dot(points[i].source - points[best].source, direction) > 0) best = i;
        }
        if (best < points.size()) kept[best] = true;
    }
    std::vector<CarriedPoint> result;
    for (size_t i = 0; i < points.size(); ++i) {
        if (kept[i]) result.push_back(points[i]);
    }
    return result;
}

class TrackRounder {
public:
    TrackRounder(const ErrorMeter& meter, const Clip& clip, std::span<const double> limits)
        : meter_(meter), nodes_(meter.rig().nodes), limits_(limits), result_{clip}, joints_(nodes_.size()) {
        for (size_t i = 0; i < clip.tracks.size(); ++i) {
            const Track& track = clip.tracks[i];
            if (track.property == Property::kWeight) continue;
            joints_[track.target].source[static_cast<size_t>(track.property)] = &track;
            joints_[track.target].rounded[static_cast<size_t>(track.property)] = &result_.clip.tracks[i];
        }
        survey();
    }

    RoundedClip run() && {
        for (Track& track : result_.clip.tracks) round_alone(track);
        for (size_t joint = nodes_.size(); joint-- > 0;) {
            if (nodes_[joint].parent == kNone) continue;
            const Joint& own = joints_[joint];
            joints_[nodes_[joint].parent].waiting_below += own.waiting_below + own.waits[0] + own.waits[1];
        }
        for (uint32_t joint = 0; joint < nodes_.size(); ++joint) {
            if (joints_[joint].waits[0]) round_translation(joint);
            if (joints_[joint].waits[1]) round_rotation_track(joint);
        }
        return std::move(result_);
    }

private:
    struct Joint {
        std::array<const Track*, 3> source{};  // these three by property
        std::array<Track*, 3> rounded{};
        std::array<double, 3> levers{};  // the most that a unit or a radian moves any point, in metres
        std::array<bool, 2> waits{};     // whether its translation and its rotation are rounded after its parent's
        uint32_t waiting_below = 0, depth = 0;
        std::vector<uint32_t> children;
    };
    // One joint's matrices at some times.
    struct Frames {
        uint32_t joint = kNone;
        const std::vector<double>* times = nullptr;
        std::vector<Affine> source, rounded;
    };

    void survey() {
        std::vector<double> scales(nodes_.size()), reach(nodes_.size());
        for (uint32_t joint = 0; joint < nodes_.size(); ++joint) {
            Joint& own = joints_[joint];
            scales[joint] = largest_component(own.source[2], nodes_[joint].rest.scale);
            if (scales[joint] == 0) scales[joint] = 1;
            own.levers[0] = 1;
            if (const uint32_t parent = nodes_[joint].parent; parent != kNone) {
                own.levers[0] = joints_[parent].levers[0] * scales[parent];
                own.depth = joints_[parent].depth + 1;
                joints_[parent].children.push_back(joint);
            }
        }
        for (size_t joint = nodes_.size(); joint-- > 0;) {
            Joint& own = joints_[joint];
            reach[joint] = std::max(reach[joint], meter_.radius(static_cast<uint32_t>(joint)));
            own.levers[2] = own.levers[0] * reach[joint];
            own.levers[1] = own.levers[2] * scales[joint];
            const uint32_t parent = nodes_[joint].parent;
            if (parent == kNone) continue;
            const double offset = own.source[0] ? furthest_from(*own.source[0], std::array{0.0, 0.0, 0.0})
                                                : length(nodes_[joint].rest.translation);
            reach[parent] = std::max(reach[parent], offset + scales[joint] * reach[joint]);
        }
    }

    void set_rotations(Track& track, RoundedRotations rounded) {
        track.values.clear();
        for (const auto& [x, y, z, w] : rounded.values) track.values.insert(track.values.end(), {x, y, z, w});
        if (!rounded.codes.empty()) result_.codes[track.target] = std::move(rounded.codes);
    }

    // Holds a track still, or rounds it, unless it is one that can wait for its parents and take up their error.
    void round_alone(Track& track) {
        const bool is_weight = track.property == Property::kWeight;
        const auto property = static_cast<size_t>(track.property);
        const uint32_t joint = is_weight ? meter_.rig().morphs[track.target].node : track.target;
        const double limit =
            limits_[joint] / (is_weight ? meter_.morph_reach(track.target) : joints_[joint].levers[property]);
        Track still = is_weight ? Track{track.target,
                                        track.property,
                                        Interpolation::kLinear,
                                        {0},
                                        {meter_.rig().morphs[track.target].rest_weight}}
                                : constant_track(joint, track.property, nodes_[joint].rest);
        if (furthest_from(track, still.values) <= limit * kStillShare) {
            track = std::move(still);
            return;
        }
        const std::span<const double> first = key_value(track, 0);
        still.values.assign(first.begin(), first.end());
        if (furthest_from(track, first) <= limit * kStillShare) track = std::move(still);
        const bool cubic = track.interpolation == Interpolation::kCubic;
        if (track.times.size() > 1 && !cubic && property < 2) {
            joints_[joint].waits[property] = true;
        } else if (track.property == Property::kRotation && !cubic) {
            set_rotations(track, round_rotation(key_rotation(track.values), limit * kUncorrectedShare));
        } else {
            double step = grid_step(limit * (is_weight ? kMorphShare : kUncorrectedShare) / kGridReach);
            // A turn is twice its quaternion's change, whose length must also stay near 1.
            if (track.property == Property::kRotation) step = std::min(step / 4, 0x1p-14);
            for (double& value : track.values) value = on_grid(value, step);
        }
    }

    template <class Tracks>
    std::vector<Transform> locals(uint32_t joint, const Tracks& tracks, std::span<const double> times) const {
        std::vector<Transform> locals(times.size(), nodes_[joint].rest);
        for (const Track* track : tracks) {
            if (!track) continue;
            TrackPlayer player(*track);
            for (size_t i = 0; i < times.size(); ++i) {
                const bool jumps = i + 1 < times.size() && times[i + 1] == times[i];
                const auto value = player.at(times[i], jumps ? Side::kBefore : Side::kAfter);
                if (track->property == Property::kRotation) {
                    locals[i].rotation = key_rotation(value);
                } else {
                    (track->property == Property::kScale ? locals[i].scale : locals[i].translation) = key_vector(value);
                }
            }
        }
        return locals;
    }

    // The frames of the joint's parent. Those of one line of ancestors are kept, since most tracks share their times.
    const Frames& frames_above(uint32_t child, const std::vector<double>& times) {
        line_.resize(std::max<size_t>(line_.size(), joints_[child].depth + 1));
        const auto known = [&](const Frames& frames, uint32_t joint) {
            return frames.times && frames.joint == joint && *frames.times == times;
        };
        if (!known(line_[0], kNone))
            line_[0] = {kNone, &times, std::vector<Affine>(times.size()), std::vector<Affine>(times.size())};
        std::vector<uint32_t> missing;
        for (uint32_t up = nodes_[child].parent; up != kNone && !known(line_[joints_[up].depth + 1], up);
             up = nodes_[up].parent)
            missing.push_back(up);
        for (auto next = missing.rbegin(); next != missing.rend(); ++next) {
            const Joint& own = joints_[*next];
            Frames& frames = line_[own.depth + 1] = line_[own.depth];
            frames.joint = *next;
            const auto source = locals(*next, own.source, times), rounded = locals(*next, own.rounded, times);
            for (size_t i = 0; i < times.size(); ++i) {
                frames.source[i] = frames.source[i] * to_affine(source[i]);
                frames.rounded[i] = frames.rounded[i] * to_affine(rounded[i]);
            }
        }
        return line_[joints_[child].depth];
    }

    // The more tracks there are below, the more of the room is left to them.
    double own_share(uint32_t joint) const {
        return 3.0 / static_cast<double>(5 + std::bit_width(joints_[joint].waiting_below));
    }

    void round_translation(uint32_t joint) {
        const Joint& own = joints_[joint];
        const Track& source = *own.source[0];
        const double step = grid_step(limits_[joint] * kTranslationShare / own.levers[0] / kGridReach);
        const Frames& above = frames_above(joint, source.times);
        std::vector<Vec3> shifts(source.times.size());
        double furthest = 0;
        for (size_t key = 0; key < shifts.size(); ++key) {
            const Vec3 value = key_vector(key_value(source, key));
            const Vec3 miss = transform_point(above.source[key], value) - transform_point(above.rounded[key], value);
            furthest = std::max(furthest, length(miss));
            if (const auto to_parent = inverse(above.rounded[key])) shifts[key] = transform_vector(*to_parent, miss);
        }
        const bool corrects =
            source.interpolation == Interpolation::kLinear && furthest > limits_[joint] * kCorrectedShare;
        for (size_t key = 0; key < shifts.size(); ++key) {
            const Vec3 value = key_vector(key_value(source, key)) + (corrects ? shifts[key] : Vec3{});
            for (size_t axis = 0; axis < 3; ++axis) own.rounded[0]->values[3 * key + axis] = on_grid(value[axis], step);
        }
    }

    // The points of the joint and of all below it, as far as the joints whose own keys can take up its error.
    std::vector<CarriedPoint> carried_points(uint32_t joint, const std::vector<double>& times) const {
        std::vector<double> sampled;
        for (size_t i = 0; i < times.size(); i += times.size() / kCarriedPoses + 1) sampled.push_back(times[i]);
        struct Below {
            uint32_t joint;
            std::vector<Affine> source, rounded;  // from its space to that of the joint, in each sampled pose
            bool hands_on = false;
        };
        std::vector<CarriedPoint> points;
        std::vector<Below> open{{joint, std::vector<Affine>(sampled.size()), std::vector<Affine>(sampled.size())}};
        while (!open.empty()) {
            const Below at = std::move(open.back());
            open.pop_back();
            const Joint& own = joints_[at.joint];
            const auto add = [&](Vec3 point, bool hands_on) {
                for (size_t i = 0; i < sampled.size() && (i == 0 || at.source[i] != at.source[0]); ++i)
                    points.push_back(
                        {transform_point(at.source[i], point), transform_point(at.rounded[i], point), hands_on});
            };
            if (at.joint != joint && own.waits[1] && own.source[1]->interpolation == Interpolation::kLinear &&
                std::ranges::includes(own.source[1]->times, times)) {
                add({}, true);
                continue;
            }
            for (size_t side = 0; side < 6; ++side) {
                Vec3 point;
                point[side / 2] = meter_.shell(at.joint)[side / 2] * (side % 2 ? -1 : 1);
                add(point, at.hands_on);
            }
            for (const Vec3 point : meter_.outline(at.joint)) add(point, at.hands_on);
            for (const uint32_t child : own.children) {
                const Joint& next = joints_[child];
                Below& below = open.emplace_back(
                    Below{child, at.source, at.rounded, at.hands_on || next.waits[0] || next.waits[1]});
                const auto source = locals(child, next.source, sampled), rounded = locals(child, next.rounded, sampled);
                for (size_t i = 0; i < sampled.size(); ++i) {
                    below.source[i] = below.source[i] * to_affine(source[i]);
                    below.rounded[i] = below.rounded[i] * to_affine(rounded[i]);
                }
            }
        }
        return outermost(points);
    }

    void round_rotation_track(uint32_t joint) {
        const Joint& own = joints_[joint];
        const Track& track = *own.source[1];
        const Frames& above = frames_above(joint, track.times);
        const auto source = locals(joint, own.source, track.times), rounded = locals(joint, own.rounded, track.times);
        RotationJob job{{},
                        carried_points(joint, track.times),
                        limits_[joint],
                        own_share(joint),
                        track.interpolation == Interpolation::kLinear};
        for (size_t key = 0; key < track.times.size(); ++key) {
            const Quat rotation = key_rotation(key_value(track, key));
            job.keys.push_back({above.rounded[key],
                                {rounded[key].translation, rotation, rounded[key].scale},
                                above.source[key] * to_affine({source[key].translation, rotation, source[key].scale})});
        }
        set_rotations(*own.rounded[1], round_rotations(job));
    }

    const ErrorMeter& meter_;
    const std::vector<Node>& nodes_;
    std::span<const double> limits_;
    RoundedClip result_;
    std::vector<Joint> joints_;
    std::vector<Frames> line_;  // by depth, after one for the model's own space
};

}  // namespace

RoundedClip round_tracks(const ErrorMeter& meter, const Clip& clip, std::span<const double> limits) {
    return TrackRounder(meter, clip, limits).run();
}

}  // namespace rigbake
