// The simplifier sees one shape, and in the shape that was bound a straight arm needs no elbow. So it is shown bent
// ones, and is run in small steps. Each step is measured in every pose; the vertices whose loss shows are pinned, and
// the step is taken without them.
#include "bake/mesh/simplify.h"

#include <meshoptimizer.h>

#include <algorithm>

#include "bake/mesh/gauge.h"
#include "bake/mesh/seams.h"

namespace rigbake {
namespace {

constexpr size_t kMostSimplifySteps = 64, kMostStepRetries = 8, kMostSweeps = 4;
// A step aims to remove this share of the triangles. One that fails to settle is followed by one half as bold.
constexpr double kStepShare = 0.4;
// A step or a sweep that would remove less than this share ends the search.
constexpr double kLeastStepGain = 0.03, kLeastSweepGain = 0.1;

std::vector<bool> named_vertices(std::span<const uint32_t> indices, size_t vertex_count) {
    std::vector<bool> named(vertex_count);
    for (const uint32_t index : indices) named[index] = true;
    return named;
}

class DrawSimplifier {
public:
    DrawSimplifier(const SimplifyJob& job, const std::vector<uint32_t>& full)
        : job_(job), gauge_(job, full), best_(full) {}

    // A vertex that could not go one way may go another, so each sweep starts with no pins but the borders.
    Simplified run() && {
        for (size_t i = 0, before = best_.size(); i < kMostSweeps; ++i, before = best_.size()) {
            pinned_.clear();
            for (const uint32_t vertex : job_.draw.vertices)
                pinned_.push_back(job_.is_border[job_.bound.site(vertex).place]);
            sweep();
            if (best_.size() > without_share(before, kLeastSweepGain)) break;
        }
        const double error = gauge_.error(best_);
        return {std::move(best_), error};
    }

private:
    static size_t without_share(size_t index_count, double share) {
        return 3 * static_cast<size_t>(static_cast<double>(index_count) / 3 * (1 - share));
    }

    void sweep() {
        for (double share = kStepShare; steps_ < kMostSimplifySteps;) {
            shape_ = gauge_.posed(job_.poses.size() - 1 - steps_++ % kBentExamples);
            std::vector<uint32_t> coarse = collapse(pinned_, without_share(best_.size(), share));
            if (coarse.size() > without_share(best_.size(), kLeastStepGain)) return;
            share = settle(std::move(coarse)) ? kStepShare : share / 2;
        }
    }

    // One run of the simplifier on the best so far. It is given only the vertices in use, since it takes any others at
    // the same position for a seam. For the same reason two more copies of a vertex lock it, as this version of the
    // library has no other way to.
    std::vector<uint32_t> collapse(const std::vector<bool>& locked, size_t index_count) const {
        std::vector<uint32_t> indices = best_, vertices, local(locked.size(), kNone);
        std::vector<Vec3f> positions;
        for (uint32_t& index : indices) {
            if (local[index] == kNone) {
                local[index] = static_cast<uint32_t>(vertices.size());
                vertices.push_back(index);
                positions.push_back(narrow(shape_[index]));
            }
            index = local[index];
        }
        for (const uint32_t vertex : vertices) {
            if (locked[vertex]) positions.insert(positions.end(), 2, narrow(shape_[vertex]));
        }
        const double size = meshopt_simplifyScale(&positions[0].x, positions.size(), sizeof(Vec3f));
        const double error = size > 0 ? std::min(1.0, job_.limit_metres / size) : 0;
        indices.resize(meshopt_simplify(indices.data(), indices.data(), indices.size(), &positions[0].x,
                                        positions.size(), sizeof(Vec3f), index_count, static_cast<float>(error), 0,
                                        nullptr));
        for (uint32_t& index : indices) index = vertices[index];
        return indices;
    }

    // Makes the step the best so far, after undoing the parts of it that are over the limit. False if that fails.
    bool settle(std::vector<uint32_t> coarse) {
        for (size_t retry = 0; retry < kMostStepRetries && !coarse.empty(); ++retry) {
            if (coarse.size() == best_.size()) return true;
            const Offences offences = gauge_.offences(coarse, best_);
            if (offences.triangles.empty()) {
                best_ = std::move(coarse);
                return true;
            }
            // Locking all that the step kept leaves the simplifier nothing new to get wrong.
            std::vector<bool> locked = named_vertices(coarse, pinned_.size());
            if (!pin_culprits(coarse, offences, locked, retry > 0)) return false;
            for (size_t vertex = 0; vertex < locked.size(); ++vertex)
                locked[vertex] = locked[vertex] || pinned_[vertex];
            coarse = collapse(locked, 0);
        }
        return false;
    }

    // For each vertex that the step kept, its neighbours that the step removed: sorted pairs of the two.
    std::vector<std::pair<uint32_t, uint32_t>> removed_neighbours(const std::vector<bool>& kept) const {
        std::vector<std::pair<uint32_t, uint32_t>> pairs;
        for (size_t i = 0; i < best_.size(); ++i) {
            for (const size_t step : {1, 2}) {
                const uint32_t a = best_[i], b = best_[i / 3 * 3 + (i + step) % 3];
                if (kept[a] && !kept[b] && !pinned_[b]) pairs.emplace_back(a, b);
            }
        }
        std::sort(pairs.begin(), pairs.end());
        pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
        return pairs;
    }

    // A triangle that is over the limit was made by removing a vertex next to its corners, so the one that is next to
    // most of them is pinned; or all of them, which costs a few triangles and saves many retries. Returns whether any
    // was.
    bool pin_culprits(std::span<const uint32_t> coarse, const Offences& offences, const std::vector<bool>& kept,
                      bool every_suspect) {
        const std::vector<std::pair<uint32_t, uint32_t>> neighbours = removed_neighbours(kept);
        const std::vector<bool> before = pinned_, present = named_vertices(best_, kept.size());
        const std::vector<bool> is_over = named_vertices(offences.vertices, kept.size());
        for (const size_t triangle : offences.triangles) {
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
            for (const uint32_t v : suspects) pinned_[v] = pinned_[v] || every_suspect || v == *culprit;
        }
        // The nearest triangle to a lost tip may belong to another part of the mesh.
        for (const uint32_t vertex : offences.vertices) {
            if (present[vertex] && !kept[vertex]) pinned_[vertex] = true;
        }
        return pinned_ != before;
    }

    const SimplifyJob& job_;
    LevelGauge gauge_;
    std::vector<bool> pinned_;
    std::vector<uint32_t> best_;
    std::vector<Vec3> shape_;  ///< What the simplifier is shown.
    size_t steps_ = 0;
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
