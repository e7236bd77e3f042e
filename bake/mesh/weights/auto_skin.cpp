#include "bake/mesh/weights/auto_skin.h"

#include <fmt/format.h>

#include <algorithm>

#include "bake/mesh/binding.h"
#include "bake/mesh/weights/spread.h"
#include "bake/rig/mesh_location.h"
#include "bake/rig/parts.h"
#include "formats/base/codes/parts.h"
#include "formats/base/codes/run.h"
#include "formats/base/text.h"

namespace rigbake::weights {
namespace {

// A piece is adrift if it comes no nearer to the skeleton than this share of the skeleton's size; or, if it lies round
// a bone, than the second figure, which takes a mistake in the units.
constexpr double kAdriftShare = 0.4, kAdriftRoundBone = 3;

std::vector<uint32_t> meshes_to_weigh(const Scene& rig, std::span<const NameRef> names, Diagnostics& diagnostics) {
    std::set<uint32_t> chosen;
    for (const NameRef& name : names) {
        const std::vector<bool> named = named_meshes(rig, {&name, 1}, diagnostics);
        bool has_work = std::ranges::count(named, true) == 0;
        for (uint32_t mesh = 0; mesh < named.size(); ++mesh) {
            const Mesh& each = rig.meshes[mesh];
            if (!named[mesh] || each.skin != kNone || each.hidden || each.positions.empty()) continue;
            chosen.insert(mesh);
            has_work = true;
        }
        if (has_work) continue;
        diagnostics.note(
            codes::kNotApplied, name.where,
            fmt::format("'{}' names only meshes that are hidden or have weights; to replace weights, export "
                        "the mesh without its skin",
                        name.name));
    }
    return {chosen.begin(), chosen.end()};
}

// Restates a mesh in another space, facing as it did. `matrix` must not be singular.
void move_mesh(Mesh& mesh, const Affine& matrix) {
    const float hand = determinant(matrix) < 0 ? -1.0f : 1.0f;
    const Affine for_normals{cross(matrix.y, matrix.z) * hand, cross(matrix.z, matrix.x) * hand,
                             cross(matrix.x, matrix.y) * hand};
    const auto turned = [&](Vec3f normal) { return transform_vector(for_normals, widen(normal)); };
    for (MorphTarget& target : mesh.targets) {
        for (Vec3f& offset : target.positions) offset = narrow(transform_vector(matrix, widen(offset)));
        for (size_t i = 0; i < target.normals.size() && !mesh.normals.empty(); ++i) {
            const double stretch = length(turned(mesh.normals[target.vertices[i]]));
            if (stretch > 0) target.normals[i] = narrow(turned(target.normals[i]) / stretch);
        }
    }
    for (Vec3f& position : mesh.positions) position = narrow(transform_point(matrix, widen(position)));
    for (Vec3f& normal : mesh.normals) normal = narrow(normalised(turned(normal), {}));
    for (auto& [x, y, z, w] : mesh.tangents) {
        const Vec3f along = narrow(normalised(transform_vector(matrix, {x, y, z}), {}));
        x = along.x, y = along.y, z = along.z, w *= hand;
    }
    if (hand > 0 || mesh.topology != Topology::kTriangles) return;
    for (size_t i = 0; i + 2 < mesh.indices.size(); i += 3) std::swap(mesh.indices[i + 1], mesh.indices[i + 2]);
}

// The chosen meshes, whose vertices are counted through one after another.
struct Job {
    Scene& rig;
    std::vector<uint32_t> meshes;
    Diagnostics& diagnostics;

    bool fail(uint32_t mesh, std::string message) const {
        return diagnostics.error(codes::kCannotWeigh, mesh_location(rig, rig.meshes[mesh]), std::move(message));
    }

