// The simplifier sees only the mesh as it was bound, where a straight arm needs no elbow. So each result is posed and
// measured, the vertices whose loss shows are pinned, and it is run again.
#include "bake/mesh/simplify.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <cstdlib>

#include "bake/mesh/surface.h"

namespace rigbake {
namespace {

constexpr int kSimplifyRounds = 48;
// The simplifier's own error is an average, so its first target is below the limit; each round tightens it a little.
const double kFirstTarget = getenv("FIRST") ? atof(getenv("FIRST")) : 0.7,
             kTighten = getenv("TIGHT") ? atof(getenv("TIGHT")) : 0.95;
// The points of a simplified triangle that are measured: its middle, and those of its edges.
constexpr size_t kTriangleProbes = 4;

// Poses the vertices of one draw.
class DrawPoser {
public:
    explicit DrawPoser(const SimplifyJob& job) : job_(job) {
        for (const uint32_t vertex : job.draw.vertices) bound_.push_back(widen(job.bound.mesh.positions[vertex]));
        for (const MorphTarget& target : job.bound.mesh.targets) {
            for (uint32_t vertex = 0; vertex < bound_.size(); ++vertex) {
                const uint32_t source = job.draw.vertices[vertex];
                const auto at = std::lower_bound(target.vertices.begin(), target.vertices.end(), source);
                if (at == target.vertices.end() || *at != source) continue;
                offsets_.push_back({target.morph, vertex, target.positions[at - target.vertices.begin()]});
            }
        }
    }

    const std::vector<Vec3>& as_bound() const { return bound_; }

    std::vector<Vec3> posed(size_t pose, const SlotMap& map) const {
        std::vector<Vec3> points = bound_;
        for (const Offset& each : offsets_)
            points[each.vertex] += widen(each.offset) * job_.poses[pose].morphs[each.morph];
        for (size_t i = 0; i < points.size(); ++i) {
            points[i] = skin_site(job_.bound.site(job_.draw.vertices[i]), points[i], job_.palettes[pose], map);
        }
        return points;
    }

private:
    struct Offset {
        uint32_t morph, vertex;
        Vec3f offset;
    };

    const SimplifyJob& job_;
    std::vector<Vec3> bound_;
    std::vector<Offset> offsets_;
};

class DrawSimplifier {
public:
    explicit DrawSimplifier(const SimplifyJob& job)
        : job_(job),
          poser_(job),
          full_(job.draw.levels[0]),
          full_surface_(full_, poser_.as_bound()),
          whole_map_(whole_slot_map(job.bound.binding)),
          // A draw lists the vertices of its triangles before any loose ones.
          vertex_count_(*std::max_element(full_.begin(), full_.end()) + 1),
          pinned_(vertex_count_) {
        for (uint32_t vertex = 0; vertex < vertex_count_; ++vertex)
            positions_.push_back(narrow(poser_.as_bound()[vertex]));
        for (uint32_t vertex = 0; vertex < vertex_count_; ++vertex) {
            if (job.is_border[job.bound.site(job.draw.vertices[vertex]).place]) pin(vertex);
        }
    }

    Simplified run() {
        const double size =
            meshopt_simplifyScale(&positions_[0].x, vertex_count_, sizeof(Vec3f)) * job_.metres_per_unit;
        double target = size > 0 ? std::min(1.0, job_.limit_metres * kFirstTarget / size) : 0;
        for (int round = 0; round < kSimplifyRounds; ++round) {
            std::vector<uint32_t> coarse(full_.size());
            coarse.resize(meshopt_simplify(coarse.data(), full_.data(), full_.size(), &positions_[0].x,
                                           positions_.size(), sizeof(Vec3f), 0, static_cast<float>(target), 0,
                                           nullptr));
            if (coarse.size() == full_.size()) break;
            const size_t pins = positions_.size();
            const double error = coarse.empty() ? HUGE_VAL : measure_and_pin(coarse);
            if (getenv("ROUNDS") && error <= job_.limit_metres) printf("rounds %d\n", round);
            if (error <= job_.limit_metres) return {std::move(coarse), error};
            target *= positions_.size() > pins ? kTighten : 0.5;
        }
        return {full_, job_.skin.error_metres};
    }

private:
    struct Offender {
        double error = 0;
        uint32_t vertex = kNone;
    };

