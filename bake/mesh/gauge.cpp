#include "bake/mesh/gauge.h"

#include <algorithm>
#include <numeric>

#include "bake/geometry/surface.h"

namespace rigbake {

// A walk can miss a nearer part of the surface. That keeps a few needless triangles, which matters only in a small
// mesh, so up to these many triangles a whole search follows. The full surface's trees are made once, and a coarse
// one's often.
constexpr size_t kMostSearchedFull = 16384, kMostSearchedCoarse = 4096;

/// Triangles whose corners move along tracks.
class TrackedSurface {
public:
    TrackedSurface(std::span<const uint32_t> indices, const VertexTracks& tracks, std::span<const uint32_t> row_of,
                   size_t most_searched)
        : indices_(indices),
          tracks_(tracks),
          row_of_(row_of),
          searches_(indices.size() <= 3 * most_searched),
          first_around_(row_of.size() + 1),
          around_(indices.size()) {
        for (const uint32_t vertex : indices) ++first_around_[vertex];
        std::partial_sum(first_around_.begin(), first_around_.end(), first_around_.begin());
        for (uint32_t i = 0; i < indices.size(); ++i) around_[--first_around_[indices[i]]] = i / 3;
    }

    std::span<const uint32_t> triangles_at(uint32_t vertex) const {
        return std::span(around_).subspan(first_around_[vertex], first_around_[vertex + 1] - first_around_[vertex]);
    }

    /// Near in the first pose and in the last, which tells apart two limbs that happen to overlap in one.
    /// The last answer is tried first, since neighbours are asked for in turn, and it stands if it is within `enough`.
    uint32_t nearest_triangle(const Vec3f* track, double enough) {
        const size_t last = tracks_.poses - 1;
        double best = HUGE_VAL;
        const auto measure = [&](uint32_t triangle) {
            double squared = squared_distance_to(triangle, track, 0);
            if (squared < best)
                best = std::min(best, squared = std::max(squared, squared_distance_to(triangle, track, last)));
            return squared;
        };
        if (measure(last_found_) <= enough * enough) return last_found_;
        return last_found_ = tree(0).nearest(widen(track[0]), measure, {last_found_, best}).item;
    }

    /// How far the track is from the surface at most, starting from `triangle`, which comes back as the last one used.
    /// Distances under `enough` are not refined, and the first that is over `most` ends the search.
    LevelGauge::Finding follow(const Vec3f* track, uint32_t& triangle, double enough, double most) {
        LevelGauge::Finding found{0, {triangle}, 1};
        Spot spot = spot_on(triangle, track, 0);
        double worst = 0;
        for (size_t pose = 0; pose < tracks_.poses && worst <= most * most; ++pose) {
            double squared = spot.squared_distance(track, pose);
            if (squared > std::max(worst, enough * enough)) {
                squared = std::min(squared, walk(triangle, track, pose, std::max(worst, enough * enough)));
                if (squared > std::max(worst, enough * enough) && searches_) {
                    const auto measure = [&](uint32_t each) { return squared_distance_to(each, track, pose); };
                    const BoxTree::Nearest best = tree(pose).nearest(widen(track[pose]), measure, {triangle, squared});
                    triangle = best.item, squared = best.squared_distance;
                }
                spot = spot_on(triangle, track, pose);
                const auto listed =
                    std::span(found.witnesses).first(std::min<size_t>(found.witness_count, found.witnesses.size()));
                if (std::ranges::count(listed, triangle) == 0 && found.witness_count++ < found.witnesses.size())
                    found.witnesses[listed.size()] = triangle;
            }
            worst = std::max(worst, squared);
        }
        found.metres = std::sqrt(worst);
        return found;
    }

private:
    const BoxTree& tree(size_t pose) {
        trees_.resize(tracks_.poses);
        if (trees_[pose]) return *trees_[pose];
        std::vector<Box> boxes(indices_.size() / 3);
        for (size_t i = 0; i < indices_.size(); ++i) boxes[i / 3].add(widen(corner(i)[pose]));
        if (pose == 0) return trees_[0].emplace(boxes);
        trees_[pose].emplace(tree(0)).refit(boxes);
        return *trees_[pose];
    }

    struct Spot {
        const Vec3f *a, *b, *c;
        double u, v;  ///< The shares of b and c.

        double squared_distance(const Vec3f* track, size_t pose) const {
            const Vec3 origin = widen(a[pose]);
            const Vec3 gap =
                origin + (widen(b[pose]) - origin) * u + (widen(c[pose]) - origin) * v - widen(track[pose]);
            return dot(gap, gap);
        }
    };

