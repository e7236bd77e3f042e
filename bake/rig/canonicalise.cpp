#include "bake/rig/canonicalise.h"

#include <fmt/format.h>

#include <algorithm>

#include "bake/rig/names.h"
#include "bake/rig/rest.h"
#include "bake/rig/stance.h"
#include "bake/rig/takes.h"
#include "formats/base/codes/rig.h"
#include "formats/base/text.h"
#include "formats/scene/edit.h"
#include "formats/scene/evaluate.h"

namespace rigbake {
namespace {

// No creature in metres spans ten of them, and none in centimetres spans fewer.
constexpr double kLargestSpanInMetres = 10;
// A person is 180 m or 18 mm tall when centimetres and metres are mixed up; giants and mice lie between.
constexpr double kLargestCharacterMetres = 40, kSmallestCharacterMetres = 0.05;
// Without a skin, fewer joints than this are more likely props or cameras than a character.
constexpr size_t kFewestBareJoints = 15;

Box skin_bounds(const Scene& scene) {
    const Pose rest = rest_pose(scene);
    const std::vector<Affine> model = rest_model(scene);
    Box box;
    for (const Mesh& mesh : scene.meshes) {
        if (mesh.skin == kNone) continue;
        for (const Vec3 point : deform_mesh(scene, mesh, model, rest.weights)) box.add(point);
    }
    return box;
}

void fold_unit(Scene& scene, double metres_per_unit) {
    if (metres_per_unit == 1) return;
    const auto scale_all = [&](std::vector<Vec3f>& points) {
        for (Vec3f& point : points) point = narrow(widen(point) * metres_per_unit);
    };
    for (Node& node : scene.nodes) {
        node.rest.translation = node.rest.translation * metres_per_unit;
        if (node.light) node.light->range *= metres_per_unit;
        if (!node.camera) continue;
        for (double* size :
             {&node.camera->half_width, &node.camera->half_height, &node.camera->znear, &node.camera->zfar})
            *size *= metres_per_unit;
    }
    for (Skin& skin : scene.skins) {
        for (Affine& matrix : skin.inverse_bind) matrix.origin = matrix.origin * metres_per_unit;
    }
    for (Mesh& mesh : scene.meshes) {
        scale_all(mesh.positions);
        for (MorphTarget& target : mesh.targets) scale_all(target.positions);
    }
    for (Clip& clip : scene.clips) {
        for (Track& track : clip.tracks) {
            if (track.property != Property::kTranslation) continue;
            for (double& value : track.values) value *= metres_per_unit;
        }
    }
}

void turn_roots(Scene& scene, const Affine& axes) {
    if (axes == Affine{}) return;
    const Similarity above = as_similarity(axes).value_or(Similarity{});
    for (Node& node : scene.nodes) {
        if (node.parent == kNone) premultiply(above, node.rest);
    }
    for (Clip& clip : scene.clips) {
        for (Track& track : clip.tracks) {
            if (track.property != Property::kWeight && scene.nodes[track.target].parent == kNone)
                premultiply(above, track);
        }
    }
}

void start_at_zero(Clip& clip, Diagnostics& diagnostics) {
    std::vector<Track*> tracks;
    for (Track& track : clip.tracks) tracks.push_back(&track);
    for (NamedCurve& curve : clip.curves) tracks.push_back(&curve.track);
    double earliest = 0;
    for (const Track* track : tracks) earliest = std::min(earliest, track->times.front());
    if (earliest == 0) return;
    for (Track* track : tracks) {
        for (double& time : track->times) time -= earliest;
    }
    clip.duration -= earliest;
    diagnostics.warn(codes::kNegativeTime, {clip.file, fmt::format("clip '{}'", clip.name)},
                     fmt::format("has keys before time zero, so the whole clip was shifted by {:.4g} s; start it at "
                                 "zero in the source",
                                 -earliest));
}

}  // namespace

void renumber_nodes(Scene& scene, std::span<const uint32_t> new_index) {
    for (Morph& morph : scene.morphs) morph.node = new_index[morph.node];
    for (Mesh& mesh : scene.meshes) mesh.node = new_index[mesh.node];
    for (Skin& skin : scene.skins) {
        for (uint32_t& joint : skin.joints) joint = new_index[joint];
    }
    for (Clip& clip : scene.clips) {
        for (Track& track : clip.tracks) {
            if (track.property != Property::kWeight) track.target = new_index[track.target];
        }
        for (NamedCurve& curve : clip.curves) curve.node = new_index[curve.node];
    }
}

void sort_parents_first(Scene& scene) {
    const auto count = static_cast<uint32_t>(scene.nodes.size());
    std::vector<std::vector<uint32_t>> children(count);
    std::vector<uint32_t> pending, new_index(count);
    for (uint32_t node = count; node-- > 0;) {
        (scene.nodes[node].parent == kNone ? pending : children[scene.nodes[node].parent]).push_back(node);
    }
    std::vector<Node> sorted;
    while (!pending.empty()) {
        const uint32_t source = pending.back();
        pending.pop_back();
        pending.insert(pending.end(), children[source].begin(), children[source].end());
        new_index[source] = static_cast<uint32_t>(sorted.size());
        Node& node = sorted.emplace_back(std::move(scene.nodes[source]));
        if (node.parent != kNone) node.parent = new_index[node.parent];
    }
    scene.nodes = std::move(sorted);
    renumber_nodes(scene, new_index);
}

void canonicalise(Source& source, const InputSettings& settings, Diagnostics& diagnostics) {
    Scene& scene = source.scene;
    if (settings.tidy_names.value_or(false)) tidy_clip_names(scene);
    settle_names(scene, settings.joint_names, diagnostics);
    for (uint32_t index = 0; index < scene.nodes.size(); ++index) {
        Node& node = scene.nodes[index];
        node.source_index = index;
        node.rest.rotation = normalised(node.rest.rotation);
    }
    sort_parents_first(scene);
    for (Mesh& mesh : scene.meshes) mesh.hidden = mesh.hidden && !settings.keep_hidden.value_or(false);
    for (Clip& clip : scene.clips) start_at_zero(clip, diagnostics);

    constexpr Affine kFromZUp{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}, {}};
    source.axes = !settings.up ? scene.axes : *settings.up == UpAxis::kZ ? kFromZUp : Affine{};
    // The one format without a unit declares no axes either.
    if (!scene.metres_per_unit && !settings.up) report_z_up(scene, diagnostics);
    const std::optional<double> unit = settings.metres_per_unit ? settings.metres_per_unit : scene.metres_per_unit;
    source.unit_guessed = !unit && longest_side(joint_bounds(rest_model(scene))) >= kLargestSpanInMetres;
    source.metres_per_unit = unit.value_or(source.unit_guessed ? 0.01 : 1);
    fold_unit(scene, source.metres_per_unit);
    turn_roots(scene, source.axes);
    scene.metres_per_unit = 1;
    scene.axes = {};
}

void report_unit_guess(const Source& source, Diagnostics& diagnostics) {
    if (!source.unit_guessed) return;
    diagnostics.warn(codes::kUnitGuessed, {source.scene.file},
                     fmt::format("the file has no unit; as centimetres the skeleton is {} tall. If that is wrong, give "
                                 "the length of one unit with --scale",
                                 format_length(standing_height(source.scene))));
}

void check_size(const Source& source, Diagnostics& diagnostics) {
    const Scene& scene = source.scene;
    const bool bare = scene.meshes.empty() && !scene.clips.empty() && scene.nodes.size() >= kFewestBareJoints;
    const Box box = bare ? joint_bounds(rest_model(scene)) : skin_bounds(scene);
    const double size = longest_side(box);
    if (size == 0 || (size >= kSmallestCharacterMetres && size <= kLargestCharacterMetres)) return;
    diagnostics.warn(codes::kImplausibleSize, {scene.file},
                     fmt::format("the character is {} tall and spans {}; one unit was taken as {:g} m; if that is "
                                 "wrong, give the right length with --scale",
                                 format_length(bare ? standing_height(scene) : box.size().y), format_length(size),
                                 source.metres_per_unit));
}

}  // namespace rigbake
