#include "bake/play/tree_directional.h"

#include <fmt/format.h>

#include <algorithm>

#include "bake/motion/baked_feet.h"
#include "bake/motion/footing.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/play.h"
#include "formats/base/trig.h"

namespace rigbake {
namespace {

// Clips within this angle go the same way, as a captured walk and run do. Sixteen directions are further apart.
constexpr double kSpokeWidth = radians(20);
// How far a typed `at` may point from where the root motion goes.
constexpr double kTypedDirectionSlack = radians(30);
constexpr double kSameSpeedShare = 0.01;

double heading_of(Vec3 velocity) { return trig::atan2(velocity.x, velocity.z); }

double turn_between_headings(Vec3 from, Vec3 to) {
    const double turn = heading_of(to) - heading_of(from);
    return turn < 0 ? turn + 2 * kPi : turn;
}

std::optional<Vec3> velocity_by_feet(const TreeClip& clip, const Scene& rig) {
    if (!clip.library) return ground_velocity(rig, rig.clips[clip.index]);
    rbk_clip baked;
    rbk_clip_get(&clip.library->asset, clip.index, &baked);
    return baked_ground_velocity(joints_of(clip.library->asset), baked);
}

std::optional<Gait> gait_of(const TreeInput& input, uint32_t index, Playable what, const TreeSources& sources,
                            Diagnostics& diagnostics) {
    const auto fail = [&](const std::string& fault) {
        diagnostics.error(codes::kBadThreshold, input.play.where, fmt::format("'{}' {}", input.play.name, fault));
        return std::nullopt;
    };
    if (input.sync) return fail("has 'sync', but a directional blend keeps all that moves in step; leave it out");
    if (!input.at.empty() && input.at.size() != 2) return fail("needs two numbers in 'at', or no 'at'");
    const Vec3 typed = input.at.empty() ? Vec3{} : Vec3{input.at[0], 0, input.at[1]};
    if (!input.at.empty() && length(typed) == 0) return Gait{index};
    if (what.is_blend) return fail("is a blend, which can only be the input that stands still; put it at [0, 0]");
    const TreeClip& clip = sources.clips[what.index];
    if (!(clip.duration > 0))
        return input.at.empty() ? std::optional(Gait{index}) : fail("is one frame long; put it at [0, 0]");

    const double rate = input.speed.value_or(1);
    const Vec3 root = Vec3{clip.travel.x, 0, clip.travel.z} / clip.duration;
    Vec3 velocity = root;
    if (length(root) < kSlowestTravel) {
        velocity = input.at.empty() ? velocity_by_feet(clip, sources.rig).value_or(Vec3{}) : typed / rate;
        if (input.at.empty() && length(velocity) < kSlowestTravel) return Gait{index};
    } else if (!input.at.empty() && dot(normalised(typed), normalised(root)) < trig::cos(kTypedDirectionSlack)) {
        return fail(
            fmt::format("travels at [{:.2f}, {:.2f}] along X and Z, which is not towards its 'at'; correct that, "
                        "or leave it out",
                        root.x, root.z));
    }
    return Gait{index, 0, input.at.empty() ? length(velocity) * rate : length(typed), velocity, velocity - root};
}

// Numbers the spokes from just after the widest gap, so that none is cut in two where the angles wrap round.
void assign_spokes(std::span<Gait> moving) {
    std::ranges::stable_sort(moving, {}, [](const Gait& gait) { return heading_of(gait.velocity); });
    const auto gap_before = [&](size_t i) {
        return turn_between_headings(moving[(i + moving.size() - 1) % moving.size()].velocity, moving[i].velocity);
    };
    size_t start = 0;
    for (size_t i = 1; i < moving.size(); ++i) start = gap_before(i) > gap_before(start) ? i : start;
    std::rotate(moving.begin(), moving.begin() + static_cast<ptrdiff_t>(start), moving.end());
    for (size_t i = 1, first = 0; i < moving.size(); ++i) {
        if (turn_between_headings(moving[first].velocity, moving[i].velocity) > kSpokeWidth) first = i;
        moving[i].spoke = moving[i - 1].spoke + (first == i ? 1 : 0);
    }
    std::ranges::stable_sort(moving, {}, [](const Gait& gait) { return std::pair(gait.spoke, gait.speed); });
}

}  // namespace

std::vector<Gait> find_gaits(const TreeBlend& blend, std::span<const Playable> inputs, const TreeSources& sources,
                             Diagnostics& diagnostics) {
    std::vector<Gait> gaits, still;
    for (uint32_t i = 0; i < inputs.size(); ++i) {
        if (const std::optional<Gait> gait = gait_of(blend.inputs[i], i, inputs[i], sources, diagnostics))
            (gait->spoke == RBK_NONE ? still : gaits).push_back(*gait);
    }
    if (gaits.size() + still.size() < inputs.size()) return {};
    const auto play = [&](const Gait& gait) -> const NameRef& { return blend.inputs[gait.input].play; };
    if (still.size() > 1 || gaits.empty()) {
        diagnostics.error(codes::kBadThreshold, play(still.back()).where,
                          fmt::format("'{}' {}; give the clips that travel root_motion, or their velocity in 'at'",
                                      play(still.back()).name,
                                      still.size() > 1 ? fmt::format("stands still, as '{}' does", play(still[0]).name)
                                                       : "stands still, and no input moves"));
        return {};
    }
    assign_spokes(gaits);
    for (size_t i = 1; i < gaits.size(); ++i) {
        const Gait &slower = gaits[i - 1], &faster = gaits[i];
        if (slower.spoke != faster.spoke || faster.speed > slower.speed * (1 + kSameSpeedShare)) continue;
        diagnostics.error(codes::kBadThreshold, play(faster).where,
                          fmt::format("'{}' goes the same way as '{}', at the same {:.2f} m/s; leave one out",
                                      play(faster).name, play(slower).name, faster.speed));
        return {};
    }
    gaits.insert(gaits.end(), still.begin(), still.end());
    return gaits;
}

}  // namespace rigbake
