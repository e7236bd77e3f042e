#include "formats/fbx/smoothing.h"

#include <algorithm>
#include <numeric>

#include "formats/base/trig.h"

namespace rigbake::fbx {
namespace {

// For each corner, the one that follows it round its polygon.
std::vector<uint32_t> following_corners(std::span<const Corner> corners) {
    std::vector<uint32_t> next(corners.size());
    for (uint32_t i = 0, first = 0; i < corners.size(); ++i) {
        const bool last = i + 1 == corners.size() || corners[i + 1].polygon != corners[i].polygon;
        next[i] = last ? first : i + 1;
        if (last) first = i + 1;
    }
    return next;
}

// Each polygon's normal, times its angle at the corner.
std::vector<Vec3> corner_shares(std::span<const Vec3> points, std::span<const Corner> corners,
                                std::span<const uint32_t> next) {
    const auto at = [&](uint32_t corner) { return points[corners[corner].point]; };
    std::vector<Vec3> areas(corners.back().polygon + 1), shares(corners.size());
    for (uint32_t i = 0; i < corners.size(); ++i) areas[corners[i].polygon] += cross(at(i), at(next[i]));
    for (uint32_t i = 0; i < corners.size(); ++i) {
        const Vec3 back = at(i) - at(next[i]), on = at(next[next[i]]) - at(next[i]);
        shares[next[i]] =
            normalised(areas[corners[i].polygon], {}) * trig::atan2(length(cross(back, on)), dot(back, on));
    }
    return shares;
}

// Sets of corners that share a normal.
class Fans {
public:
    explicit Fans(size_t corners) : leaders_(corners) { std::iota(leaders_.begin(), leaders_.end(), 0); }

    uint32_t of(uint32_t corner) {
        while (leaders_[corner] != corner) corner = leaders_[corner] = leaders_[leaders_[corner]];
        return corner;
    }
    void join(uint32_t a, uint32_t b) {
        const uint32_t leader = of(b);
        leaders_[of(a)] = leader;
    }

private:
    std::vector<uint32_t> leaders_;
};

}  // namespace

std::vector<Vec3> smoothed_normals(const Record& geometry, std::span<const Vec3> points,
                                   std::span<const Corner> corners) {
    const Record element = geometry["LayerElementSmoothing"];
    const std::vector<int64_t> values = element["Smoothing"].integers();
    if (values.empty()) return {};
    const std::string_view mapping = element["MappingInformationType"].text();
    const bool by_edge = mapping == "ByEdge";
    const auto value = [&](size_t i) { return mapping == "AllSame" ? values[0] : i < values.size() ? values[i] : 0; };

    // An edge is known by the corner at which it starts. Those between the same two points are one.
    const std::vector<uint32_t> next = following_corners(corners);
    std::vector<bool> soft(corners.size());
    const std::vector<int64_t> listed = by_edge ? geometry["Edges"].integers() : std::vector<int64_t>();
    for (size_t i = 0; i < listed.size(); ++i) {
        if (static_cast<uint64_t>(listed[i]) < soft.size()) soft[listed[i]] = value(i) != 0;
    }
    const auto ends = [&](uint32_t edge) -> std::pair<uint32_t, uint32_t> {
        return std::minmax(corners[edge].point, corners[next[edge]].point);
    };
    std::vector<uint32_t> edges(corners.size());
    std::iota(edges.begin(), edges.end(), 0);
    std::ranges::stable_sort(edges, {}, ends);
    Fans fans(corners.size());
    for (size_t i = 1; i < edges.size(); ++i) {
        const uint32_t a = edges[i - 1], b = edges[i];
        const bool smooth = by_edge ? soft[a] || soft[b] : (value(corners[a].polygon) & value(corners[b].polygon)) != 0;
        if (!smooth || ends(a) != ends(b)) continue;
        const bool same_way = corners[a].point == corners[b].point;
        fans.join(a, same_way ? b : next[b]);
        fans.join(next[a], same_way ? next[b] : b);
    }

    const std::vector<Vec3> shares = corner_shares(points, corners, next);
    std::vector<Vec3> sums(corners.size()), normals(corners.size());
    for (uint32_t i = 0; i < corners.size(); ++i) sums[fans.of(i)] += shares[i];
    for (uint32_t i = 0; i < corners.size(); ++i) normals[i] = normalised(sums[fans.of(i)], normalised(shares[i]));
    return normals;
}

}  // namespace rigbake::fbx
