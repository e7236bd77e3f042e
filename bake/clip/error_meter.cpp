#include "bake/clip/error_meter.h"

#include <algorithm>
#include <map>

#include "bake/clip/lanes.h"
#include "bake/rig/rest.h"
#include "formats/base/trig.h"
#include "formats/rbk/convert.h"

namespace rigbake {
namespace {

// An axis shorter than this has no length to measure the shell by.
constexpr double kCollapsedAxis = 1e-9;
// A morph that moves nothing, or little, may still drive something in the engine, so its weight stays accurate.
constexpr double kLeastMorphReach = 0.1;

constexpr Vec3 kOutlineDirections[] = {{1, 1, 1}, {1, 1, -1}, {1, -1, 1}, {1, -1, -1}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

// Calls `use(joint, position in the joint's space, weight, heaviest weight)` for every influence of every vertex.
template <class Use>
void for_each_bound_point(const Scene& rig, Use use) {
    for (const Mesh& mesh : rig.meshes) {
        for (size_t v = 0; v < mesh.positions.size(); ++v) {
            const Vec3 position = widen(mesh.positions[v]);
            if (mesh.skin == kNone) use(mesh.node, position, 1.0f, 1.0f);
            const auto influences =
                std::span(mesh.influences).subspan(v * mesh.influences_per_vertex, mesh.influences_per_vertex);
            float heaviest = 0;
            for (const Influence each : influences) heaviest = std::max(heaviest, each.weight);
            for (const Influence each : influences) {
                if (each.weight <= 0) continue;
                const Skin& skin = rig.skins[mesh.skin];
                use(skin.joints[each.joint], transform_point(skin.inverse_bind[each.joint], position), each.weight,
                    heaviest);
            }
        }
    }
}

double longest_axis(const Affine& m) { return std::max({length(m.x), length(m.y), length(m.z)}); }

std::vector<double> morph_reaches(const Scene& rig, std::span<const Affine> rest) {
    std::vector<double> reach(rig.morphs.size(), kLeastMorphReach);
    for (const Mesh& mesh : rig.meshes) {
        double scale = mesh.skin == kNone ? longest_axis(rest[mesh.node]) : 0;
        for (size_t i = 0; mesh.skin != kNone && i < rig.skins[mesh.skin].joints.size(); ++i) {
            const Skin& skin = rig.skins[mesh.skin];
            scale = std::max(scale, longest_axis(rest[skin.joints[i]] * skin.inverse_bind[i]));
        }
        for (const MorphTarget& target : mesh.targets) {
            for (const Vec3f offset : target.positions)
                reach[target.morph] = std::max(reach[target.morph], length(widen(offset)) * scale);
        }
    }
    return reach;
}

// How far from each joint its error is measured. At a camera that is where a tenth of a millimetre is a quarter of a
// pixel in the corner of a picture 1080 high, at the narrowest field of view that it takes.
std::vector<double> shell_distances(const Excerpt& excerpt) {
    constexpr double kHalfHeightPixels = 540, kMetresPerPixel = 1e-4 / 0.25, kUsualAspect = 16.0 / 9;
    // An orthographic camera is taken to look at things five heights of its picture away.
    constexpr double kOrthographicYfov = 0.2, kNarrowestYfov = 0.004, kWidestYfov = 2;
    const Scene& rig = excerpt.rig();
    std::vector<double> distances(rig.nodes.size(), kShellMetres);
    const auto look = [&](uint32_t joint, double yfov) {
        const Camera& camera = *rig.nodes[joint].camera;
        const double half = std::clamp(yfov, kNarrowestYfov, kWidestYfov) / 2, up = trig::sin(half) / trig::cos(half);
        const double across = up * (camera.aspect_ratio > 0 ? std::min(camera.aspect_ratio, 4.0) : kUsualAspect);
        const double pixels_per_radian = kHalfHeightPixels / up * (1 + up * up + across * across);
        distances[joint] = std::max(distances[joint], pixels_per_radian * kMetresPerPixel);
    };
    for (uint32_t joint = 0; joint < rig.nodes.size(); ++joint) {
        if (const auto& camera = rig.nodes[joint].camera)
            look(joint, camera->orthographic ? kOrthographicYfov : camera->yfov);
    }
    for (const Clip& clip : excerpt.whole().clips) {
        for (const NamedCurve& curve : clip.curves) {
            const uint32_t joint = curve.type == CurveType::kYfov ? excerpt.own_joint(curve.node) : kNone;
            if (joint == kNone || !rig.nodes[joint].camera) continue;
            for (const double seconds : curve.track.times) look(joint, evaluate_track(curve.track, seconds)[0]);
        }
    }
    return distances;
}

void fill_model(const Scene& rig, const Pose& pose, std::vector<Affine>& model) {
    model.resize(pose.joints.size());
    on_widest_lanes([&] {
        for (size_t joint = 0; joint < model.size(); ++joint) model[joint] = to_affine(pose.joints[joint]);
        for (size_t joint = 0; joint < model.size(); ++joint) {
            if (const uint32_t parent = rig.nodes[joint].parent; parent != kNone)
                model[joint] = model[parent] * model[joint];
        }
    });
}

}  // namespace

ErrorMeter::ErrorMeter(const Excerpt& excerpt, ErrorAt error_at)
    : excerpt_(excerpt), rig_(excerpt.rig()), joints_(rig_.nodes.size()) {
    const Scene& rig = rig_;
    const std::vector<Affine> rest = rest_model(rig);
    const std::vector<double> distances = shell_distances(excerpt);
    for (uint32_t joint = 0; joint < rest.size(); ++joint) {
        JointShape& shape = joints_[joint];
        for (size_t axis = 0; axis < 3; ++axis) {
            const double size = length(rest[joint].axis(axis));
            shape.shell[axis] = distances[joint] / (size > kCollapsedAxis ? size : 1);
            shape.radius = std::max(shape.radius, shape.shell[axis]);
        }
    }
    morph_reach_ = morph_reaches(rig, rest);
    if (error_at == ErrorAt::kJoints || rig.meshes.empty()) return;
    vertices_.emplace(rig);
    add_outlines();
}

void ErrorMeter::add_outlines() {
    constexpr size_t kSides = 2 * std::size(kOutlineDirections);
    struct Extreme {
        double along = -HUGE_VAL;
        Vec3 point;
    };
    std::vector<std::array<Extreme, kSides>> extremes(joints_.size());
    for_each_bound_point(rig_, [&](uint32_t joint, Vec3 point, float weight, float heaviest) {
        joints_[joint].radius = std::max(joints_[joint].radius, length(point) * weight / heaviest);
        for (size_t side = 0; side < kSides && weight == heaviest; ++side) {
            const double along = dot(point, kOutlineDirections[side / 2]) * (side % 2 ? -1 : 1);
            if (along > extremes[joint][side].along) extremes[joint][side] = {along, point};
        }
    });
    for (size_t joint = 0; joint < joints_.size(); ++joint) {
        JointShape& shape = joints_[joint];
        const double inside = std::min({shape.shell.x, shape.shell.y, shape.shell.z}) * 0.7;
        for (const Extreme& extreme : extremes[joint]) {
            const auto is_near = [&](Vec3 other) { return distance(other, extreme.point) < 0.1 * length(other); };
            if (length(extreme.point) > inside && std::none_of(shape.outline.begin(), shape.outline.end(), is_near)) {
                shape.outline.push_back(extreme.point);
            }
        }
    }
}

inline void ErrorMeter::measure_joints(const Deviation& deviation, WorstError& worst) const {
    double worst_square = worst.metres * worst.metres;
    for (uint32_t joint = 0; joint < joints_.size(); ++joint) {
        const Affine& change = deviation.model_change[joint];
        const auto farther_side = [&](Vec3 turn) { return dot(turn, turn) + 2 * std::abs(dot(turn, change.origin)); };
        const Vec3 shell = joints_[joint].shell;
        const double square = dot(change.origin, change.origin) +
                              higher(higher(farther_side(change.x * shell.x), farther_side(change.y * shell.y)),
                                     farther_side(change.z * shell.z));
        if (square <= worst_square) continue;
        worst.raise(std::sqrt(square), joint);
        worst_square = worst.metres * worst.metres;
    }
}

void ErrorMeter::measure(const Deviation& deviation, WorstError& worst) const {
    on_widest_lanes([&] { measure_joints(deviation, worst); });
    for (size_t morph = 0; morph < morph_reach_.size(); ++morph) {
        worst.raise(std::abs(deviation.weight_change[morph]) * morph_reach_[morph], rig_.morphs[morph].node);
    }
    if (vertices_) vertices_->measure(deviation, worst);
}

void for_each_metered_clip(const Scene& rig, std::span<const CodecSettings> settings, const Context& context,
                           Diagnostics& diagnostics,
                           const std::function<void(size_t, const ErrorMeter&, const Clip&, Diagnostics&)>& visit) {
    std::vector<Diagnostics> found(rig.clips.size());
    for_each_excerpt(rig, context, [&](const Excerpt& excerpt, std::span<const uint32_t> clips) {
        std::map<ErrorAt, ErrorMeter> meters;
        for (const uint32_t clip : clips) meters.try_emplace(settings[clip].error_at, excerpt, settings[clip].error_at);
        context.parallel_for(clips.size(), [&](size_t i) {
            Clip storage;
            visit(clips[i], meters.at(settings[clips[i]].error_at), excerpt.own_clip(rig.clips[clips[i]], storage),
                  found[clips[i]]);
        });
    });
    for (const Diagnostics& each : found) diagnostics.merge(each);
}

void compare_poses(const Scene& rig, const Pose& source, const Pose& other, Deviation& deviation) {
    fill_model(rig, source, deviation.model);
    fill_model(rig, other, deviation.model_change);
    for (size_t joint = 0; joint < rig.nodes.size(); ++joint) {
        deviation.model_change[joint] = add_scaled(deviation.model_change[joint], deviation.model[joint], -1);
    }
    deviation.weights = source.weights;
    deviation.weight_change = other.weights;
    for (size_t morph = 0; morph < rig.morphs.size(); ++morph) deviation.weight_change[morph] -= source.weights[morph];
}

RuntimeProbe::RuntimeProbe(const Excerpt& excerpt, const rbk_asset& asset)
    : excerpt_(excerpt),
      asset_(asset),
      pose_(excerpt.rig().nodes.size()),
      model_(pose_.size()),
      weights_(excerpt.rig().morphs.size()) {}

void RuntimeProbe::compare(const Pose& source, const rbk_clip& clip, double seconds, Deviation& deviation) {
    excerpt_.sample(clip, seconds, pose_);
    if (!weights_.empty())
        rbk_clip_sample_morphs(&clip, seconds, weights_.data(), static_cast<uint32_t>(weights_.size()));
    finish(source, deviation);
}

void RuntimeProbe::compare_rounded(const Pose& source, Deviation& deviation) {
    std::transform(source.joints.begin(), source.joints.end(), pose_.begin(),
                   [](const Transform& each) { return to_runtime(each); });
    std::transform(source.weights.begin(), source.weights.end(), weights_.begin(),
                   [](double each) { return narrow(each); });
    finish(source, deviation);
}

void RuntimeProbe::finish(const Pose& source, Deviation& deviation) {
    excerpt_.local_to_model(asset_, pose_.data(), model_);
    fill_model(excerpt_.rig(), source, deviation.model);
    deviation.model_change.resize(model_.size());
    for (size_t joint = 0; joint < model_.size(); ++joint) {
        deviation.model_change[joint] = add_scaled(from_runtime(model_[joint]), deviation.model[joint], -1);
    }
    deviation.weights = source.weights;
    deviation.weight_change.resize(weights_.size());
    for (size_t morph = 0; morph < weights_.size(); ++morph)
        deviation.weight_change[morph] = weights_[morph] - source.weights[morph];
}

}  // namespace rigbake
