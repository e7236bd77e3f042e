#include "bake/motion/retarget/leg_fit.h"

#include <algorithm>

#include "bake/motion/retarget/banded.h"
#include "formats/base/trig.h"

namespace rigbake::retarget {
namespace {

// What a leg's length or a radian of each fault costs, at `kWeightsRate` moments a second.
constexpr double kWeightsRate = 30;
constexpr double kSlipWeight = 110, kSoleWeight = 30, kSinkWeight = 100, kTrunkSinkWeight = 15;
constexpr double kPathWeight = 5, kHeightWeight = 2, kBendWeight = 0.8, kKneeLimitWeight = 20;
constexpr double kHipsKinkWeight = 25, kBendKinkWeight = 2, kBoneKinkWeight = 6;
// A knee is not taken outside this range, unless the source has it there.
constexpr double kStraightestKnee = radians(3), kTightestKnee = radians(150);
// A straight leg has no slope along which to shorten, so the search starts from a knee that is bent this far.
constexpr double kStartingKnee = radians(15);
// Corrections fade within this time, so that much of a loop is put before it and after it.
constexpr double kLoopLeadSeconds = 0.7;
constexpr int kFirstRounds = 3, kMostRounds = 8, kMostHalvings = 5;
// Radians or legs. Each round leaves a small part of its step still to go.
constexpr double kSettledStep = 2e-3;

constexpr size_t kSize = Correction::kSize;
using Term = BandedLeastSquares::Term;

double knee_angle(const LegMoment& leg) {
    return trig::atan2(dot(cross(leg.thigh, leg.shin), leg.hinge), dot(leg.thigh, leg.shin));
}

Vec3 spread_axis(Vec3 hinge, Vec3 leg) { return normalised(cross(hinge, leg), perpendicular(hinge)); }

// How far a correction moves an ankle, and the slopes of that in the hips' shift and the leg's bend.
struct AnkleMove {
    Vec3 shift;
    std::array<Vec3, 3> bones, slopes;    // what each angle swings, and where that takes the ankle
    std::array<Vec3, 2> swings, spreads;  // how each bone has changed, and the slope of that in the spread

    AnkleMove() = default;
    AnkleMove(const LegMoment& leg, const Correction& correction, size_t side) {
        const Vec3 whole = leg.thigh + leg.shin;
        const auto [thigh, shin] = bend_turns(correction.leg(side), leg.hinge, whole);
        const Vec3 hinge = rotate(thigh, leg.hinge);
        bones = {rotate(thigh, leg.thigh), rotate(shin, leg.shin)};
        bones[2] = bones[0] + bones[1];
        const Vec3 across = spread_axis(leg.hinge, whole);
        swings = {bones[0] - leg.thigh, bones[1] - leg.shin};
        spreads = {cross(across, bones[0]), cross(across, bones[1])};
        slopes = {cross(hinge, bones[0]), cross(hinge, bones[1]), spreads[0] + spreads[1]};
        shift = correction.hips() + bones[2] - whole;
    }

    std::array<Term, 4> terms(size_t moment, size_t side, size_t axis, double sign) const {
        const size_t hips = moment * kSize, leg = hips + 3 + 3 * side;
        return {{{hips + axis, sign},
                 {leg, sign * slopes[0][axis]},
                 {leg + 1, sign * slopes[1][axis]},
                 {leg + 2, sign * slopes[2][axis]}}};
    }
};

// Gauss and Newton's method, with a step that is halved until it helps.
class LegFitter {
public:
    LegFitter(std::vector<const BodyMoment*> moments, double rate)
        : moments_(std::move(moments)), speed_(rate / kWeightsRate), system_(moments_.size() * kSize, 2 * kSize + 2) {
        double sum = 0, weights = 0;
        for (const BodyMoment* moment : moments_) {
            for (const LegMoment& leg : moment->legs) {
                knees_.push_back(knee_angle(leg));
                sum += leg.grounded * leg.grounded * (leg.wanted_sole - leg.sole);
                weights += leg.grounded * leg.grounded;
            }
        }
        // Thicker soles lift the whole clip. One that hardly lands is left nearly where it is.
        lift_ = sum / (weights + 1e-3);
        best_.assign(moments_.size(), {{0, lift_}});
        for (size_t i = 0; i < knees_.size(); ++i) {
            const double bend = std::clamp(kStartingKnee - knees_[i], 0.0, kStartingKnee) / 2;
            best_[i / 2].values[3 + 3 * (i % 2)] = -bend;
            best_[i / 2].values[4 + 3 * (i % 2)] = bend;
        }
    }

