// Meshes as one surface on which weights can spread.
#pragma once

#include <functional>

#include "bake/context.h"
#include "bake/geometry/triangle_mesh.h"

namespace rigbake::weights {

/// A connected piece. A point that no triangle uses is one too.
struct Piece {
    std::vector<uint32_t> points;
    uint32_t first_triangle = 0, end_triangle = 0;
    Box box;
};

/// Welded, without collapsed or repeated triangles, and wound alike across every edge that has two.
struct Shell {
    double size = 0;  ///< Every tolerance is a share of this length.
    std::vector<Vec3> points;
    std::vector<uint32_t> point_of;  ///< For each source vertex.
    std::vector<Corners> triangles;  ///< Piece by piece.
    std::vector<Piece> pieces;       ///< The largest in area first.
    std::vector<uint32_t> piece_of;  ///< By point.
    std::vector<double> areas;       ///< By point: a third of its triangles', and never zero.

    /// A patch is as far as the winding could be followed.
    std::vector<uint32_t> patch_of;  ///< By triangle.
    std::vector<bool> patch_was_mixed;

    std::array<Vec3, 3> corners(size_t triangle) const {
        return {points[triangles[triangle][0]], points[triangles[triangle][1]], points[triangles[triangle][2]]};
    }
};

inline constexpr double kWeldShare = 1e-5;

Shell make_shell(const TriangleMesh& source, double size);

/// Turns over the patches that face inwards. `nearest_inside` gives a point of the skeleton, on any thread.
void face_outwards(Shell& shell, const std::function<Vec3(Vec3)>& nearest_inside, const Context& context);
std::vector<Vec3> point_normals(const Shell& shell);

/// Twice the triangle's area, or more for a sliver, whose cotangents would otherwise swamp its neighbours'.
double floored_double_area(const std::array<Vec3, 3>& corners);

/// `parallel_for` for tasks that are too small to hand out singly.
void for_each_in_runs(size_t count, const Context& context, const std::function<void(size_t)>& task);

}  // namespace rigbake::weights
