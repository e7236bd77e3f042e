#include "bake/mesh/levels.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "bake/mesh/simplify.h"
#include "formats/base/codes/mesh.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

// How much of a level's error the reduced skeleton may use. The rest is left so that triangles can go too.
constexpr double kSkeletonShare = 0.75;
// For a level that is asked for by count, the same as a share of the error that its triangles came to need.
constexpr double kSkeletonShareOfCount = 0.5;
// The search for that error runs between these shares of the largest draw's size.
constexpr double kFirstCountError = 1.0 / 8192, kLastCountError = 0.25;

std::vector<bool> border_places(const BindingLevels& levels) {
    const Binding& binding = *levels.binding;
    std::vector<bool> is_border(binding.place_count);
    std::vector<const MeshDraw*> last_draw(binding.place_count);
    for (size_t mesh = 0; mesh < levels.draws.size(); ++mesh) {
        for (const MeshDraw& draw : levels.draws[mesh]) {
            for (const uint32_t vertex : draw.vertices) {
                const uint32_t place = binding.sites[binding.site_of[mesh][vertex]].place;
                if (last_draw[place] && last_draw[place] != &draw) is_border[place] = true;
                last_draw[place] = &draw;
            }
        }
    }
    return is_border;
}

// Drops the full level, and the vertices that only it used.
void drop_full_level(MeshDraw& draw) {
    draw.levels.erase(draw.levels.begin());
    if (draw.levels[0].empty()) return;
    std::vector<uint32_t> places(draw.vertices.size(), kNone), vertices;
    for (std::vector<uint32_t>& indices : draw.levels) {
        for (uint32_t& index : indices) {
            if (places[index] == kNone) {
                places[index] = static_cast<uint32_t>(vertices.size());
                vertices.push_back(draw.vertices[index]);
            }
            index = places[index];
        }
    }
    draw.vertices = std::move(vertices);
}

class LevelMaker {
public:
    LevelMaker(std::vector<ModelPose> poses, const MeshSettings& settings, const std::vector<bool>& kept_joints,
               std::span<BindingLevels> bindings, const Context& context)
        : poses_(std::move(poses)),
          kept_joints_(kept_joints),
          bindings_(bindings),
          context_(context),
          palettes_(bindings.size()),
          borders_(bindings.size()) {
        for (size_t i = 0; i < bindings.size(); ++i) list_draws(i);
        context.parallel_for(draws_.size(), [&](size_t i) {
            ListedDraw& each = draws_[i];
            if (each.bound.mesh.topology != Topology::kTriangles) return;
            each.simplifier =
                std::make_unique<DrawSimplifier>(SimplifyJob{each.bound, each.draw, borders_[each.binding], poses_,
                                                             palettes_[each.binding], settings.keep_uv_seams});
        });
    }

    /// The base mesh keeps the whole skeleton. Returns the level's error.
    double add_level(const LevelGoal& goal, bool is_base) {
        const double limit = goal.triangles ? reach_count(goal.triangles) : goal.error_metres;
        const double share =
            goal.triangles ? limit * kSkeletonShareOfCount : std::min(limit * kSkeletonShare, limit - base_error_);
        context_.parallel_for(bindings_.size(), [&](size_t i) {
            const Binding& binding = *bindings_[i].binding;
            bindings_[i].skins.push_back(is_base
                                             ? ReducedSkin{whole_slot_map(binding)}
                                             : reduce_skin(binding, palettes_[i], kept_joints_, std::max(share, 0.0)));
        });
        std::vector<double> errors(draws_.size());
        context_.parallel_for(draws_.size(), [&](size_t i) {
            auto& [binding, bound, draw, simplifier] = draws_[i];
            if (!simplifier) return draw.levels.push_back(draw.levels[0]);
            simplifier->use_skeleton(bindings_[binding].skins.back().map, goal.triangles ? HUGE_VAL : limit);
            if (!goal.triangles) simplifier->simplify(limit);
            if (is_base) simplifier->make_base();
            if (!simplifier->is_full()) errors[i] = simplifier->error();
            draw.levels.push_back(simplifier->indices());
        });
        double worst = 0;
        for (size_t i = 0; i < draws_.size(); ++i) {
            // A game picks a level by its error, so none may claim less than the one before.
            std::vector<ReducedSkin>& skins = bindings_[draws_[i].binding].skins;
            double& error = skins.back().error_metres;
            worst = std::max(worst, error = std::max({error, errors[i], skins[skins.size() - 2].error_metres}));
        }
        if (is_base) base_error_ = worst;
        last_limit_ = limit;
        return worst;
    }

    uint64_t triangle_count() const {
        uint64_t count = 0;
        for (const ListedDraw& each : draws_)
            count += each.simplifier ? each.copies() * each.simplifier->triangle_count() : 0;
        return count;
    }

