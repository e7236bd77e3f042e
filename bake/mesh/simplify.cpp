// The simplifier sees only the mesh as it was bound, where a straight arm needs no elbow. So it is run in small steps.
// Each is posed and measured; the vertices whose loss shows are pinned for good, and the step is taken without them.
#include "bake/mesh/simplify.h"

#include <meshoptimizer.h>

#include <algorithm>

#include "bake/mesh/gauge.h"
#include "bake/mesh/seams.h"

namespace rigbake {
namespace {

constexpr int kMostSimplifySteps = 32, kMostStepRetries = 8;
// A step aims to keep this share of the triangles. One that fails to settle is followed by one half as bold.
constexpr double kStepShare = 0.7;

std::vector<bool> named_vertices(std::span<const uint32_t> indices, size_t vertex_count) {
    std::vector<bool> named(vertex_count);
    for (const uint32_t index : indices) named[index] = true;
    return named;
}

class DrawSimplifier {
public:
    DrawSimplifier(const SimplifyJob& job, const std::vector<uint32_t>& full)
        : job_(job), gauge_(job, full), pinned_(job.draw.vertices.size()), best_{full, job.skin.error_metres} {
        for (size_t vertex = 0; vertex < pinned_.size(); ++vertex) {
            pinned_[vertex] = job.is_border[job.bound.site(job.draw.vertices[vertex]).place];
        }
    }

    Simplified run() && {
        double removed_share = 1 - kStepShare;
        for (int step = 0; step < kMostSimplifySteps; ++step) {
            const auto triangles =
                static_cast<size_t>(static_cast<double>(best_.indices.size()) / 3 * (1 - removed_share));
            std::vector<uint32_t> coarse = collapse(pinned_, 3 * triangles);
            // Less than half a percent is not worth another measurement.
            if (coarse.size() * 200 >= best_.indices.size() * 199) break;
            if (!settle(std::move(coarse))) removed_share /= 2;
        }
        return std::move(best_);
    }

private:
    // One run of the simplifier on the best so far. It is given only the vertices in use, since it takes any others at
    // the same position for a seam. For the same reason two more copies of a vertex lock it, as this version of the
    // library has no other way to.
    std::vector<uint32_t> collapse(const std::vector<bool>& locked, size_t index_count) const {
        std::vector<uint32_t> indices = best_.indices, vertices, local(locked.size(), kNone);
        std::vector<Vec3f> positions;
        for (uint32_t& index : indices) {
            if (local[index] == kNone) {
                local[index] = static_cast<uint32_t>(vertices.size());
                vertices.push_back(index);
                positions.push_back(narrow(gauge_.as_bound()[index]));
            }
            index = local[index];
        }
        for (const uint32_t vertex : vertices) {
            if (locked[vertex]) positions.insert(positions.end(), 2, narrow(gauge_.as_bound()[vertex]));
        }
        const double size =
            meshopt_simplifyScale(&positions[0].x, positions.size(), sizeof(Vec3f)) * job_.metres_per_unit;
        const double error = size > 0 ? std::min(1.0, job_.limit_metres / size) : 0;
        indices.resize(meshopt_simplify(indices.data(), indices.data(), indices.size(), &positions[0].x,
                                        positions.size(), sizeof(Vec3f), index_count, static_cast<float>(error), 0,
                                        nullptr));
        for (uint32_t& index : indices) index = vertices[index];
        return indices;
    }

    // Makes the step the best so far, after undoing the parts of it that are over the limit. False if that fails.
    bool settle(std::vector<uint32_t> coarse) {
        for (int retry = 0; retry < kMostStepRetries && !coarse.empty(); ++retry) {
            if (coarse.size() == best_.indices.size()) return true;
            const Gauged gauged = gauge_.measure(coarse);
            if (gauged.triangles.empty()) {
                best_ = {std::move(coarse), gauged.error_metres};
                return true;
            }
            // Locking all that the step kept leaves the simplifier nothing new to get wrong.
            std::vector<bool> locked = named_vertices(coarse, pinned_.size());
            if (!pin_culprits(coarse, gauged, locked)) return false;
            for (size_t vertex = 0; vertex < locked.size(); ++vertex)
                locked[vertex] = locked[vertex] || pinned_[vertex];
            coarse = collapse(locked, 0);
        }
        return false;
    }

    // For each vertex that the step kept, its neighbours that the step removed: sorted pairs of the two.
    std::vector<std::pair<uint32_t, uint32_t>> removed_neighbours(const std::vector<bool>& kept) const {
        std::vector<std::pair<uint32_t, uint32_t>> pairs;
        for (size_t i = 0; i < best_.indices.size(); ++i) {
            for (const size_t step : {1, 2}) {
                const uint32_t a = best_.indices[i], b = best_.indices[i / 3 * 3 + (i + step) % 3];
                if (kept[a] && !kept[b] && !pinned_[b]) pairs.emplace_back(a, b);
            }
        }
        std::sort(pairs.begin(), pairs.end());
        pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
        return pairs;
    }

    // A triangle that is over the limit was made by removing a vertex next to its corners, so the one that is next to
    // most of them is pinned. Returns whether any was.
    bool pin_culprits(std::span<const uint32_t> coarse, const Gauged& gauged, const std::vector<bool>& kept) {
        const std::vector<std::pair<uint32_t, uint32_t>> neighbours = removed_neighbours(kept);
        const std::vector<bool> before = pinned_, present = named_vertices(best_.indices, kept.size());
        const std::vector<bool> is_over = named_vertices(gauged.vertices, kept.size());
        for (const size_t triangle : gauged.triangles) {
            std::vector<uint32_t> suspects;
            for (const uint32_t corner : coarse.subspan(3 * triangle, 3)) {
                auto at = std::lower_bound(neighbours.begin(), neighbours.end(), std::pair(corner, 0u));
                for (; at != neighbours.end() && at->first == corner; ++at) suspects.push_back(at->second);
            }
            const auto guilt = [&](uint32_t v) {
                return std::pair(bool(is_over[v]), std::count(suspects.begin(), suspects.end(), v));
            };
            const auto culprit = std::max_element(suspects.begin(), suspects.end(),
                                                  [&](uint32_t a, uint32_t b) { return guilt(a) < guilt(b); });
            if (culprit != suspects.end()) pinned_[*culprit] = true;
        }
        // The nearest triangle to a lost tip may belong to another part of the mesh.
        for (const uint32_t vertex : gauged.vertices) {
            if (present[vertex] && !kept[vertex]) pinned_[vertex] = true;
        }
        return pinned_ != before;
    }

    const SimplifyJob& job_;
    LevelGauge gauge_;
    std::vector<bool> pinned_;
    Simplified best_;
};

}  // namespace

Simplified simplify_draw(const SimplifyJob& job) {
    const MergedSeams seams(job.bound, job.draw, job.keep_uv_seams);
    Simplified result;
    if (!seams.triangles().empty()) result = DrawSimplifier(job, seams.triangles()).run();
    if (result.indices.size() == seams.triangles().size()) return {job.draw.levels[0], job.skin.error_metres};
    result.indices = seams.restore(result.indices);
    return result;
}

}  // namespace rigbake