    template <class Visit>
    void each_vertex(const Visit& visit) const {
        size_t counted_through = 0;
        for (const uint32_t index : meshes) {
            Mesh& mesh = rig.meshes[index];
            for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) visit(mesh, vertex, counted_through++);
        }
    }
};

bool gather_meshes(const Job& job, std::span<const Affine> pose, TriangleMesh& all) {
    for (const uint32_t index : job.meshes) {
        Mesh& mesh = job.rig.meshes[index];
        if (!inverse(pose[mesh.node])) return job.fail(index, "its node is scaled to nothing; give it a size at rest");
        if (pose[mesh.node] != Affine{}) move_mesh(mesh, pose[mesh.node]);
        TriangleMesh one{std::vector<Vec3>(mesh.positions.size())};
        std::ranges::transform(mesh.positions, one.vertices.begin(), widen);
        if (!std::ranges::all_of(one.vertices, [](Vec3 vertex) { return is_finite(vertex); }))
            return job.fail(index, "its node's scale takes it beyond any float; correct the scale");
        for (size_t i = 0; mesh.topology == Topology::kTriangles && i + 2 < mesh.indices.size(); i += 3)
            one.triangles.push_back({mesh.indices[i], mesh.indices[i + 1], mesh.indices[i + 2]});
        append(all, one);
    }
    return true;
}

// Of the meshes and the body together. One point alone has no size, and any will do.
double shell_size(const TriangleMesh& meshes, const Body& body) {
    Box box = bounds(meshes.vertices);
    for (const Corners& corners : body.mesh.triangles) box.add(body.mesh.vertices[corners[0]]);
    return length(box.size()) > 0 ? length(box.size()) : 1;
}

// For each piece, its distance from the skeleton if it is adrift, and else 0.
std::vector<double> drifts(const Shell& shell, const Survey& survey, std::span<const Bone> bones) {
    Box skeleton;
    for (const Bone& bone : bones) skeleton.add(bone.from), skeleton.add(bone.to);
    std::vector<double> gaps(shell.pieces.size());
    for (size_t piece = 0; piece < gaps.size() && length(skeleton.size()) > 0; ++piece) {
        const double allowed = length(skeleton.size()) * (survey.holds_bone[piece] ? kAdriftRoundBone : kAdriftShare);
        double gap = HUGE_VAL;
        for (const uint32_t point : shell.pieces[piece].points) {
            const PointSurvey& found = survey.points[point];
            const bool is_held =
                found.matches_body || (found.tie != kNone && gaps[shell.piece_of[shell.triangles[found.tie][0]]] == 0);
            gap = is_held ? 0
                          : std::min(gap, distance(shell.points[point], nearest_on_bones(bones, shell.points[point])));
            if (gap <= allowed) break;
        }
        if (gap > allowed) gaps[piece] = gap;
    }
    return gaps;
}

void report(const Job& job, const Shell& shell, std::span<const Method> methods, std::vector<double> gaps,
            std::span<const Weights> weights) {
    std::set<std::string> heated, dressed;
    job.each_vertex([&](const Mesh& mesh, size_t vertex, size_t index) {
        const uint32_t point = shell.point_of[index], piece = shell.piece_of[point];
        if (point == shell.pieces[piece].points.front() || vertex == 0)
            (methods[piece] == Method::kHeat ? heated : dressed).insert(job.rig.nodes[mesh.node].name);
        if (gaps[piece] == 0) return;
        job.diagnostics.warn(
            codes::kCannotWeigh, mesh_location(job.rig, mesh, vertex),
            fmt::format("a piece of {} lies {} from the nearest bone, and follows '{}' as a guess; put it "
                        "on the skeleton, check both scales, or leave it out of --auto-skin",
                        counted(shell.pieces[piece].points.size(), "vertex", "vertices"), format_length(gaps[piece]),
                        job.rig.nodes[weights[point].front().joint].name));
        gaps[piece] = 0;
    });
    const auto tell = [&](const std::set<std::string>& names, const char* how) {
        if (names.empty()) return;
        job.diagnostics.note(codes::kWeightsFound, {job.rig.file},
                             fmt::format("weighed {} {}", quoted_list(std::vector(names.begin(), names.end())), how));
    };
    tell(heated, "by heat from the bones");
    tell(dressed, "as the skinned meshes underneath are");
}

void add_skin(const Job& job, const Shell& shell, std::span<const Weights> weights, std::span<const Affine> pose) {
    std::vector<uint32_t> slot_of(pose.size(), kNone);
    for (const Weights& each : weights) {
        for (const Influence influence : each) slot_of[influence.joint] = 0;
    }
    Skin skin{"auto_skin"};
    for (uint32_t joint = 0; joint < slot_of.size(); ++joint) {
        if (slot_of[joint] == kNone) continue;
        slot_of[joint] = static_cast<uint32_t>(skin.joints.size());
        skin.joints.push_back(joint);
        skin.inverse_bind.push_back(inverse(pose[joint]).value_or(Affine{}));
    }
    job.each_vertex([&](Mesh& mesh, size_t vertex, size_t index) {
        mesh.skin = static_cast<uint32_t>(job.rig.skins.size());
        mesh.influences_per_vertex = rbk::layout::kMaxInfluences;
        for (const Influence each : weights[shell.point_of[index]])
            mesh.influences.push_back({slot_of[each.joint], each.weight});
        mesh.influences.resize((vertex + 1) * mesh.influences_per_vertex);
    });
    job.rig.skins.push_back(std::move(skin));
}

bool weigh(const Job& job, const Affine& file_axes, const Context& context) {
    std::vector<uint32_t> joints = candidate_joints(job.rig, job.meshes);
    const std::vector<Affine> pose = weighing_pose(job.rig, file_axes, joints, job.meshes);
    std::erase_if(joints, [&](uint32_t joint) { return !inverse(pose[joint]); });
    if (joints.empty()) {
        return job.fail(job.meshes.front(),
                        "the asset has no skeleton; give a file with one as the first input, and this with --parts");
    }
    TriangleMesh meshes;
    if (!gather_meshes(job, pose, meshes)) return false;
    const Body body = skinned_body(job.rig, pose);
    Shell shell = make_shell(meshes, shell_size(meshes, body));
    const std::vector<Bone> bones = find_bones(job.rig, joints, pose, shell);
    face_outwards(
        shell, [&](Vec3 point) { return nearest_on_bones(bones, point); }, context);
    const Survey survey = survey_shell(shell, bones, body, context);
    const std::vector<Method> methods = choose_methods(shell, survey);
    const std::optional<std::vector<Weights>> weights = spread_weights(shell, survey, methods, context);
    if (!weights)
        return job.fail(job.meshes.front(), "no weights could be found; check its scale against the skeleton's");
    report(job, shell, methods, drifts(shell, survey, bones), *weights);
    add_skin(job, shell, *weights, pose);
    return true;
}

}  // namespace
}  // namespace rigbake::weights

namespace rigbake {

void auto_skin(Scene& rig, const Affine& file_axes, std::span<const NameRef> names, const Context& context,
               Diagnostics& diagnostics) {
    const weights::Job job{rig, weights::meshes_to_weigh(rig, names, diagnostics), diagnostics};
    if (!job.meshes.empty() && !diagnostics.failed()) weights::weigh(job, file_axes, context);
}

}  // namespace rigbake
