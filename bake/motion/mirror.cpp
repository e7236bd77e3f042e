#include "bake/motion/mirror.h"

#include <algorithm>
#include <map>

#include "bake/rig/anatomy.h"
#include "bake/rig/bind_pose.h"
#include "bake/rig/sampling.h"
#include "formats/scene/edit.h"

namespace rigbake {
namespace {

// A body whose sides lie within about ten degrees of an axis was modelled along it.
constexpr double kAlongAnAxis = 0.985;

bool is_small_letter(char c) { return c >= 'a' && c <= 'z'; }
bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }

// Words are parted by anything but letters, and by capitals: "LHand" and "eyeBlinkLeft".
bool word_starts_at(std::string_view name, size_t at) {
    if (at == 0 || at >= name.size()) return true;
    const char before = name[at - 1], here = name[at];
    if (is_small_letter(here)) return !is_small_letter(before) && !is_capital(before);
    return !is_capital(here) || !is_capital(before) || (at + 1 < name.size() && is_small_letter(name[at + 1]));
}

Vec3 signs_of(Vec3 v) { return {v.x < 0 ? -1.0 : 1.0, v.y < 0 ? -1.0 : 1.0, v.z < 0 ? -1.0 : 1.0}; }
Affine diagonal(Vec3 v) { return to_affine({{}, {}, v}); }

// The matrix's axes at unit length and at right angles, mirrored if it is.
Affine unit_axes(const Affine& matrix) {
    const Transform parts = decompose(matrix);
    return to_affine({{}, parts.rotation, signs_of(parts.scale)});
}

Affine transposed(const Affine& m) { return {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}, {}}; }

// The rotation that an orthogonal matrix is, or that its negative is.
Quat turn_of(const Affine& m) {
    const double sign = determinant(m) < 0 ? -1 : 1;
    return decompose({m.x * sign, m.y * sign, m.z * sign, {}}).rotation;
}

// Turns the local values of a joint's twin into its own. Where F is the reflection and B a joint's axes in the
// symmetric pose, the joint is to stand at F * twin * C, with C = inverse(B of the twin) * F * B.
struct Reflection {
    Transform own, twin;     ///< In the symmetric pose.
    Affine parents, joints;  ///< The C of each.
    double unit = 1;         ///< The twin's translations, in this joint's.

    void apply(Track& track) const {
        const Quat before = conjugate(turn_of(parents));
        const Quat after = turn_of(diagonal(signs_of(twin.scale)) * joints * diagonal(signs_of(own.scale)));
        const size_t width = component_count(track.property);
        for (size_t slot = 0; slot * width < track.values.size(); ++slot) {
            double* v = &track.values[slot * width];
            if (track.property == Property::kRotation) {
                const Quat q = before * Quat{v[0], v[1], v[2], v[3]} * after;
                std::ranges::copy(std::array{q.x, q.y, q.z, q.w}, v);
                continue;
            }
            const bool is_slope = track.interpolation == Interpolation::kCubic && slot % 3 != 1;
            const Vec3 value{v[0], v[1], v[2]};
            const Vec3 made = track.property == Property::kScale ? scale(value) : translation(value, is_slope);
            std::ranges::copy(std::array{made.x, made.y, made.z}, v);
        }
    }

    // Each bone keeps its own length, where the two sides differ.
    Vec3 translation(Vec3 value, bool is_slope) const {
        const Vec3 moved = transform_vector(transposed(parents), is_slope ? value : value - twin.translation) * unit;
        return is_slope ? moved : own.translation + moved;
    }

    Vec3 scale(Vec3 value) const {
        Vec3 result;
        for (size_t axis = 0; axis < 3; ++axis) {
            const Vec3 along = scaled(joints.axis(axis), joints.axis(axis));
            const size_t from = along.x >= std::max(along.y, along.z) ? 0 : along.y >= along.z ? 1 : 2;
            result[axis] = twin.scale[from] == 0 ? value[from] : value[from] * (own.scale[axis] / twin.scale[from]);
        }
        return result;
    }
};

// Whether a track would hold the rest pose, to within the rounding of a reflection.
bool holds_rest(const Track& track, const Transform& rest) {
    if (track.times.size() > 1 || track.interpolation == Interpolation::kCubic) return false;
    const std::vector<double> held = constant_track(track.target, track.property, rest).values;
    return std::ranges::equal(held, track.values, [](double a, double b) { return std::abs(a - b) < 1e-9; });
}