    const std::vector<Correction>& improve(int rounds) {
        double cost = weigh(best_, true);
        for (int round = 1; round <= rounds; ++round) {
            const std::vector<double> step = system_.solve();
            const bool last =
                round == rounds || std::ranges::all_of(step, [](double each) { return std::abs(each) < kSettledStep; });
            std::vector<Correction> tried;
            const double before = cost;
            for (int halving = 0; halving <= kMostHalvings && !(cost < before); ++halving) {
                tried = best_;
                for (size_t i = 0; i < step.size(); ++i) tried[i / kSize].values[i % kSize] += step[i] / (1 << halving);
                cost = weigh(tried, !last);
            }
            if (!(cost < before)) break;
            best_ = std::move(tried);
            if (last) break;
        }
        return best_;
    }

private:
    // The cost of some corrections. With `builds` it also fills the system for the next step.
    double weigh(std::span<const Correction> corrections, bool builds) {
        cost_ = 0;
        builds_ = builds;
        if (builds) system_.clear();
        for (size_t moment = 0; moment < corrections.size(); ++moment) weigh_body(corrections, moment);
        for (size_t side = 0; side < 2; ++side) weigh_foot(corrections, side);
        return cost_;
    }

    // Returns the pull that the row has on whatever its residual measures.
    double row(std::span<const Term> terms, double residual, double weight) {
        cost_ += residual * residual * weight * weight;
        if (builds_ && weight > 0) system_.add_row(terms, residual, weight);
        return -residual * weight * weight;
    }

    void weigh_body(std::span<const Correction> corrections, size_t moment) {
        const std::array<double, kSize>& now = corrections[moment].values;
        const size_t first = moment * kSize;
        for (size_t i = 0; i < kSize; ++i) {
            const double weight = i == 1 ? kHeightWeight : i < 3 ? kPathWeight : kBendWeight;
            row(std::array{Term{first + i, 1}}, now[i] - (i == 1 ? lift_ : 0), weight);
            if (moment < 2) continue;
            row(std::array<Term, 3>{{{first + i - 2 * kSize, 1}, {first + i - kSize, -2}, {first + i, 1}}},
                corrections[moment - 2].values[i] - 2 * corrections[moment - 1].values[i] + now[i],
                (i < 3 ? kHipsKinkWeight : kBendKinkWeight) * speed_ * speed_);
        }
        const BodyMoment& body = *moments_[moment];
        if (const double height = body.trunk + now[1]; height < 0) {
            const double off_its_feet = 1 - std::max(body.legs[0].grounded, body.legs[1].grounded);
            row(std::array{Term{first + 1, 1}}, height, kTrunkSinkWeight * off_its_feet);
        }
        for (size_t side = 0; side < 2; ++side) {
            const size_t leg = 3 + 3 * side;
            const double source = knees_[2 * moment + side], knee = source + now[leg + 1] - now[leg];
            const double allowed =
                std::clamp(knee, std::min(source, kStraightestKnee), std::max(source, kTightestKnee));
            if (knee != allowed)
                row(std::array<Term, 2>{{{first + leg, -1}, {first + leg + 1, 1}}}, knee - allowed, kKneeLimitWeight);
        }
    }

    // A thigh that rolls quickly takes its hinge along, so smooth angles are not enough to keep a bone from popping.
    void weigh_kinks(const std::array<AnkleMove, 3>& moves, size_t last, size_t side) {
        for (size_t bone = 0; bone < 2; ++bone) {
            const double weight = kBoneKinkWeight * speed_ * speed_ / std::max(length(moves[2].bones[bone]), 1e-3);
            const Vec3 kink = moves[0].swings[bone] - moves[1].swings[bone] * 2 + moves[2].swings[bone];
            for (size_t axis = 0; axis < 3; ++axis) {
                std::array<Term, 6> terms{};
                for (size_t i = 0; i < 3 && builds_; ++i) {
                    const size_t leg = (last - 2 + i) * kSize + 3 + 3 * side;
                    const double factor = i == 1 ? -2 : 1;
                    terms[2 * i] = {leg + bone, factor * moves[i].slopes[bone][axis]};
                    terms[2 * i + 1] = {leg + 2, factor * moves[i].spreads[bone][axis]};
                }
                row(terms, kink[axis], weight);
            }
        }
    }