    void drop_full_levels() {
        for (ListedDraw& each : draws_) {
            each.simplifier.reset();
            drop_full_level(each.draw);
        }
        for (BindingLevels& each : bindings_) each.skins.erase(each.skins.begin());
    }

private:
    struct ListedDraw {
        size_t binding;
        BoundMesh bound;
        MeshDraw& draw;
        std::unique_ptr<DrawSimplifier> simplifier;  ///< None for lines and points.

        size_t copies() const { return 1 + bound.binding.placements.size(); }
    };

    void list_draws(size_t index) {
        BindingLevels& levels = bindings_[index];
        const Binding& binding = *levels.binding;
        for (const ModelPose& pose : poses_) palettes_[index].push_back(binding.palette(pose.model));
        borders_[index] = border_places(levels);
        for (size_t mesh = 0; mesh < levels.draws.size(); ++mesh) {
            for (MeshDraw& draw : levels.draws[mesh]) {
                draws_.push_back({index, {binding, *binding.meshes[mesh], binding.site_of[mesh]}, draw, nullptr});
                Box box;
                for (const uint32_t vertex : draw.vertices) {
                    const Site& site = draws_.back().bound.site(vertex);
                    box.add(skin_site(site, widen(site.position), palettes_[index][0], levels.skins[0].map));
                }
                size_ = std::max(size_, length(box.size()));
            }
        }
    }

    // Raises the error until the triangles are few enough, and returns it. They fall about as it rises.
    double reach_count(uint64_t wanted) {
        double limit = std::max(last_limit_, size_ * kFirstCountError);
        for (uint64_t count = triangle_count(); count > wanted;) {
            context_.parallel_for(draws_.size(), [&](size_t i) {
                const ListedDraw& each = draws_[i];
                if (!each.simplifier) return;
                const uint64_t own = each.simplifier->triangle_count(),
                               excess = (count - wanted - 1) / each.copies() + 1;
                each.simplifier->use_skeleton(bindings_[each.binding].skins[0].map);
                each.simplifier->simplify(limit, own - std::min(own, excess));
            });
            count = triangle_count();
            if (count <= wanted || !(limit < size_ * kLastCountError)) break;
            limit *= std::clamp(static_cast<double>(count) / static_cast<double>(wanted), 1.15, 2.5);
        }
        return limit;
    }

    std::vector<ModelPose> poses_;
    const std::vector<bool>& kept_joints_;
    std::span<BindingLevels> bindings_;
    const Context& context_;
    std::vector<PosedPalettes> palettes_;
    std::vector<std::vector<bool>> borders_;
    std::vector<ListedDraw> draws_;
    double size_ = 0, last_limit_ = 0, base_error_ = 0;
};

}  // namespace

void add_levels(const Scene& rig, std::span<const Moment> moments, const MeshSettings& settings,
                const std::vector<bool>& kept_joints, std::span<BindingLevels> bindings, const Context& context,
                Diagnostics& diagnostics) {
    for (BindingLevels& each : bindings) each.skins = {{whole_slot_map(*each.binding)}};
    if (!settings.simplifies()) return;
    LevelMaker maker(example_poses(rig, moments), settings, kept_joints, bindings, context);
    const uint64_t full = maker.triangle_count();
    const char* seams =
        settings.keep_uv_seams ? ", or pass --no-keep-uv-seams if the mesh is cut into many UV islands" : "";
    const auto add = [&](const LevelGoal& goal, bool is_base) {
        const double error = maker.add_level(goal, is_base);
        const Location where{rig.file, is_base ? "simplify" : "levels"};
        if (goal.triangles && maker.triangle_count() > goal.triangles) {
            diagnostics.warn(codes::kLevelMissed, where,
                             fmt::format("{} were asked for, and borders and seams keep {}; ask for more{}",
                                         counted(goal.triangles, "triangle"), maker.triangle_count(), seams));
        } else if (!goal.triangles && error > goal.error_metres) {
            diagnostics.warn(
                codes::kLevelMissed, where,
                fmt::format("a level within {} was asked for, and the simplified base mesh leaves it {} off; "
                            "allow a larger error",
                            format_length(goal.error_metres), format_length(error)));
        }
    };
    if (settings.base) add(*settings.base, true);
    for (const LevelGoal& goal : settings.levels) add(goal, false);

    const LevelGoal& last = settings.levels.empty() ? *settings.base : settings.levels.back();
    if (!last.triangles && 4 * maker.triangle_count() > 3 * full) {
        diagnostics.note(codes::kLevelsGainLittle, {rig.file, "levels"},
                         fmt::format("the coarsest level still has {}% of the triangles; allow a larger error{}",
                                     100 * maker.triangle_count() / full, seams));
    }
    if (settings.base) maker.drop_full_levels();
}

}  // namespace rigbake
