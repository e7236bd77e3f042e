#include "formats/scene/evaluate.h"

#include <algorithm>
#include <iterator>

namespace rigbake {
namespace {

using Components = std::array<double, 4>;

Quat quat_from(const Components& c) { return {c[0], c[1], c[2], c[3]}; }
Components components_of(Quat q) { return {q.x, q.y, q.z, q.w}; }

// For a cubic track, `part` -1 and 1 are the incoming and outgoing slopes.
Components key_value(const Track& track, size_t key, int part = 0) {
    const size_t width = component_count(track.property);
    const size_t slot = track.interpolation == Interpolation::kCubic ? 3 * key + 1 + part : key;
    Components value{};
    std::copy_n(&track.values[slot * width], width, value.begin());
    return value;
}

Components between_keys(const Track& track, size_t key, double seconds) {
    const double span = track.times[key + 1] - track.times[key], u = (seconds - track.times[key]) / span;
    Components a = key_value(track, key);
    if (u == 0 || track.interpolation == Interpolation::kStep) return a;
    const Components b = key_value(track, key + 1);
    if (track.interpolation == Interpolation::kCubic) {
        const Components out = key_value(track, key, 1), in = key_value(track, key + 1, -1);
        const double blend = u * u * (3 - 2 * u), leave = span * u * (u - 1) * (u - 1), arrive = span * u * u * (u - 1);
        for (size_t i = 0; i < a.size(); ++i) a[i] += (b[i] - a[i]) * blend + out[i] * leave + in[i] * arrive;
    } else if (track.property == Property::kRotation) {
        if (a != b) a = components_of(slerp(normalised(quat_from(a)), normalised(quat_from(b)), u));
    } else {
        for (size_t i = 0; i < a.size(); ++i) a[i] += (b[i] - a[i]) * u;
    }
    return a;
}

}  // namespace

std::array<double, 4> evaluate_track(const Track& track, double seconds, Side side) {
    const std::vector<double>& times = track.times;
    const auto next = side == Side::kAfter ? std::upper_bound(times.begin(), times.end(), seconds)
                                           : std::lower_bound(times.begin(), times.end(), seconds);
    const auto passed = static_cast<size_t>(next - times.begin());
    const Components value = passed == 0              ? key_value(track, 0)
                             : passed == times.size() ? key_value(track, passed - 1)
                                                      : between_keys(track, passed - 1, seconds);
    return track.property == Property::kRotation ? components_of(normalised(quat_from(value))) : value;
}

Pose rest_pose(const Scene& scene) {
    Pose pose;
    for (const Node& node : scene.nodes) pose.joints.push_back(node.rest);
    for (const Morph& morph : scene.morphs) pose.weights.push_back(morph.rest_weight);
    return pose;
}

std::vector<Affine> model_pose(const Scene& scene, std::span<const Transform> local) {
    std::vector<Affine> model(local.size());
    for (size_t joint = 0; joint < local.size(); ++joint) {
        const uint32_t parent = scene.nodes[joint].parent;
        model[joint] = parent == kNone ? to_affine(local[joint]) : model[parent] * to_affine(local[joint]);
    }
    return model;
}

std::vector<Vec3> morph_mesh(const Mesh& mesh, std::span<const double> weights) {
    std::vector<Vec3> points(mesh.positions.size());
    std::transform(mesh.positions.begin(), mesh.positions.end(), points.begin(), widen);
    for (const MorphTarget& target : mesh.targets) {
        for (size_t i = 0; i < target.vertices.size(); ++i) {
            points[target.vertices[i]] += widen(target.positions[i]) * weights[target.morph];
        }
    }
    return points;
}

std::vector<Vec3> deform_mesh(const Scene& scene, const Mesh& mesh, std::span<const Affine> model,
                              std::span<const double> weights) {
    std::vector<Vec3> points = morph_mesh(mesh, weights);
    if (mesh.skin == kNone) {
        for (Vec3& point : points) point = transform_point(model[mesh.node], point);
        return points;
    }
    const Skin& skin = scene.skins[mesh.skin];
    std::vector<Affine> palette(skin.joints.size());
    for (size_t i = 0; i < palette.size(); ++i) palette[i] = model[skin.joints[i]] * skin.inverse_bind[i];
    for (size_t vertex = 0; vertex < points.size(); ++vertex) {
        Vec3 sum;
        double total = 0;
        for (size_t slot = 0; slot < mesh.influences_per_vertex; ++slot) {
            const Influence influence = mesh.influences[vertex * mesh.influences_per_vertex + slot];
            if (influence.weight <= 0) continue;
            sum += transform_point(palette[influence.joint], points[vertex]) * influence.weight;
            total += influence.weight;
        }
        if (total > 0) points[vertex] = sum / total;
    }
    return points;
}

std::vector<double> key_times(const Clip& clip) {
    std::vector<double> times{0, clip.duration}, merged;
    const std::vector<double>* previous = nullptr;
    for (const Track& track : clip.tracks) {
        if (previous && *previous == track.times) continue;
        previous = &track.times;
        merged.clear();
        std::set_union(times.begin(), times.end(), track.times.begin(), track.times.end(), std::back_inserter(merged));
        times.swap(merged);
    }
    times.erase(std::unique(times.begin(), times.end()), times.end());
    std::erase_if(times, [&](double time) { return time < 0 || time > clip.duration; });
    return times;
}

}  // namespace rigbake
