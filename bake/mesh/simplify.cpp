// The simplifier sees one shape, and in the shape that was bound a straight arm needs no elbow. So it is shown bent
// ones, and is run in small steps. Each step is measured in every pose; the vertices whose loss shows are pinned, and
// the step is taken without them.
#include "bake/mesh/simplify.h"

#include <meshoptimizer.h>

#include <algorithm>

namespace rigbake {
namespace {

constexpr size_t kMostSimplifySteps = 64, kMostStepRetries = 8, kMostSweeps = 4;
// A step aims to remove this share of the triangles. One that fails to settle is followed by one half as bold.
constexpr double kStepShare = 0.4;
// While a draw is this dense a step may be bolder, since what it chooses now is too fine to matter later.
constexpr size_t kDenseTriangles = 20000;
constexpr double kDenseStepShare = 0.8;
// A coarse level comes out smaller from the base mesh than from the level before, which a small draw can afford.
constexpr size_t kMostRestartedTriangles = 8192;
// A step or a sweep that would remove less than this share ends the search.
constexpr double kLeastStepGain = 0.03, kLeastSweepGain = 0.1;

std::vector<bool> named_vertices(std::span<const uint32_t> indices, size_t vertex_count) {
    std::vector<bool> named(vertex_count);
    for (const uint32_t index : indices) named[index] = true;
    return named;
}

size_t without_share(size_t index_count, double share) {
    return 3 * static_cast<size_t>(static_cast<double>(index_count) / 3 * (1 - share));
}

}  // namespace

DrawSimplifier::DrawSimplifier(const SimplifyJob& job)
    : job_(job), seams_(job_.bound, job.draw, job.keep_uv_seams), base_(seams_.triangles()), best_(base_) {
    if (!best_.empty()) gauge_.emplace(job_.bound, job.draw, seams_.triangles(), job.poses, job.palettes);
}

void DrawSimplifier::use_skeleton(const SlotMap& map, double limit_metres) {
    if (!gauge_) return;
    gauge_->use_skeleton(map);
    verified_metres_ = HUGE_VAL;
    if (is_full() || limit_metres == HUGE_VAL) return;
    if (base_.size() > 3 * kMostRestartedTriangles && gauge_->offences(best_, limit_metres).triangles.empty()) {
        verified_metres_ = limit_metres;
    } else {
        best_ = base_;
    }
}

double DrawSimplifier::error() { return gauge_ ? std::min(verified_metres_, gauge_->error(best_)) : 0; }

// A vertex that could not go one way may go another, so each sweep starts with no pins but the borders.
void DrawSimplifier::simplify(double limit_metres, size_t least_triangles) {
    limit_metres_ = limit_metres, least_indices_ = 3 * least_triangles, steps_left_ = kMostSimplifySteps;
    for (size_t i = 0, before = best_.size(); gauge_ && i < kMostSweeps; ++i, before = best_.size()) {
        pinned_.clear();
        for (const uint32_t vertex : job_.draw.vertices)
            pinned_.push_back(job_.is_border[job_.bound.site(vertex).place]);
        sweep();
        if (best_.size() > without_share(before, kLeastSweepGain)) break;
    }
}

void DrawSimplifier::sweep() {
    const auto boldest = [&] { return best_.size() > 3 * kDenseTriangles ? kDenseStepShare : kStepShare; };
    for (double share = boldest(); steps_left_ > 0 && 3 * triangle_count() > least_indices_; --steps_left_) {
        shown_pose_ = job_.poses.size() - 1 - steps_++ % kBentExamples;
        const size_t aim = std::min(std::max(without_share(best_.size(), share), least_indices_), best_.size() - 3);
        std::vector<uint32_t> coarse = collapse(pinned_, aim);
        if (coarse.size() > std::max(without_share(best_.size(), kLeastStepGain), least_indices_)) return;
        share = settle(std::move(coarse)) ? boldest() : share / 2;
    }
}

// One run of the simplifier on the best so far. It is given only the vertices in use, since it takes any others at
// the same position for a seam. For the same reason two more copies of a vertex lock it, as this version of the
// library has no other way to.
std::vector<uint32_t> DrawSimplifier::collapse(const std::vector<bool>& locked, size_t index_count) const {
    std::vector<uint32_t> indices = best_, vertices, local(locked.size(), kNone);
    std::vector<Vec3f> positions;
    for (uint32_t& index : indices) {
        if (local[index] == kNone) {
            local[index] = static_cast<uint32_t>(vertices.size());
            vertices.push_back(index);
            positions.push_back(gauge_->posed(index, shown_pose_));
        }
        index = local[index];
    }
    for (const uint32_t vertex : vertices) {
        if (locked[vertex]) positions.insert(positions.end(), 2, gauge_->posed(vertex, shown_pose_));
    }
    const double size = meshopt_simplifyScale(&positions[0].x, positions.size(), sizeof(Vec3f));
    const double error = size > 0 ? std::min(1.0, limit_metres_ / size) : 0;
    indices.resize(meshopt_simplify(indices.data(), indices.data(), indices.size(), &positions[0].x, positions.size(),
                                    sizeof(Vec3f), index_count, static_cast<float>(error), 0, nullptr));
    for (uint32_t& index : indices) index = vertices[index];
    return indices;
}

// Makes the step the best so far, after undoing the parts of it that are over the limit. False if that fails.
bool DrawSimplifier::settle(std::vector<uint32_t> coarse) {
    for (size_t retry = 0; retry < kMostStepRetries && !coarse.empty(); ++retry) {
        if (coarse.size() == best_.size()) return true;
        const Offences offences = gauge_->offences(coarse, limit_metres_);
        if (offences.triangles.empty()) {
            best_ = std::move(coarse), verified_metres_ = limit_metres_;
            return true;
        }
        // Locking all that the step kept leaves the simplifier nothing new to get wrong.
        std::vector<bool> locked = named_vertices(coarse, pinned_.size());
        if (!pin_culprits(coarse, offences, locked, retry > 0)) return false;
        for (size_t vertex = 0; vertex < locked.size(); ++vertex) locked[vertex] = locked[vertex] || pinned_[vertex];
        coarse = collapse(locked, 0);
    }
    return false;
}

// For each vertex that the step kept, its neighbours that the step removed: sorted pairs of the two.
std::vector<std::pair<uint32_t, uint32_t>> DrawSimplifier::removed_neighbours(const std::vector<bool>& kept) const {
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
bool DrawSimplifier::pin_culprits(std::span<const uint32_t> coarse, const Offences& offences,
                                  const std::vector<bool>& kept, bool every_suspect) {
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

}  // namespace rigbake
