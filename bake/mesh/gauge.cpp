#include "bake/mesh/gauge.h"

#include <algorithm>

namespace rigbake {
namespace {

// The points of a simplified triangle that are measured: the middles of its edges, and then its own.
constexpr size_t kTriangleProbes = 4;

std::vector<Vec3> draw_positions(const SimplifyJob& job) {
    std::vector<Vec3> points;
    points.reserve(job.draw.vertices.size());
    for (const uint32_t vertex : job.draw.vertices) points.push_back(widen(job.bound.mesh.positions[vertex]));
    return points;
}

std::vector<bool> probes_on_known_triangles(std::span<const uint32_t> coarse, std::span<const uint32_t> known) {
    std::vector<uint32_t> both(known.begin(), known.end()), numbers;
    both.insert(both.end(), coarse.begin(), coarse.end());
    number_records(both.data(), both.size() / 3, 3 * sizeof(uint32_t), numbers);
    const auto first_new = numbers.begin() + std::ssize(known) / 3;
    const uint32_t known_count = known.empty() ? 0 : *std::max_element(numbers.begin(), first_new) + 1;
    std::vector<bool> on_known;
    for (auto number = first_new; number != numbers.end(); ++number) {
        on_known.insert(on_known.end(), kTriangleProbes, *number < known_count);
    }
    return on_known;
}

}  // namespace

struct LevelGauge::Trial {
    std::span<const uint32_t> coarse;
    PosedSurface surface;
    std::vector<bool> is_kept, is_over;  ///< By vertex.
    std::vector<bool> probe_is_done;
    /// The nearest triangle of the other surface, as last seen.
    std::vector<uint32_t> near_vertex, near_probe;
    double worst;  ///< Distances below this, or below the limit if that is less, are not measured exactly.
    Offences result;
};

LevelGauge::LevelGauge(const SimplifyJob& job, std::span<const uint32_t> full)
    : job_(job),
      bound_(draw_positions(job)),
      triangle_at_(bound_.size(), kNone),
      full_surface_(full, bound_),
      whole_map_(whole_slot_map(job.bound.binding)) {
    for (uint32_t i = 0; i < full.size(); ++i) {
        if (triangle_at_[full[i]] == kNone) used_.push_back(full[i]);
        triangle_at_[full[i]] = i / 3;
    }
    for (const MorphTarget& target : job.bound.mesh.targets) {
        for (const uint32_t vertex : used_) {
            const uint32_t source = job.draw.vertices[vertex];
            const auto at = std::lower_bound(target.vertices.begin(), target.vertices.end(), source);
            if (at == target.vertices.end() || *at != source) continue;
            offsets_.push_back({target.morph, vertex, target.positions[at - target.vertices.begin()]});
        }
    }
}

std::vector<Vec3> LevelGauge::posed(size_t pose, const SlotMap& map) const {
    std::vector<Vec3> points = bound_;
    for (const MorphOffset& each : offsets_)
        points[each.vertex] += widen(each.offset) * job_.poses[pose].morphs[each.morph];
    for (const uint32_t i : used_) {
        points[i] = skin_site(job_.bound.site(job_.draw.vertices[i]), points[i], job_.palettes[pose], map);
    }
    return points;
}

void LevelGauge::measure_pose(Trial& trial, std::span<const Vec3> fine, std::span<const Vec3> reduced) {
    trial.surface.pose(reduced);
    full_surface_.pose(fine);
    double& worst = trial.worst;
    const auto is_over = [&](PosedSurface& surface, Vec3 point, uint32_t& nearest) {
        const double error = surface.distance(point, std::min(worst, job_.limit_metres), nearest);
        worst = std::max(worst, error);
        return error > job_.limit_metres;
    };
    for (const uint32_t vertex : used_) {
        if (trial.is_over[vertex] || (trial.is_kept[vertex] && fine[vertex] == reduced[vertex])) continue;
        if (!is_over(trial.surface, fine[vertex], trial.near_vertex[vertex])) continue;
        trial.is_over[vertex] = true;
        trial.result.vertices.push_back(vertex);
        trial.result.triangles.push_back(trial.near_vertex[vertex]);
    }
    for (uint32_t i = 0; i < trial.near_probe.size(); ++i) {
        if (trial.probe_is_done[i]) continue;
        const size_t triangle = i / kTriangleProbes, probe = i % kTriangleProbes;
        const auto corner = [&](size_t k) { return reduced[trial.coarse[3 * triangle + k % 3]]; };
        const Vec3 point =
            probe == 3 ? (corner(0) + corner(1) + corner(2)) / 3 : (corner(probe) + corner(probe + 1)) / 2;
        if (!is_over(full_surface_, point, trial.near_probe[i])) continue;
        trial.probe_is_done[i] = true;
        trial.result.triangles.push_back(static_cast<uint32_t>(triangle));
    }
}

LevelGauge::Trial LevelGauge::measure(std::span<const uint32_t> coarse, std::span<const uint32_t> accepted,
                                      double known_error) {
    const size_t probes = coarse.size() / 3 * kTriangleProbes;
    Trial trial{coarse,
                PosedSurface(coarse, bound_),
                std::vector<bool>(bound_.size()),
                std::vector<bool>(bound_.size()),
                probes_on_known_triangles(coarse, accepted),
                std::vector<uint32_t>(bound_.size()),
                std::vector<uint32_t>(probes),
                known_error,
                {}};
    for (uint32_t i = 0; i < coarse.size(); ++i) trial.is_kept[coarse[i]] = true, trial.near_vertex[coarse[i]] = i / 3;
    for (size_t i = 0; i < probes; ++i) trial.near_probe[i] = triangle_at_[coarse[i / kTriangleProbes * 3]];
    for (size_t pose = 0; pose < job_.poses.size(); ++pose) {
        const std::vector<Vec3> fine = posed(pose, whole_map_);
        if (job_.skin.map == whole_map_) {
            measure_pose(trial, fine, fine);
        } else {
            measure_pose(trial, fine, posed(pose, job_.skin.map));
        }
    }
    return trial;
}

Offences LevelGauge::offences(std::span<const uint32_t> coarse, std::span<const uint32_t> accepted) {
    return measure(coarse, accepted, job_.limit_metres).result;
}

double LevelGauge::error(std::span<const uint32_t> coarse) { return measure(coarse, {}, 0).worst; }

}  // namespace rigbake