    struct Trial {
        std::span<const uint32_t> coarse;
        PosedSurface surface;
        std::vector<bool> is_kept;                      ///< By vertex.
        std::vector<uint32_t> near_vertex, near_probe;  ///< The nearest triangles of the other surface, as last seen.
        std::vector<Offender> offenders;                ///< By simplified triangle.
        double worst = 0;
    };

    // This version of the simplifier has no locks, but it never moves a position that three vertices share.
    void pin(uint32_t vertex) {
        if (pinned_[vertex]) return;
        pinned_[vertex] = true;
        positions_.insert(positions_.end(), 2, Vec3f(positions_[vertex]));
    }

    void blame(Trial& trial, size_t triangle, double error, uint32_t vertex) const {
        trial.worst = std::max(trial.worst, error);
        const bool can_help = error > job_.limit_metres && !trial.is_kept[vertex] && !pinned_[vertex];
        if (can_help && error > trial.offenders[triangle].error) trial.offenders[triangle] = {error, vertex};
    }

    void measure_pose(Trial& trial, std::span<const Vec3> fine, std::span<const Vec3> reduced) {
        trial.surface.pose(reduced);
        full_surface_.pose(fine);
        const auto enough = [&] { return std::min(trial.worst, job_.limit_metres); };
        for (uint32_t vertex = 0; vertex < vertex_count_; ++vertex) {
            if (trial.is_kept[vertex] && fine[vertex] == reduced[vertex]) continue;
            const double error = trial.surface.distance(fine[vertex], enough(), trial.near_vertex[vertex]);
            blame(trial, trial.near_vertex[vertex], error, vertex);
        }
        for (size_t i = 0; i < trial.near_probe.size(); ++i) {
            const size_t triangle = i / kTriangleProbes, probe = i % kTriangleProbes;
            const auto corner = [&](size_t k) { return reduced[trial.coarse[3 * triangle + k % 3]]; };
            const Vec3 point =
                probe == 3 ? (corner(0) + corner(1) + corner(2)) / 3 : (corner(probe) + corner(probe + 1)) / 2;
            const double error = full_surface_.distance(point, enough(), trial.near_probe[i]);
            for (size_t k = 0; k < 3; ++k) blame(trial, triangle, error, full_[size_t{3} * trial.near_probe[i] + k]);
        }
    }

    // Returns the error, and pins the worst vertex of each simplified triangle that is over the limit.
    double measure_and_pin(std::span<const uint32_t> coarse) {
        const size_t triangles = coarse.size() / 3;
        Trial trial{coarse,
                    PosedSurface(coarse, poser_.as_bound()),
                    std::vector<bool>(vertex_count_),
                    std::vector<uint32_t>(vertex_count_),
                    std::vector<uint32_t>(triangles * kTriangleProbes),
                    std::vector<Offender>(triangles)};
        for (const uint32_t vertex : coarse) trial.is_kept[vertex] = true;
        for (size_t pose = 0; pose < job_.poses.size(); ++pose) {
            const std::vector<Vec3> fine = poser_.posed(pose, whole_map_);
            measure_pose(trial, fine, job_.skin.map == whole_map_ ? fine : poser_.posed(pose, job_.skin.map));
        }
        for (const Offender& offender : trial.offenders) {
            if (offender.vertex != kNone) pin(offender.vertex);
        }
        return trial.worst;
    }

    const SimplifyJob& job_;
    DrawPoser poser_;
    const std::vector<uint32_t>& full_;
    PosedSurface full_surface_;
    SlotMap whole_map_;
    uint32_t vertex_count_;
    std::vector<bool> pinned_;
    std::vector<Vec3f> positions_;  ///< The vertices as bound, and then two copies of each one that is pinned.
};

}  // namespace

Simplified simplify_draw(const SimplifyJob& job) {
    if (job.draw.levels[0].empty()) return {};
    return DrawSimplifier(job).run();
}

}  // namespace rigbake