    const Vec3f* corner(size_t i) const { return tracks_.row(row_of_[indices_[i]]); }
    double squared_distance_to(size_t triangle, const Vec3f* track, size_t pose) const {
        return squared_distance_to_triangle(widen(track[pose]), widen(corner(3 * triangle)[pose]),
                                            widen(corner(3 * triangle + 1)[pose]),
                                            widen(corner(3 * triangle + 2)[pose]));
    }

    Spot spot_on(size_t triangle, const Vec3f* track, size_t pose) const {
        Spot spot{corner(3 * triangle), corner(3 * triangle + 1), corner(3 * triangle + 2), 0, 0};
        const Vec3 a = widen(spot.a[pose]), b = widen(spot.b[pose]), c = widen(spot.c[pose]);
        const Vec3 offset = closest_on_triangle(widen(track[pose]), a, b, c) - a, normal = cross(b - a, c - a);
        if (const double area = dot(normal, normal); area > 0) {
            spot.u = std::clamp(dot(cross(offset, c - a), normal) / area, 0.0, 1.0);
            spot.v = std::clamp(dot(cross(b - a, offset), normal) / area, 0.0, 1 - spot.u);
        }
        return spot;
    }

    // Steps to ever nearer neighbours. Returns the squared distance.
    double walk(uint32_t& triangle, const Vec3f* track, size_t pose, double enough_squared) const {
        double best = squared_distance_to(triangle, track, pose);
        for (uint32_t from = kNone; from != triangle && best > enough_squared;) {
            from = triangle;
            for (const uint32_t vertex : indices_.subspan(size_t{3} * from, 3)) {
                // At the hub of a fan, a sample of the triangles will do.
                const std::span<const uint32_t> others = triangles_at(vertex);
                for (size_t i = 0; i < others.size() && best > enough_squared; i += 1 + others.size() / 64) {
                    const double squared = others[i] == from ? best : squared_distance_to(others[i], track, pose);
                    if (squared < best) best = squared, triangle = others[i];
                }
            }
        }
        return best;
    }