    void weigh_foot(std::span<const Correction> corrections, size_t side) {
        std::array<AnkleMove, 3> moves;
        const AnkleMove &before = moves[1], &move = moves[2];
        Vec3 pull_before;
        for (size_t moment = 0; moment < corrections.size(); ++moment) {
            const LegMoment& leg = moments_[moment]->legs[side];
            moves = {before, move, {leg, corrections[moment], side}};
            if (moment >= 2) weigh_kinks(moves, moment, side);
            const std::array<Term, 4> rise = move.terms(moment, side, 1, 1);
            const double sole = leg.sole + move.shift.y;
            Vec3 pull{0, row(rise, sole - leg.wanted_sole, kSoleWeight * leg.grounded), 0};
            if (sole < 0) pull.y += row(rise, sole, kSinkWeight);
            for (size_t axis = 0; axis < 3 && moment > 0 && leg.planted > 0; axis += 2) {
                std::array<Term, 8> stride{};
                std::ranges::copy(before.terms(moment - 1, side, axis, -1), stride.begin());
                std::ranges::copy(move.terms(moment, side, axis, 1), stride.begin() + 4);
                const double slip = leg.slip[axis] + move.shift[axis] - before.shift[axis];
                pull[axis] = row(stride, slip, kSlipWeight * speed_ * leg.planted);
                pull_before[axis] -= pull[axis];
            }
            // A bone that is pulled taut swings back like a pendulum. Left out, that makes the steps overshoot.
            for (size_t i = 0; i < 3 && builds_ && moment > 0; ++i) {
                system_.stiffen((moment - 1) * kSize + 3 + 3 * side + i,
                                std::max(0.0, dot(pull_before, before.bones[i])));
            }
            pull_before = pull;
        }
    }

    std::vector<const BodyMoment*> moments_;
    double speed_, lift_ = 0;
    std::vector<double> knees_;  // two a moment
    std::vector<Correction> best_;
    BandedLeastSquares system_;
    double cost_ = 0;
    bool builds_ = false;
};

}  // namespace

std::array<Quat, 2> bend_turns(const LegBend& bend, Vec3 hinge, Vec3 leg) {
    // A turn by 4 atan(angle / 4), which needs no sine, and is within 2% of the angle up to a radian.
    const auto about = [](Vec3 axis, double angle) {
        const double u = angle / 4, sine = 2 * u / (1 + u * u);
        return Quat{axis.x * sine, axis.y * sine, axis.z * sine, (1 - u * u) / (1 + u * u)};
    };
    const Quat spread = about(spread_axis(hinge, leg), bend.spread);
    return {spread * about(hinge, bend.thigh), spread * about(hinge, bend.shin)};
}

Vec3 ankle_shift(const LegMoment& leg, const Correction& correction, size_t side) {
    return AnkleMove(leg, correction, side).shift;
}

std::vector<Correction> fit_legs(std::span<const BodyMoment> moments, double moments_per_second, bool loops,
                                 const std::function<void(std::span<const Correction>)>& look_again) {
    const size_t period = moments.size() - 1;
    loops = loops && period > 1;
    const size_t lead = loops ? static_cast<size_t>(std::min(kLoopLeadSeconds * moments_per_second, 8.0 * period)) : 0;
    std::vector<const BodyMoment*> padded;
    for (size_t i = 0; i < moments.size() + 2 * lead; ++i) {
        // The last moment stands in for the first, since only it knows the step that leads there.
        padded.push_back(&moments[loops ? (i + period - 1 - lead % period + period) % period + 1 : i]);
    }
    LegFitter fitter(std::move(padded), moments_per_second);
    look_again(std::span(fitter.improve(kFirstRounds)).subspan(lead, moments.size()));
    const std::vector<Correction>& all = fitter.improve(kMostRounds);
    std::vector<Correction> own(moments.size());
    for (size_t moment = 0; moment < own.size(); ++moment) {
        own[moment] = all[lead + moment];
        for (size_t i = 0; loops && i < kSize; ++i)
            own[moment].values[i] -= (all[lead + period].values[i] - all[lead].values[i]) * moment / period;
    }
    return own;
}

}  // namespace rigbake::retarget
