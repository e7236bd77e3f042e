#include "bake/mesh/weights/shell.h"

#include <algorithm>
#include <numeric>

#include "formats/scene/scene.h"

namespace rigbake::weights {
namespace {

constexpr double kThinnestTriangle = 0.001;
// A patch with more of its area wound against the rest says nothing of which side is out.
constexpr double kMixedShare = 0.1;
// The mean cosine, between normals and the way out from the bones, below which an authored winding is overruled.
constexpr double kInsideOutCosine = -0.3;

Vec3 area_normal(const std::array<Vec3, 3>& t) { return cross(t[1] - t[0], t[2] - t[0]) / 2; }

// Each vertex that is still single takes all the others within reach.
void weld_points(std::span<const Vec3> vertices, Shell& shell) {
    const double reach = kWeldShare * shell.size;
    const Vec3 margin{reach, reach, reach};
    const BoxTree tree(point_boxes(vertices));
    shell.point_of.assign(vertices.size(), kNone);
    for (size_t first = 0; first < vertices.size(); ++first) {
        if (shell.point_of[first] != kNone) continue;
        const Vec3 point = vertices[first];
        tree.around({point - margin, point + margin}, [&](uint32_t other) {
            if (shell.point_of[other] == kNone && squared_distance(vertices[other], point) <= reach * reach)
                shell.point_of[other] = static_cast<uint32_t>(shell.points.size());
        });
        shell.points.push_back(point);
    }
}

// Of two triangles back to back, the first stays.
std::vector<Corners> distinct_triangles(std::span<const Corners> source, std::span<const uint32_t> point_of) {
    const auto on_points = [&](const Corners& c) { return Corners{point_of[c[0]], point_of[c[1]], point_of[c[2]]}; };
    std::vector<std::pair<Corners, size_t>> keyed;
    for (size_t i = 0; i < source.size(); ++i) {
        Corners key = on_points(source[i]);
        std::sort(key.begin(), key.end());
        if (key[0] != key[1] && key[1] != key[2]) keyed.emplace_back(key, i);
    }
    std::sort(keyed.begin(), keyed.end());
    std::vector<Corners> triangles;
    for (size_t i = 0; i < keyed.size(); ++i) {
        if (i == 0 || keyed[i].first != keyed[i - 1].first) triangles.push_back(on_points(source[keyed[i].second]));
    }
    return triangles;
}

void measure_areas(Shell& shell) {
    const double speck = kWeldShare * shell.size * kWeldShare * shell.size;
    shell.areas.assign(shell.points.size(), 0);
    for (size_t i = 0; i < shell.triangles.size(); ++i) {
        const double third = floored_double_area(shell.corners(i)) / 6;
        for (const uint32_t point : shell.triangles[i]) shell.areas[point] += third;
    }
    std::replace(shell.areas.begin(), shell.areas.end(), 0.0, speck);
}

// For each point, the lowest that triangles join it to.
std::vector<uint32_t> lowest_connected(const Shell& shell) {
    std::vector<uint32_t> lowest(shell.points.size());
    std::iota(lowest.begin(), lowest.end(), 0);
    const auto find = [&](uint32_t point) {
        while (lowest[point] != point) point = lowest[point] = lowest[lowest[point]];
        return point;
    };
    for (const auto& [a, b, c] : shell.triangles) {
        const Corners roots{find(a), find(b), find(c)};
        for (const uint32_t root : roots) lowest[root] = std::min({roots[0], roots[1], roots[2]});
    }
    for (uint32_t point = 0; point < lowest.size(); ++point) lowest[point] = find(point);
    return lowest;
}

void find_pieces(Shell& shell) {
    const std::vector<uint32_t> lowest = lowest_connected(shell);
    std::vector<double> area(lowest.size());
    std::vector<uint32_t> firsts;
    for (uint32_t point = 0; point < lowest.size(); ++point) {
        area[lowest[point]] += shell.areas[point];
        if (lowest[point] == point) firsts.push_back(point);
    }
    std::stable_sort(firsts.begin(), firsts.end(), [&](uint32_t a, uint32_t b) { return area[a] > area[b]; });
    shell.pieces.resize(firsts.size());
    shell.piece_of.resize(lowest.size());
    for (uint32_t piece = 0; piece < firsts.size(); ++piece) shell.piece_of[firsts[piece]] = piece;
    for (uint32_t point = 0; point < lowest.size(); ++point) {
        Piece& piece = shell.pieces[shell.piece_of[point] = shell.piece_of[lowest[point]]];
        piece.points.push_back(point);
        piece.box.add(shell.points[point]);
    }
    std::stable_sort(shell.triangles.begin(), shell.triangles.end(),
                     [&](const Corners& a, const Corners& b) { return shell.piece_of[a[0]] < shell.piece_of[b[0]]; });
    for (uint32_t piece = 0, at = 0; piece < firsts.size(); ++piece) {
        shell.pieces[piece].first_triangle = at;
        while (at < shell.triangles.size() && shell.piece_of[shell.triangles[at][0]] == piece) ++at;
        shell.pieces[piece].end_triangle = at;
    }
}

// For side s of triangle t, at 3t + s, the other side that lies on its edge, if there is just one.
std::vector<uint32_t> facing_sides(std::span<const Corners> triangles) {
    std::vector<std::pair<uint64_t, uint32_t>> sides;
    for (uint32_t side = 0; side < 3 * triangles.size(); ++side) {
        const uint64_t a = triangles[side / 3][side % 3], b = triangles[side / 3][(side + 1) % 3];
        sides.emplace_back(std::min(a, b) << 32 | std::max(a, b), side);
    }
    std::sort(sides.begin(), sides.end());
    std::vector<uint32_t> facing(sides.size(), kNone);
    for (size_t first = 0, end = 0; first < sides.size(); first = end) {
        while (end < sides.size() && sides[end].first == sides[first].first) ++end;
        if (end - first != 2) continue;
        facing[sides[first].second] = sides[first + 1].second;
        facing[sides[first + 1].second] = sides[first].second;
    }
    return facing;
}

// Each patch ends up wound as most of its area was.
void wind_alike(Shell& shell) {
    const std::vector<uint32_t> facing = facing_sides(shell.triangles);
    const auto start_of = [&](uint32_t side) { return shell.triangles[side / 3][side % 3]; };
    std::vector<bool> against(shell.triangles.size());
    shell.patch_of.assign(shell.triangles.size(), kNone);
    for (uint32_t seed = 0; seed < shell.triangles.size(); ++seed) {
        if (shell.patch_of[seed] != kNone) continue;
        shell.patch_of[seed] = static_cast<uint32_t>(shell.patch_was_mixed.size());
        std::vector<uint32_t> patch{seed};
        double area[2] = {};
        for (size_t i = 0; i < patch.size(); ++i) {
            const uint32_t triangle = patch[i];
            area[against[triangle]] += length(area_normal(shell.corners(triangle)));
            for (uint32_t side = 3 * triangle; side < 3 * triangle + 3; ++side) {
                if (facing[side] == kNone || shell.patch_of[facing[side] / 3] != kNone) continue;
                patch.push_back(facing[side] / 3);
                shell.patch_of[patch.back()] = shell.patch_of[seed];
                against[patch.back()] = against[triangle] != (start_of(side) == start_of(facing[side]));
            }
        }
        shell.patch_was_mixed.push_back(std::min(area[0], area[1]) > kMixedShare * (area[0] + area[1]));
        for (const uint32_t triangle : patch) {
            if (against[triangle] != (area[1] > area[0]))
                std::swap(shell.triangles[triangle][1], shell.triangles[triangle][2]);
        }
    }
}

}  // namespace

Shell make_shell(const TriangleMesh& source, double size) {
    Shell shell{size};
    weld_points(source.vertices, shell);
    shell.triangles = distinct_triangles(source.triangles, shell.point_of);
    measure_areas(shell);
    find_pieces(shell);
    wind_alike(shell);
    return shell;
}

void face_outwards(Shell& shell, const std::function<Vec3(Vec3)>& nearest_inside, const Context& context) {
    std::vector<Vec3> outwards(shell.points.size());
    for_each_in_runs(outwards.size(), context, [&](size_t i) {
        outwards[i] = normalised(shell.points[i] - nearest_inside(shell.points[i]), {});
    });
    std::vector<double> lead(shell.patch_was_mixed.size());
    for (size_t i = 0; i < shell.triangles.size(); ++i) {
        const auto& [a, b, c] = shell.triangles[i];
        const Vec3 normal = area_normal(shell.corners(i));
        const double least = shell.patch_was_mixed[shell.patch_of[i]] ? 0 : kInsideOutCosine;
        lead[shell.patch_of[i]] += dot(normal, outwards[a] + outwards[b] + outwards[c]) / 3 - least * length(normal);
    }
    for (size_t i = 0; i < shell.triangles.size(); ++i) {
        if (lead[shell.patch_of[i]] < 0) std::swap(shell.triangles[i][1], shell.triangles[i][2]);
    }
}

std::vector<Vec3> point_normals(const Shell& shell) {
    std::vector<Vec3> normals(shell.points.size());
    for (size_t i = 0; i < shell.triangles.size(); ++i) {
        for (const uint32_t point : shell.triangles[i]) normals[point] += area_normal(shell.corners(i));
    }
    for (Vec3& normal : normals) normal = normalised(normal, {});
    return normals;
}

double floored_double_area(const std::array<Vec3, 3>& corners) {
    const auto& [a, b, c] = corners;
    const double longest = std::max({squared_distance(a, b), squared_distance(b, c), squared_distance(c, a)});
    return std::max(2 * length(area_normal(corners)), kThinnestTriangle * longest);
}

void for_each_in_runs(size_t count, const Context& context, const std::function<void(size_t)>& task) {
    constexpr size_t kRun = 512;
    context.parallel_for((count + kRun - 1) / kRun, [&](size_t run) {
        for (size_t i = run * kRun; i < std::min(count, (run + 1) * kRun); ++i) task(i);
    });
}

}  // namespace rigbake::weights
