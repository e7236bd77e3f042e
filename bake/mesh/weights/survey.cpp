#include "bake/mesh/weights/survey.h"

#include <algorithm>

#include "bake/geometry/surface.h"
#include "formats/scene/evaluate.h"

namespace rigbake::weights {
namespace {

// A bone counts as this many times further away if it runs through other pieces, and not through the point's own.
constexpr double kOtherPiecePenalty = 4;
constexpr double kEqualDistance = 1.0001;
// Shares of the shell's size.
constexpr double kLeastBoneDistance = 1e-4, kLeastCrossing = 1e-7, kMatchShare = 0.05;
// Of 30 degrees.
constexpr double kMatchCosine = 0.866;

// Triangles with a tree over them.
class Faces {
public:
    Faces(std::span<const Vec3> points, std::span<const Corners> triangles)
        : points_(points), triangles_(triangles), tree_(boxes()) {}

    struct Spot {
        uint32_t triangle = kNone;
        Vec3 shares, normal;
        double gap = 0;
    };

    /// Among the triangles before `end`. It has no triangle if none is within `reach`.
    Spot nearest(Vec3 point, double reach, uint32_t end) const {
        const auto measure = [&](uint32_t triangle) {
            const auto [a, b, c] = corners(triangle);
            return squared_distance_to_triangle(point, a, b, c);
        };
        const BoxTree::Nearest found = tree_.nearest(point, measure, {kNone, reach * reach}, end);
        if (found.item == kNone) return {};
        const auto [a, b, c] = corners(found.item);
        return {found.item, corner_shares(closest_on_triangle(point, a, b, c), a, b, c),
                normalised(cross(b - a, c - a), {}), std::sqrt(found.squared_distance)};
    }

    bool lies_between(Vec3 from, Vec3 to, double depth) const {
        return tree_.any_along(from, to,
                               [&](uint32_t triangle) { return edge_pierces(from, to, corners(triangle), depth); });
    }

private:
    std::array<Vec3, 3> corners(size_t i) const {
        return {points_[triangles_[i][0]], points_[triangles_[i][1]], points_[triangles_[i][2]]};
    }

    std::vector<Box> boxes() const {
        std::vector<Box> all(triangles_.size());
        for (size_t i = 0; i < all.size(); ++i) all[i] = bounds(corners(i));
        return all;
    }

    std::span<const Vec3> points_;
    std::span<const Corners> triangles_;
    BoxTree tree_;
};

void add_weight(Weights& weights, uint32_t joint, double weight) {
    const auto same = std::ranges::find(weights, joint, &Influence::joint);
    (same == weights.end() ? weights.emplace_back(Influence{joint, 0}) : *same).weight += narrow(weight);
}

void scale_to_one(Weights& weights) {
    double sum = 0;
    for (const Influence each : weights) sum += each.weight;
    for (Influence& each : weights) each.weight = narrow(each.weight / sum);
}

class Surveyor {
public:
    Surveyor(const Shell& shell, std::span<const Bone> bones, const Body& body, const Context& context)
        : shell_(shell),
          bones_(bones),
          body_(body),
          normals_(point_normals(shell)),
          own_(shell.points, shell.triangles),
          under_(body.mesh.vertices, body.mesh.triangles),
          holders_(bones.size()),
          is_bare_(bones.size()),
          holds_bone_(shell.pieces.size()) {
        context.parallel_for(bones.size(), [&](size_t bone) { find_holders(bone); });
        for (const std::vector<uint32_t>& pieces : holders_) {
            for (const uint32_t piece : pieces) holds_bone_[piece] = true;
        }
    }

    const std::vector<bool>& holds_bone() const { return holds_bone_; }

    PointSurvey look_round(size_t point) const {
        PointSurvey found;
        const size_t bone = find_bone(point, found);
        const uint32_t larger_triangles = shell_.pieces[shell_.piece_of[point]].first_triangle;
        const Faces::Spot tie = own_.nearest(shell_.points[point], kTieShare * shell_.size, larger_triangles);
        found.tie = tie.triangle, found.tie_shares = tie.shares, found.tie_gap = tie.gap;
        find_body(point, found);
        if (is_bare_[bone] && holds(point, bone)) found.is_over_body = false;
        return found;
    }

private:
    void find_holders(size_t bone) {
        const Vec3 middle = lerp(bones_[bone].from, bones_[bone].to, 0.5);
        for (uint32_t index = 0; index < shell_.pieces.size(); ++index) {
            const Piece& piece = shell_.pieces[index];
            const auto triangles = std::span(shell_.triangles).first(piece.end_triangle).subspan(piece.first_triangle);
            if (boxes_meet(piece.box, {middle, middle}) && surrounds(shell_.points, triangles, middle))
                holders_[bone].push_back(index);
        }
        is_bare_[bone] = !holders_[bone].empty() && !surrounds(body_.mesh.vertices, body_.mesh.triangles, middle);
    }