    std::span<const uint32_t> indices_;
    const VertexTracks& tracks_;
    std::span<const uint32_t> row_of_;
    bool searches_;
    uint32_t last_found_ = 0;
    std::vector<uint32_t> first_around_, around_;
    std::vector<std::optional<BoxTree>> trees_;  ///< By pose, made when they are needed.
};

LevelGauge::LevelGauge(const BoundMesh& bound, const MeshDraw& draw, std::span<const uint32_t> full,
                       std::span<const ModelPose> poses, const PosedPalettes& palettes)
    : bound_(bound),
      draw_(draw),
      poses_(poses),
      palettes_(palettes),
      map_(whole_slot_map(bound.binding)),
      tracks_{poses.size(), {}, std::vector(draw.vertices.size(), kNone)},
      full_(full),
      findings_(draw.vertices.size()) {
    const Site& first = bound.site(draw.vertices[full[0]]);
    for (const std::vector<Affine>& palette : palettes)
        origins_.push_back(skin_site(first, widen(first.position), palette, map_));
    for (const uint32_t vertex : full) {
        if (tracks_.row_of[vertex] != kNone) continue;
        tracks_.row_of[vertex] = static_cast<uint32_t>(used_.size());
        used_.push_back(vertex);
    }
    tracks_.points.reserve(used_.size() * poses.size());
    for (const uint32_t vertex : used_) add_row(vertex, map_);
    reduced_row_of_ = tracks_.row_of;
    full_surface_ = std::make_unique<TrackedSurface>(full, tracks_, tracks_.row_of, kMostSearchedFull);
}

LevelGauge::~LevelGauge() = default;

void LevelGauge::add_row(uint32_t vertex, const SlotMap& map) {
    const uint32_t source = draw_.vertices[vertex];
    std::vector<Vec3> points(poses_.size(), widen(bound_.mesh.positions[source]));
    for (const MorphTarget& target : bound_.mesh.targets) {
        const auto at = std::ranges::lower_bound(target.vertices, source);
        if (at == target.vertices.end() || *at != source) continue;
        const Vec3 offset = widen(target.positions[at - target.vertices.begin()]);
        for (size_t pose = 0; pose < points.size(); ++pose) points[pose] += offset * poses_[pose].morphs[target.morph];
    }
    for (size_t pose = 0; pose < points.size(); ++pose)
        tracks_.points.push_back(
            narrow(skin_site(bound_.site(source), points[pose], palettes_[pose], map) - origins_[pose]));
}

void LevelGauge::use_skeleton(const SlotMap& map) {
    if (map == map_) return;
    map_ = map;
    tracks_.points.resize(used_.size() * poses_.size());
    reduced_row_of_ = tracks_.row_of;
    for (const uint32_t vertex : used_) {
        const FewInfluences<uint32_t>& rounded = bound_.site(draw_.vertices[vertex]).rounded;
        if (std::ranges::all_of(std::span(rounded.slots).first(rounded.count),
                                [&](uint16_t slot) { return map[slot] == slot; }))
            continue;
        reduced_row_of_[vertex] = static_cast<uint32_t>(tracks_.points.size() / poses_.size());
        add_row(vertex, map);
    }
    triangle_ids_.clear(), triangle_metres_.clear();
    std::ranges::fill(findings_, Finding());
}

std::vector<uint32_t> LevelGauge::identify(std::span<const uint32_t> coarse) {
    std::vector<uint32_t> ids;
    for (size_t i = 0; i < coarse.size(); i += 3) {
        const auto next = static_cast<uint32_t>(triangle_ids_.size());
        ids.push_back(triangle_ids_.try_emplace({coarse[i], coarse[i + 1], coarse[i + 2]}, next).first->second);
    }
    triangle_metres_.resize(triangle_ids_.size(), HUGE_VAL);
    return ids;
}

// The middles of its edges, and its own.
double LevelGauge::probe_triangle(std::span<const uint32_t> corners, double enough, double most) {
    uint32_t same = kNone;
    for (const uint32_t each : full_surface_->triangles_at(corners[0])) {
        if (std::ranges::equal(full_.subspan(size_t{3} * each, 3), corners)) same = each;
    }
    constexpr double kShares[4][3] = {{1 / 3.0, 1 / 3.0, 1 / 3.0}, {0.5, 0.5, 0}, {0, 0.5, 0.5}, {0.5, 0, 0.5}};
    std::vector<Vec3f> track(poses_.size());
    const auto at = [&](size_t k, size_t pose) { return widen(tracks_.row(reduced_row_of_[corners[k]])[pose]); };
    double worst = 0;
    for (const auto& share : kShares) {
        for (size_t pose = 0; pose < track.size(); ++pose)
            track[pose] = narrow(at(0, pose) * share[0] + at(1, pose) * share[1] + at(2, pose) * share[2]);
        uint32_t triangle = same != kNone ? same : full_surface_->nearest_triangle(track.data(), enough / 2);
        worst = std::max(worst, full_surface_->follow(track.data(), triangle, enough, most).metres);
        if (worst > most) break;
    }
    return worst;
}

// With `offences`, all that is over `enough` is listed. Without, `enough` grows to be the error, which is returned.
double LevelGauge::measure(std::span<const uint32_t> coarse, double enough, Offences* offences) {
    const double most = offences ? enough : HUGE_VAL;
    const std::vector<uint32_t> ids = identify(coarse);
    std::vector<uint32_t> place_of(triangle_ids_.size(), kNone);
    for (uint32_t i = 0; i < ids.size(); ++i) place_of[ids[i]] = i;
    TrackedSurface surface(coarse, tracks_, reduced_row_of_, kMostSearchedCoarse);
    for (const uint32_t vertex : used_) {
        const std::span<const uint32_t> own = surface.triangles_at(vertex);
        if (!own.empty() && reduced_row_of_[vertex] == tracks_.row_of[vertex]) continue;
        Finding& known = findings_[vertex];
        const bool stands = known.metres < HUGE_VAL && known.witness_count <= known.witnesses.size() &&
                            std::ranges::all_of(std::span(known.witnesses).first(known.witness_count),
                                                [&](uint32_t id) { return place_of[id] != kNone; });
        if (stands && known.metres <= enough) continue;
        const Vec3f* track = tracks_.row(tracks_.row_of[vertex]);
        uint32_t triangle = stands         ? place_of[known.witnesses[0]]
                            : !own.empty() ? own[0]
                                           : surface.nearest_triangle(track, enough / 2);
        Finding found = surface.follow(track, triangle, enough, most);
        // A search that was cut short bounds nothing.
        if (found.metres > most) {
            offences->vertices.push_back(vertex), offences->triangles.push_back(triangle);
            continue;
        }
        for (uint32_t& witness : found.witnesses) witness = ids[witness];
        if (!stands || found.metres < known.metres) known = found;
        enough = std::max(enough, known.metres);
    }
    for (uint32_t i = 0; i < ids.size(); ++i) {
        double& known = triangle_metres_[ids[i]];
        if (known <= enough) continue;
        if (const double found = probe_triangle(coarse.subspan(size_t{3} * i, 3), enough, most); found > most) {
            offences->triangles.push_back(i);
        } else {
            enough = std::max(enough, known = std::min(known, found));
        }
    }
    return enough;
}

Offences LevelGauge::offences(std::span<const uint32_t> coarse, double limit_metres) {
    Offences found;
    measure(coarse, limit_metres, &found);
    return found;
}

double LevelGauge::error(std::span<const uint32_t> coarse) { return measure(coarse, 0, nullptr); }

}  // namespace rigbake