void swap_morphs(const Scene& rig, const Clip& clip, std::vector<Track>& tracks) {
    std::map<std::string, uint32_t> by_name;
    for (uint32_t morph = 0; morph < rig.morphs.size(); ++morph) by_name[rig.morphs[morph].name] = morph;
    for (const Track& track : clip.tracks) {
        if (track.property != Property::kWeight) continue;
        const auto twin = by_name.find(mirrored_name(rig.morphs[track.target].name));
        tracks.push_back(track);
        if (twin != by_name.end()) tracks.back().target = twin->second;
    }
}

}  // namespace

std::string mirrored_name(std::string_view name) {
    constexpr std::string_view kSides[] = {"Left", "Right", "left", "right", "LEFT", "RIGHT",
                                           "L",    "R",     "l",    "r",     "左",   "右"};
    std::string result;
    for (size_t at = 0; at < name.size();) {
        const auto side = std::ranges::find_if(kSides, [&](std::string_view word) {
            const bool is_latin = is_small_letter(word[0]) || is_capital(word[0]);
            return name.substr(at).starts_with(word) &&
                   (!is_latin || (word_starts_at(name, at) && word_starts_at(name, at + word.size())));
        });
        const bool found = side != std::end(kSides);
        result += found ? kSides[(side - kSides) ^ 1] : name.substr(at, 1);
        at += found ? side->size() : 1;
    }
    return result;
}

Vec3 side_axis(std::span<const Affine> model, std::span<const uint32_t> twins) {
    Vec3 sum;
    for (uint32_t joint = 0; joint < twins.size(); ++joint) {
        const Vec3 across = scaled(model[joint].origin - model[twins[joint]].origin, {1, 0, 1});
        sum += dot(across, sum) < 0 ? -across : across;
    }
    const Vec3 side = normalised(sum, {1, 0, 0});
    return std::abs(side.x) > kAlongAnAxis ? Vec3{1, 0, 0} : std::abs(side.z) > kAlongAnAxis ? Vec3{0, 0, 1} : side;
}

bool mirror_clip(const Scene& rig, Clip& clip) {
    const std::vector<uint32_t> twins = mirror_twins(rig);
    const std::vector<Transform> symmetric = bind_pose(rig);
    const std::vector<Affine> model = model_pose(rig, symmetric);
    const Vec3 side = side_axis(model, twins);
    const Affine flip{Vec3{1, 0, 0} - side * (2 * side.x), {0, 1, 0}, Vec3{0, 0, 1} - side * (2 * side.z), {}};
    const auto change_of_axes = [&](uint32_t own, uint32_t twin) {
        return own == kNone || twin == kNone ? flip : transposed(unit_axes(model[twin])) * flip * unit_axes(model[own]);
    };
    const auto stretch = [&](uint32_t joint) { return joint == kNone ? 1 : mean_stretch(model[joint]); };

    const JointCurves curves(rig, clip);
    std::vector<Track> tracks;
    std::vector<bool> on_one_side(rig.nodes.size());
    for (uint32_t joint = 0; joint < rig.nodes.size(); ++joint) {
        const uint32_t twin = twins[joint], parent = rig.nodes[joint].parent, twins_parent = rig.nodes[twin].parent;
        on_one_side[joint] = twin == joint && parent != kNone && (twins[parent] != parent || on_one_side[parent]);
        const Reflection reflection{symmetric[joint], symmetric[twin], change_of_axes(parent, twins_parent),
                                    change_of_axes(joint, twin),
                                    stretch(parent) > 0 ? stretch(twins_parent) / stretch(parent) : 1};
        for (const Property property : {Property::kTranslation, Property::kRotation, Property::kScale}) {
            const Track* keyed = curves.track(twin, property);
            Track track = keyed ? *keyed : constant_track(twin, property, rig.nodes[twin].rest);
            track.target = joint;
            if (!on_one_side[joint]) reflection.apply(track);
            if (keyed || !holds_rest(track, rig.nodes[joint].rest)) tracks.push_back(std::move(track));
        }
    }
    swap_morphs(rig, clip, tracks);
    clip.tracks = std::move(tracks);
    return !std::ranges::is_sorted(twins);
}

}  // namespace rigbake
