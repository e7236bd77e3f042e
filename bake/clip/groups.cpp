#include "bake/clip/groups.h"

#include <numeric>

namespace rigbake {
namespace {

constexpr size_t kGroupSize = rbk::layout::kGroupChannels;
constexpr int kMostGroupSweeps = 6;

/// The bits that each coefficient of a channel needs, in one segment and in a sample of them.
using BitRun = std::array<uint8_t, rbk::layout::kMaxSegmentFrames>;
using BitProfile = std::vector<BitRun>;

BitProfile bit_profile(std::span<const Spectrum> spectra, double step) {
    constexpr double kRoundUp = 0.3;  // less than a half, since the quantiser leans towards narrow rows
    BitProfile profile(spectra.size());
    for (size_t run = 0; run < spectra.size(); ++run) {
        for (size_t k = 0; k < BitRun().size(); ++k) {
            const double steps = spectra[run][k] / step, leaning = steps + (steps < 0 ? -kRoundUp : kRoundUp);
            profile[run][k] = static_cast<uint8_t>(
                row_bits(std::abs(leaning) < kMaxCoefficient ? static_cast<int32_t>(leaning) : kMaxCoefficient));
        }
    }
    return profile;
}

BitRun wider_run(const BitRun& a, const BitRun& b) {
    BitRun wider;
    for (size_t i = 0; i < wider.size(); ++i) wider[i] = a[i] > b[i] ? a[i] : b[i];
    return wider;
}

// The bytes of the rows that hold both.
int joint_bytes(const BitProfile& a, const BitProfile& b) {
    std::array<uint16_t, BitRun().size()> sums{};
    for (size_t run = 0; run < a.size(); ++run) {
        const BitRun wider = wider_run(a[run], b[run]);
        for (size_t i = 0; i < sums.size(); ++i) sums[i] = static_cast<uint16_t>(sums[i] + wider[i]);
    }
    return std::accumulate(sums.begin(), sums.end(), 0);
}

struct GroupMember {
    uint32_t channel = kEmptyLane;
    BitProfile profile;
};

/// Swaps channels between groups for as long as that saves bytes.
class GroupShuffler {
public:
    explicit GroupShuffler(std::vector<GroupMember>& members)
        : members_(members), others_(members.size()), bytes_(members.size() / kGroupSize) {
        for (size_t group = 0; group < bytes_.size(); ++group) refresh(group);
    }

    bool sweep() {
        constexpr size_t kFarthestGroup = 4;  // the channels are sorted, so distant swaps do not pay
        bool improved = false;
        for (size_t i = 0; i < members_.size(); ++i) {
            const size_t own = i / kGroupSize;
            size_t best = i;
            int saving = 0;
            for (size_t j = (own + 1) * kGroupSize;
                 j < std::min(members_.size(), (own + 1 + kFarthestGroup) * kGroupSize); ++j) {
                const int found = bytes_[own] + bytes_[j / kGroupSize] - joint_bytes(others_[i], members_[j].profile) -
                                  joint_bytes(others_[j], members_[i].profile);
                if (found > saving) best = j, saving = found;
            }
            if (saving == 0) continue;
            std::swap(members_[i], members_[best]);
            refresh(own), refresh(best / kGroupSize);
            improved = true;
        }
        return improved;
    }

private:
    void refresh(size_t group) {
        const size_t first = group * kGroupSize, runs = members_[first].profile.size();
        for (size_t i = first; i < first + kGroupSize; ++i) others_[i].resize(runs);
        for (size_t run = 0; run < runs; ++run) {
            BitRun before{}, after{};
            for (size_t i = first; i < first + kGroupSize; ++i) {
                others_[i][run] = before;
                before = wider_run(before, members_[i].profile[run]);
            }
            for (size_t i = first + kGroupSize; i-- > first;) {
                others_[i][run] = wider_run(others_[i][run], after);
                after = wider_run(after, members_[i].profile[run]);
            }
        }
        bytes_[group] = joint_bytes(others_[first], members_[first].profile);
    }

    std::vector<GroupMember>& members_;
    std::vector<BitProfile> others_;  // for each place, the widest of the rest of its group
    std::vector<int> bytes_;
};

}  // namespace

std::vector<uint32_t> group_channels(const ClipBlock& block, const StepPlan& plan,
                                     std::span<const std::vector<Spectrum>> spectra) {
    std::vector<GroupMember> members;
    const auto add = [&](uint32_t channel) {
        if (plan.stored[channel])
            members.push_back(
                {channel, bit_profile(spectra[channel], step_size(plan.steps[channel], kPlainMultiplier))});
    };
    for (const RotationTrack& track : block.rotations) {
        for (uint32_t axis = 0; axis < 3; ++axis) add(track.first_channel + axis);
    }
    for (const ScalarTrack& track : block.scalars) add(track.channel);
    std::stable_sort(members.begin(), members.end(), [](const GroupMember& a, const GroupMember& b) {
        return joint_bytes(a.profile, a.profile) > joint_bytes(b.profile, b.profile);
    });
    while (members.size() % kGroupSize != 0) members.push_back({kEmptyLane, BitProfile(members[0].profile.size())});

    GroupShuffler shuffler(members);
    for (int round = 0; round < kMostGroupSweeps; ++round) {
        if (!shuffler.sweep()) break;
    }
    std::vector<uint32_t> order(members.size());
    std::transform(members.begin(), members.end(), order.begin(), [](const GroupMember& each) { return each.channel; });
    return order;
}

}  // namespace rigbake
