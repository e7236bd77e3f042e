#include "bake/mesh/weights/spread.h"

#include <algorithm>

namespace rigbake::weights {
namespace {

// A point is drawn to its bone by this times its area over the squared distance; far less if the bone is hidden.
constexpr double kHeat = 4, kHiddenHeat = 0.03;
// The same factor for a tie. A piece without a bone of its own has little else to go by.
constexpr double kTieStiffness = 0.2, kBonelessTieStiffness = 10;
// Bending couples all of a point's neighbours, which at the pole of a fan would fill the matrix.
constexpr size_t kMostBendingTerms = 64;

void add_term(std::vector<Term>& terms, uint32_t point, double factor) {
    if (terms.size() > kMostBendingTerms) return;
    const auto same = std::ranges::find(terms, point, &Term::point);
    (same == terms.end() ? terms.emplace_back(Term{point, 0}) : *same).factor += factor;
}

// The cotangent Laplacian L everywhere, and on garments L a⁻¹ L too, so that slopes carry on into the gaps.
void add_smoothness(const Shell& shell, std::span<const Method> methods, WeightField& field) {
    std::vector<std::vector<Term>> rows(shell.points.size());
    for (size_t triangle = 0; triangle < shell.triangles.size(); ++triangle) {
        const Corners& points = shell.triangles[triangle];
        const std::array<Vec3, 3> places = shell.corners(triangle);
        const double double_area = floored_double_area(places);
        for (size_t i = 0; i < 3; ++i) {
            const size_t j = (i + 1) % 3, k = (i + 2) % 3;
            const double weight = dot(places[j] - places[i], places[k] - places[i]) / double_area / 2;
            field.add_square(std::array{Term{points[j], 1}, Term{points[k], -1}}, weight);
            if (methods[shell.piece_of[points[i]]] != Method::kFill) continue;
            for (const auto& [from, to] : {std::pair(points[j], points[k]), std::pair(points[k], points[j])}) {
                add_term(rows[from], from, weight);
                add_term(rows[from], to, -weight);
            }
        }
    }
    for (size_t point = 0; point < rows.size(); ++point) {
        if (rows[point].size() <= kMostBendingTerms)
            field.add_square(rows[point], shell.size * shell.size / shell.areas[point]);
    }
}

void add_tie(const Shell& shell, uint32_t point, const PointSurvey& found, double stiffness, WeightField& field) {
    if (found.tie == kNone) return;
    const auto& [a, b, c] = shell.triangles[found.tie];
    const Vec3 shares = found.tie_shares;
    const double closeness = 1 - found.tie_gap / (kTieShare * shell.size);
    field.add_square(std::array{Term{point, 1}, Term{a, -shares.x}, Term{b, -shares.y}, Term{c, -shares.z}},
                     stiffness * closeness * closeness);
}

}  // namespace

std::vector<Method> choose_methods(const Shell& shell, const Survey& survey) {
    std::vector<Method> methods;
    for (const Piece& piece : shell.pieces) {
        double area = 0, over_body = 0, on_heated = 0;
        bool matches = false, is_tied = false;
        for (const uint32_t point : piece.points) {
            const PointSurvey& found = survey.points[point];
            area += shell.areas[point];
            if (found.is_over_body) over_body += shell.areas[point];
            matches = matches || found.matches_body || found.touches_body;
            if (found.tie == kNone) continue;
            is_tied = true;
            if (methods[shell.piece_of[shell.triangles[found.tie][0]]] == Method::kHeat)
                on_heated += shell.areas[point];
        }
        // An arm beside a torso has no body underneath, and what sits on that arm must move as it does.
        const bool heats = 2 * over_body <= area || 2 * on_heated > area;
        methods.push_back(heats ? Method::kHeat : matches ? Method::kFill : is_tied ? Method::kFollow : Method::kCopy);
    }
    return methods;
}

std::optional<std::vector<Weights>> spread_weights(const Shell& shell, const Survey& survey,
                                                   std::span<const Method> methods, const Context& context) {
    std::vector<Weights> given(shell.points.size());
    for (size_t point = 0; point < given.size(); ++point) {
        const PointSurvey& found = survey.points[point];
        const Method method = methods[shell.piece_of[point]];
        if (found.touches_body || method == Method::kCopy || (method == Method::kFill && found.matches_body))
            given[point] = found.copied;
    }
    WeightField field(std::move(given));
    add_smoothness(shell, methods, field);
    for (uint32_t point = 0; point < shell.points.size(); ++point) {
        const PointSurvey& found = survey.points[point];
        const uint32_t piece = shell.piece_of[point];
        const double conductance = shell.areas[point] / (found.bone_distance * found.bone_distance);
        if (methods[piece] == Method::kHeat) {
            field.attract(point, found.nearest, conductance * kHeat * (found.bone_is_hidden ? kHiddenHeat : 1));
            add_tie(shell, point, found,
                    conductance * (survey.holds_bone[piece] ? kTieStiffness : kBonelessTieStiffness), field);
        } else if (methods[piece] == Method::kFollow) {
            field.attract(point, found.copied, conductance * kHiddenHeat);
            add_tie(shell, point, found, conductance * kBonelessTieStiffness, field);
        }
    }
    return field.solve(context);
}

}  // namespace rigbake::weights
