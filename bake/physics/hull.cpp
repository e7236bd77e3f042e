#include "bake/physics/hull.h"

#include <libqhull_r/libqhull_r.h>

#include <algorithm>
#include <cstdio>
#include <memory>
#include <string>

namespace rigbake::physics {
namespace {

/// The faces that Qhull finds, as indices into `points`; none if it fails.
std::vector<Corners> qhull_faces(std::span<const Vec3> points, std::string command) {
    std::vector<coordT> coordinates;
    for (const Vec3 point : points) coordinates.insert(coordinates.end(), {point.x, point.y, point.z});
// Without a stream of its own Qhull would print its complaints to the terminal.
#ifdef _WIN32
    FILE* const sink = std::fopen("NUL", "w");
#else
    char complaints[256];
    FILE* const sink = fmemopen(complaints, sizeof(complaints), "w");
#endif
    const auto state = std::make_unique<qhT>();
    qhT* const qh = state.get();
    qh_zero(qh, sink);
    const int failure =
        qh_new_qhull(qh, 3, static_cast<int>(points.size()), coordinates.data(), False, command.data(), nullptr, sink);

    std::vector<Corners> faces;
    for (facetT* facet = failure ? nullptr : qh->facet_list; facet && facet->next; facet = facet->next) {
        Corners corners{};
        for (size_t i = 0; i < 3; ++i) corners[i] = qh_pointid(qh, SETelemt_(facet->vertices, i, vertexT)->point);
        if (facet->toporient) std::swap(corners[0], corners[1]);
        faces.push_back(corners);
    }
    int blocks_left = 0, bytes_left = 0;
    qh_freeqhull(qh, False);
    qh_memfreeshort(qh, &blocks_left, &bytes_left);
    if (sink) std::fclose(sink);
    return faces;
}

/// Keeps only the points that the faces use, and puts the faces in an order that does not depend on Qhull.
TriangleMesh mesh_of_faces(std::span<const Vec3> points, std::vector<Corners> faces) {
    std::vector<uint32_t> used;
    for (const Corners& corners : faces) used.insert(used.end(), corners.begin(), corners.end());
    std::sort(used.begin(), used.end());
    used.erase(std::unique(used.begin(), used.end()), used.end());
    TriangleMesh mesh;
    for (const uint32_t index : used) mesh.vertices.push_back(points[index]);
    for (Corners& corners : faces) {
        for (uint32_t& corner : corners) corner = std::lower_bound(used.begin(), used.end(), corner) - used.begin();
        std::rotate(corners.begin(), std::min_element(corners.begin(), corners.end()), corners.end());
    }
    std::sort(faces.begin(), faces.end());
    mesh.triangles = std::move(faces);
    return mesh;
}

}  // namespace

std::optional<TriangleMesh> convex_hull(std::span<const Vec3> points, uint32_t most_vertices) {
    if (points.size() < 4) return std::nullopt;
    // Qt triangulates, Q12 lets nearly coincident points through and Pp keeps quiet about them.
    const std::string command = "qhull Qt Q12 Pp";
    TriangleMesh hull = mesh_of_faces(points, qhull_faces(points, command));
    if (hull.vertices.size() > most_vertices) {
        // Q9 always adds the furthest point next, and TA stops after that many beyond the first four.
        const std::string limited = command + " Q9 TA" + std::to_string(most_vertices - 4);
        const TriangleMesh kept = mesh_of_faces(hull.vertices, qhull_faces(hull.vertices, limited));
        return convex_hull(kept.vertices);
    }
    return hull.triangles.empty() ? std::nullopt : std::optional(std::move(hull));
}

}  // namespace rigbake::physics
