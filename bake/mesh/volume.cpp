// Where linear skinning collapses. Around a vertex it acts as the blend of its joints' matrices, so the blend's
// determinant against theirs is the share of volume that is left.
#include <fmt/format.h>

#include <map>

#include "bake/mesh/judge.h"
#include "formats/base/codes/mesh.h"

namespace rigbake {
namespace {

// Of the sites whose heaviest joints are one pair, the one that blends them most evenly: it is the first to collapse.
struct EvenSite {
    size_t binding = 0;
    const Site* site = nullptr;
};

struct VolumeLoss {
    double share = 0;
    Moment moment;
};

std::vector<EvenSite> most_even_sites(std::span<const Binding> bindings) {
    std::vector<EvenSite> result;
    for (size_t i = 0; i < bindings.size(); ++i) {
        std::map<std::pair<uint16_t, uint16_t>, const Site*> by_pair;
        for (const Site& site : bindings[i].sites) {
            if (site.kept.count < 2) continue;
            const Site*& best = by_pair[std::minmax(site.kept.slots[0], site.kept.slots[1])];
            if (!best || site.kept.weights[1] > best->kept.weights[1]) best = &site;
        }
        for (const auto& entry : by_pair) result.push_back({i, entry.second});
    }
    return result;
}

double volume_lost(const Binding& binding, const FewInfluences<float>& kept, std::span<const Affine> model) {
    Affine blend{{}, {}, {}, {}};
    double least = HUGE_VAL;
    for (size_t i = 0; i < kept.count; ++i) {
        const Affine m = model[binding.joints[kept.slots[i]]] * binding.inverse_binds[kept.slots[i]];
        for (size_t axis = 0; axis < 3; ++axis) blend.axis(axis) += m.axis(axis) * kept.weights[i];
        least = std::min(least, std::abs(determinant(m)));
    }
    // Against the smallest joint, since scaling one down is the animator's doing and not the skinning's.
    return least > 0 ? 1 - std::abs(determinant(blend)) / least : 0;
}

}  // namespace

void judge_volume(const Scene& rig, std::span<const Binding> bindings, std::span<const Moment> moments, double max_loss,
                  const Context& context, Diagnostics& diagnostics) {
    const std::vector<EvenSite> sites = most_even_sites(bindings);
    if (sites.empty()) return;
    std::vector<std::vector<VolumeLoss>> parts(kMomentParts, std::vector<VolumeLoss>(sites.size()));
    for_each_moment(rig, moments, context, [&](size_t part, const Moment& moment, const ModelPose& pose) {
        for (size_t i = 0; i < sites.size(); ++i) {
            const double share = volume_lost(bindings[sites[i].binding], sites[i].site->kept, pose.model);
            if (share > parts[part][i].share) parts[part][i] = {share, moment};
        }
    });
    for (size_t i = 0; i < sites.size(); ++i) {
        VolumeLoss worst;
        for (const std::vector<VolumeLoss>& part : parts) worst = part[i].share > worst.share ? part[i] : worst;
        if (worst.share <= max_loss) continue;
        const auto [first, second] = std::minmax(sites[i].site->kept.slots[0], sites[i].site->kept.slots[1]);
        const auto name = [&](uint16_t slot) { return rig.nodes[bindings[sites[i].binding].joints[slot]].name; };
        const Clip* clip = worst.moment.clip == kNone ? nullptr : &rig.clips[worst.moment.clip];
        const std::string when =
            clip ? fmt::format("clip '{}' ({:.3f} s)", clip->name, worst.moment.seconds) : "rest pose";
        diagnostics.warn(
            codes::kVolumeLoss, {clip ? clip->file : rig.file, fmt::format("{}, joint '{}'", when, name(second))},
            fmt::format("linear skinning loses {:.0f}% of the volume between '{}' and '{}'; add a twist or "
                        "helper joint, or use dual quaternion skinning",
                        100 * worst.share, name(first), name(second)));
    }
}

}  // namespace rigbake
