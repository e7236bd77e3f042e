#include "tests/bake/clip/random_rig.h"

#include <algorithm>

#include "formats/base/trig.h"
#include "formats/scene/evaluate.h"

namespace rigbake::test {
namespace {

void add_random_mesh(Random& random, const RigShape& shape, Scene& rig) {
    const std::vector<Affine> rest = model_pose(rig, rest_pose(rig).joints);
    Skin& skin = rig.skins.emplace_back();
    for (uint32_t joint = 0; joint < shape.joints; ++joint) {
        skin.joints.push_back(joint);
        skin.inverse_bind.push_back(inverse(rest[joint]).value_or(Affine{}));
    }
    Mesh& mesh = rig.meshes.emplace_back(Mesh{.skin = 0, .influences_per_vertex = 2});
    for (uint32_t vertex = 0; vertex < shape.vertices; ++vertex) {
        const uint32_t joint = random.below(shape.joints),
                       other = joint == 0 ? shape.joints - 1 : rig.nodes[joint].parent;
        const float weight = narrow(std::min(1.0, random.uniform(0.2, 1.5)));
        mesh.positions.push_back(narrow(rest[joint].origin + random.point(0.3)));
        mesh.influences.insert(mesh.influences.end(), {{joint, weight}, {other, 1 - weight}});
    }
    for (uint32_t morph = 0; morph < shape.morphs; ++morph) {
        MorphTarget& target = mesh.targets.emplace_back(MorphTarget{morph});
        for (uint32_t vertex = 0; vertex < shape.vertices; vertex += 1 + random.below(3)) {
            target.vertices.push_back(vertex);
            target.positions.push_back(narrow(random.point(0.2)));
        }
    }
}

std::vector<double> random_key_times(Random& random, Motion motion, size_t keys) {
    std::vector<double> times;
    for (size_t key = 0; key < keys; ++key) {
        const bool inner = key > 0 && key + 1 < keys;
        const double time =
            (static_cast<double>(key) + (motion == Motion::kUneven && inner ? random.uniform(-0.4, 0.4) : 0)) / 30;
        times.push_back(motion == Motion::kSteps || motion == Motion::kUneven ? narrow(time) : time);
    }
    return times;
}

/// Three slow waves.
struct RandomWave {
    Vec3 speed, phase;

    explicit RandomWave(Random& random) : speed(random.point(6)), phase(random.point(3)) {}
    Vec3 at(double seconds) const {
        const Vec3 angle = speed * seconds + phase;
        return {trig::sin(angle.x), trig::sin(angle.y), trig::sin(angle.z)};
    }
};

Track random_track(Random& random, const Scene& rig, Motion motion, size_t keys, uint32_t target, Property property) {
    const Interpolation mode = motion == Motion::kSplines                         ? Interpolation::kCubic
                               : motion == Motion::kSteps && random.below(2) == 0 ? Interpolation::kStep
                                                                                  : Interpolation::kLinear;
    Track track{target, property, mode, random_key_times(random, motion, keys)};
    const Transform rest = property == Property::kWeight ? Transform{} : rig.nodes[target].rest;
    const RandomWave wave(random);
    const Vec3 axis = normalised(random.point());
    const double spin = random.uniform(5, 60);
    Quat turned = rest.rotation;
    for (const double time : track.times) {
        const Vec3 sway = wave.at(motion == Motion::kStill ? 0 : time);
        std::array<double, 4> value{sway.x};
        if (property == Property::kRotation) {
            turned = motion == Motion::kNoise       ? random.rotation()
                     : motion == Motion::kSpins     ? rest.rotation * axis_angle(axis, spin * time)
                     : motion == Motion::kHalfTurns ? turned * axis_angle(normalised(random.point()), kPi - 1e-6)
                                                    : rest.rotation * from_rotation_vector(sway * 0.4);
            const double sign = mode != Interpolation::kCubic && random.below(4) == 0 ? -1 : 1;
            value = {turned.x * sign, turned.y * sign, turned.z * sign, turned.w * sign};
        } else if (property != Property::kWeight) {
            const Vec3 v = property == Property::kScale ? (sway.x > 0.7 ? Vec3{} : sway + Vec3{0.3, 0.3, 0.3})
                                                        : rest.translation + sway * (target == 0 ? 2 : 0.05);
            value = {v.x, v.y, v.z};
        }
        const size_t width = component_count(property);
        for (size_t i = 0; i < (mode == Interpolation::kCubic ? 3 : 1) * width; ++i) {
            track.values.push_back(mode != Interpolation::kCubic || i / width == 1 ? value[i % width]
                                                                                   : random.uniform(-1, 1));
        }
    }
    return track;
}

}  // namespace

Scene random_rig(Random& random, const RigShape& shape) {
    Scene rig{.file = "random.glb"};
    std::vector<uint32_t> depths;
    for (uint32_t joint = 0; joint < shape.joints; ++joint) {
        uint32_t parent = joint == 0 ? kNone : joint - 1;
        while (parent != kNone && depths[parent] >= shape.longest_chain) parent = random.below(joint);
        depths.push_back(parent == kNone ? 1 : depths[parent] + 1);
        Transform rest{random.point(0.1), random.rotation()};
        if (shape.odd_scales && joint % 3 == 1)
            rest.scale = scaled(Vec3{1, 1, 1} + random.point(0.5), {joint % 2 ? -1.0 : 1.0, 1, 1});
        rig.nodes.push_back({"joint" + std::to_string(joint), parent, rest});
    }
    for (uint32_t morph = 0; morph < shape.morphs; ++morph)
        rig.morphs.push_back({"morph" + std::to_string(morph), 0, 0.25});
    if (shape.vertices > 0) add_random_mesh(random, shape, rig);
    return rig;
}

Clip random_clip(Random& random, const Scene& rig, Motion motion, size_t keys) {
    Clip clip{.name = "clip" + std::to_string(rig.clips.size())};
    const auto add = [&](uint32_t target, Property property) {
        clip.tracks.push_back(random_track(random, rig, motion, keys, target, property));
    };
    for (uint32_t joint = 0; joint < rig.nodes.size(); ++joint) {
        if (joint % 7 == 0 || motion == Motion::kStill) add(joint, Property::kTranslation);
        if (joint % 5 != 4) add(joint, Property::kRotation);
        if (motion == Motion::kScales && joint % 4 == 1) add(joint, Property::kScale);
    }
    for (uint32_t morph = 0; morph < rig.morphs.size(); ++morph) add(morph, Property::kWeight);
    clip.duration = clip.tracks[0].times.back();
    return clip;
}

}  // namespace rigbake::test
