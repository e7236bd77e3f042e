#include "bake/mesh/seams.h"

#include <algorithm>
#include <bit>

namespace rigbake {
namespace {

// At a pole many vertices meet; trying every three of them would take too long.
constexpr size_t kMostCornerChoices = 8;
// A triangle that spans a tenth of a texture looks about as wrong as a normal at right angles to it.
constexpr double kUvSpanCost = 5;

// Numbers closer than about 1/65536 mostly count as equal.
void mix_rounded(uint64_t& hash, double value) {
    hash = (hash ^ std::bit_cast<uint64_t>(std::round(value * 65536) + 0.0)) * 0x9E3779B97F4A7C15;
    hash ^= hash >> 29;
}

uint64_t seam_hash(const Mesh& mesh, uint32_t vertex, bool keep_uv_seams) {
    uint64_t hash = 0;
    for (const MorphTarget& target : mesh.targets) {
        const auto at = std::lower_bound(target.vertices.begin(), target.vertices.end(), vertex);
        const bool moves = at != target.vertices.end() && *at == vertex;
        const Vec3 offset = moves ? widen(target.positions[at - target.vertices.begin()]) : Vec3{};
        for (size_t c = 0; c < 3; ++c) mix_rounded(hash, offset[c] + 1);
    }
    if (!keep_uv_seams) return hash;
    for (const auto& uvs : mesh.uv_sets) {
        for (size_t c = 0; c < 2 && !uvs.empty(); ++c) mix_rounded(hash, uvs[vertex][c] + 1.0);
    }
    for (size_t c = 0; c < 4 && !mesh.colours.empty(); ++c) mix_rounded(hash, mesh.colours[vertex][c] + 1.0);
    return hash;
}

size_t least_corner(const std::array<uint32_t, 3>& t) { return std::min_element(t.begin(), t.end()) - t.begin(); }

std::array<uint32_t, 3> from_corner(const std::array<uint32_t, 3>& t, size_t first) {
    return {t[first], t[(first + 1) % 3], t[(first + 2) % 3]};
}

}  // namespace

MergedSeams::MergedSeams(const BoundMesh& bound, const MeshDraw& draw, bool keep_uv_seams)
    : bound_(bound), draw_(draw), next_(draw.vertices.size(), kNone) {
    std::vector<std::array<uint64_t, 2>> keys;
    keys.reserve(draw.vertices.size());
    for (const uint32_t vertex : draw.vertices)
        keys.push_back({bound.site_of[vertex], seam_hash(bound.mesh, vertex, keep_uv_seams)});
    std::vector<uint32_t> group;
    std::vector<uint32_t> first(number_records(keys.data(), keys.size(), sizeof(keys[0]), group), kNone);
    for (auto vertex = static_cast<uint32_t>(keys.size()); vertex-- > 0;) {
        next_[vertex] = first[group[vertex]];
        first[group[vertex]] = vertex;
    }
    const std::vector<uint32_t>& full = draw.levels[0];
    for (size_t i = 0; i < full.size(); i += 3) {
        const Triangle original{full[i], full[i + 1], full[i + 2]};
        const Triangle merged{first[group[original[0]]], first[group[original[1]]], first[group[original[2]]]};
        if (merged[0] == merged[1] || merged[1] == merged[2] || merged[2] == merged[0]) continue;
        triangles_.insert(triangles_.end(), merged.begin(), merged.end());
        originals_.emplace_back(from_corner(merged, least_corner(merged)), original);
    }
    std::sort(originals_.begin(), originals_.end());
}

double MergedSeams::corner_cost(const Triangle& corners, Vec3 facing) const {
    const Mesh& mesh = bound_.mesh;
    double cost = 0;
    for (size_t i = 0; i < 3; ++i) {
        const uint32_t a = draw_.vertices[corners[i]], b = draw_.vertices[corners[(i + 1) % 3]];
        if (!mesh.normals.empty()) cost -= dot(normalised(widen(mesh.normals[a]), {}), facing);
        for (const auto& uvs : mesh.uv_sets) {
            if (!uvs.empty()) cost += kUvSpanCost * length({uvs[a][0] - uvs[b][0], uvs[a][1] - uvs[b][1], 0});
        }
        for (size_t c = 0; c < 4 && !mesh.colours.empty(); ++c)
            cost += std::abs(mesh.colours[a][c] - mesh.colours[b][c]);
    }
    return cost;
}

MergedSeams::Triangle MergedSeams::best_corners(const Triangle& merged) const {
    std::array<std::vector<uint32_t>, 3> choices;
    std::array<Vec3, 3> points;
    for (size_t i = 0; i < 3; ++i) {
        points[i] = widen(bound_.mesh.positions[draw_.vertices[merged[i]]]);
        for (uint32_t v = merged[i]; v != kNone && choices[i].size() < kMostCornerChoices; v = next_[v])
            choices[i].push_back(v);
    }
    const Vec3 facing = normalised(cross(points[1] - points[0], points[2] - points[0]), {});
    std::pair<double, Triangle> best{HUGE_VAL, merged};
    for (const uint32_t a : choices[0]) {
        for (const uint32_t b : choices[1]) {
            for (const uint32_t c : choices[2]) best = std::min(best, {corner_cost({a, b, c}, facing), {a, b, c}});
        }
    }
    return best.second;
}

std::vector<uint32_t> MergedSeams::restore(std::span<const uint32_t> merged) const {
    std::vector<uint32_t> result;
    for (size_t i = 0; i < merged.size(); i += 3) {
        const Triangle given{merged[i], merged[i + 1], merged[i + 2]}, key = from_corner(given, least_corner(given));
        const auto found = std::lower_bound(originals_.begin(), originals_.end(), std::pair(key, Triangle{}));
        const Triangle corners = found != originals_.end() && found->first == key ? found->second : best_corners(key);
        result.insert(result.end(), corners.begin(), corners.end());
    }
    return result;
}

}  // namespace rigbake