    bool holds(size_t point, size_t bone) const {
        return std::ranges::binary_search(holders_[bone], shell_.piece_of[point]);
    }

    double distance_to_bone(size_t point, size_t bone) const {
        const Vec3 out =
            shell_.points[point] - closest_on_segment(shell_.points[point], bones_[bone].from, bones_[bone].to);
        const double plain = length(out), cosine = plain > 0 ? dot(out, normals_[point]) / plain : 1;
        const bool is_foreign = holds_bone_[shell_.piece_of[point]] && !holders_[bone].empty() && !holds(point, bone);
        return plain / ((1.001 + cosine) / 2) * (is_foreign ? kOtherPiecePenalty : 1);
    }

    size_t find_bone(size_t point, PointSurvey& found) const {
        std::vector<double> distances(bones_.size());
        for (size_t bone = 0; bone < distances.size(); ++bone) distances[bone] = distance_to_bone(point, bone);
        const size_t best = std::ranges::min_element(distances) - distances.begin();
        for (size_t bone = 0; bone < distances.size(); ++bone) {
            const bool is_new = found.nearest.empty() || found.nearest.back().joint != bones_[bone].joint;
            if (is_new && distances[bone] <= kEqualDistance * distances[best])
                found.nearest.push_back({bones_[bone].joint, 1});
        }
        scale_to_one(found.nearest);
        found.bone_distance = std::max(distances[best], kLeastBoneDistance * shell_.size);
        const Vec3 from = shell_.points[point], to = closest_on_segment(from, bones_[best].from, bones_[best].to);
        found.bone_is_hidden = own_.lies_between(from, to, kLeastCrossing * shell_.size);
        return best;
    }

    void find_body(size_t point, PointSurvey& found) const {
        const Vec3 place = shell_.points[point];
        const Faces::Spot spot = under_.nearest(place, HUGE_VAL, kNone);
        if (spot.triangle == kNone) return;
        for (size_t corner = 0; corner < 3; ++corner) {
            for (const Influence each : body_.weights[body_.mesh.triangles[spot.triangle][corner]])
                add_weight(found.copied, each.joint, each.weight * spot.shares[corner]);
        }
        found.touches_body = spot.gap <= kWeldShare * shell_.size;
        found.matches_body =
            spot.gap <= kMatchShare * shell_.size && std::abs(dot(spot.normal, normals_[point])) >= kMatchCosine;
        found.is_over_body = std::ranges::all_of(bones_, [&](const Bone& bone) {
            return spot.gap <
                   distance(place, closest_on_segment(place, bone.from, bone.is_guess ? bone.from : bone.to));
        });
    }

    const Shell& shell_;
    std::span<const Bone> bones_;
    const Body& body_;
    std::vector<Vec3> normals_;
    Faces own_, under_;
    std::vector<std::vector<uint32_t>> holders_;  ///< By bone, the pieces that lie round its middle, ascending.
    std::vector<uint8_t> is_bare_;                ///< By bone: a piece lies round it, and the body does not.
    std::vector<bool> holds_bone_;
};

}  // namespace

Body skinned_body(const Scene& rig, std::span<const Affine> pose) {
    Body body;
    const std::vector<double> no_morphs(rig.morphs.size());
    for (const Mesh& mesh : rig.meshes) {
        if (mesh.skin == kNone || mesh.topology != Topology::kTriangles || mesh.hidden || mesh.first_level > 0)
            continue;
        const size_t first = body.weights.size();
        body.weights.resize(first + mesh.positions.size());
        for (size_t i = 0; i < mesh.influences.size(); ++i) {
            const auto [slot, weight] = mesh.influences[i];
            if (weight > 0)
                add_weight(body.weights[first + i / mesh.influences_per_vertex], rig.skins[mesh.skin].joints[slot],
                           weight);
        }
        TriangleMesh posed{deform_mesh(rig, mesh, pose, no_morphs)};
        for (size_t i = 0; i + 2 < mesh.indices.size(); i += 3) {
            const Corners corners{mesh.indices[i], mesh.indices[i + 1], mesh.indices[i + 2]};
            if (std::ranges::none_of(corners, [&](uint32_t vertex) { return body.weights[first + vertex].empty(); }))
                posed.triangles.push_back(corners);
        }
        append(body.mesh, posed);
    }
    for (Weights& each : body.weights) scale_to_one(each);
    return body;
}

Survey survey_shell(const Shell& shell, std::span<const Bone> bones, const Body& body, const Context& context) {
    const Surveyor surveyor(shell, bones, body, context);
    Survey survey{std::vector<PointSurvey>(shell.points.size()), surveyor.holds_bone()};
    for_each_in_runs(shell.points.size(), context,
                     [&](size_t point) { survey.points[point] = surveyor.look_round(point); });
    return survey;
}

}  // namespace rigbake::weights
