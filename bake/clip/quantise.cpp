#include "bake/clip/quantise.h"

#include <utility>

#include "bake/clip/rows.h"

namespace rigbake {
namespace {

// The constants here and in steps.cpp were tuned on real clips. They change the size and the time, never the bound.
// Errors and costs are in squared steps, of which plain rounding has a twelfth.
constexpr float kLeastRepairHarm = 0.1f, kWideningHarm = 1;
constexpr int kMostRepairs = 4;
constexpr int kMultipliersAboveTrial = 10;
constexpr int kBoostRounds[] = {2, 1, 1};
constexpr size_t kMostBoostTrials = 16;
constexpr size_t kLongClipSegments = 32;  // a long clip leaves out the last round

struct GroupState {
    RowSpans planned{}, spans{};  // before any correction, and so far in this run
    int multiplier = -1;          // that the plan is for, with the boost
    bool stale = false;
};

struct ChannelState {
    SplitSpectrum source;
    Series excess{};  // each coefficient that was wanted less the one that was taken, in steps
    Series lost{};    // the error at each frame, if it is not stored
    float step = 0, per_step = 0;
    uint32_t group = 0;
    bool stored = false, turns = false;
};

class SegmentQuantiser {
public:
    SegmentQuantiser(const Linkage& linkage, const StepPlan& plan, const SegmentModel& model)
        : linkage_(linkage),
          plan_(plan),
          model_(model),
          basis_(*model.basis),
          twists_(linkage.bodies.size()),
          channels_(model.channels.size()),
          groups_(std::max<size_t>(1, plan.group_count)) {
        result_.channels.resize(model.channels.size());
        result_.boosts.resize(plan.group_count);
        for (size_t i = 0; i < channels_.size(); ++i) {
            ChannelState& channel = channels_[i];
            channel.group = has_rows() ? plan.groups[i] : 0;
            channel.stored = plan.stored[i];
            channel.turns = linkage.plan.channels[i].property == Property::kRotation;
            if (channel.stored) continue;
            RIGBAKE_EACH_LANE (k) channel.lost[k] = static_cast<float>(-model.channels[i].spectrum[k]);
            channel.lost = basis_.synthesise(channel.lost);
        }
    }

    // Returns the worst error of a point. With a finite `limit` it repairs peaks, and stops at one that it cannot.
    double run(int multiplier, double limit) {
        result_.multiplier = static_cast<uint8_t>(multiplier);
        return std::sqrt(on_widest_lanes([&] { return worst_square(limit * limit); }));
    }

    RBK_INLINE void add_squares(std::span<double> squares) const {
        for (size_t index = 0; index < linkage_.bodies.size(); ++index) {
            const LinkBody& body = linkage_.bodies[index];
            for (size_t point = body.first_point; point < body.first_point + body.point_count; ++point)
                squares[point] += total(squared_errors(index, point));
        }
    }

    const QuantisedSegment& result() const { return result_; }

    // One body usually sets the multiplier, so many groups have room for a larger step. Call it after a run that fits.
    QuantisedSegment boost_groups(double limit) {
        // Every trial costs a run, so a rig with many groups tries them several at a time.
        const size_t trials = std::min(plan_.group_count, kMostBoostTrials);
        QuantisedSegment best = result_;
        size_t fewest = row_bytes(), planned = planned_bytes();
        for (const int raise :
             std::span(kBoostRounds).first(linkage_.timeline.segment_count() > kLongClipSegments ? 2 : 3)) {
            for (size_t trial = 0; trial < trials; ++trial) {
                result_.boosts = best.boosts;
                for (size_t group = trial; group < plan_.group_count; group += trials) {
                    result_.boosts[group] =
                        static_cast<uint8_t>(std::min<int>(best.boosts[group] + raise, rbk::layout::kMaxBoost));
                }
                if (result_.boosts == best.boosts) continue;
                const size_t hoped = planned_bytes();
                if (hoped >= planned) continue;
                if (run(best.multiplier, limit) > limit) continue;
                if (const size_t bytes = row_bytes(); bytes < fewest) fewest = bytes, planned = hoped, best = result_;
            }
        }
        return best;
    }

private:
    bool has_rows() const { return plan_.group_count > 0; }

    RBK_INLINE double worst_square(double most) {
        plan_rows();
        double worst = 0;
        for (size_t i = 0; i < channels_.size(); ++i) {
            if (linkage_.loose_levers[i] > 0) worst = std::max(worst, quantise_loose(i));
        }
        for (size_t body = 0; body < linkage_.bodies.size() && worst <= most; ++body) {
            quantise_body(body);
            float peak = 0;
            for (int round = 0; (peak = find_peak(body)) > most && round < kMostRepairs && repair(body, peak);) ++round;
            worst = std::max<double>(worst, peak);
        }
        return worst;
    }

    size_t row_bytes() {
        return on_widest_lanes([&] {
            // For each row, a number as wide as the widest of its values.
            for (GroupState& group : groups_) group.spans = {};
            for (size_t i = 0; i < channels_.size(); ++i) {
                const Coefficients& values = result_.channels[i];
                Wholes& rows = groups_[channels_[i].group].spans;
                RIGBAKE_EACH_LANE (k) rows[k] |= values[k] ^ values[k] * 2;
            }
            size_t bytes = 0;
            for (const GroupState& group : groups_) bytes += group_bytes(group.spans);
            return bytes;
        });
    }

    size_t planned_bytes() {
        return on_widest_lanes([&] {
            plan_rows();
            size_t bytes = 0;
            for (const GroupState& group : groups_) {
                Wholes widest;
                RIGBAKE_EACH_LANE (k) widest[k] = group.planned[k] >> 1;
                bytes += group_bytes(widest);
            }
            return bytes;
        });
    }

    // A row is as wide as its largest value, so a bit is often saved by holding one or two values back.
    // Most runs change the steps of only a few groups.
    RBK_INLINE void plan_rows() {
        for (size_t i = 0; i < groups_.size(); ++i) {
            const int multiplier = result_.multiplier + (has_rows() ? 2 * result_.boosts[i] : 0);
            groups_[i].stale = std::exchange(groups_[i].multiplier, multiplier) != multiplier;
            if (groups_[i].stale) groups_[i].planned.fill(1);
        }
        for (size_t i = 0; i < channels_.size(); ++i) {
            ChannelState& channel = channels_[i];
            GroupState& group = groups_[channel.group];
            if (!group.stale || !channel.stored) continue;
            const double step = step_size(plan_.steps[i], group.multiplier), per_step = 1 / step;
            channel.step = static_cast<float>(step), channel.per_step = static_cast<float>(per_step);
            channel.source.set(model_.channels[i].spectrum, per_step);
            if (has_rows()) SplitSpectrum(channel.source).fit_to_rows(group.planned);
        }
        for (GroupState& group : groups_) group.spans = group.planned;
    }

    // Of a stored channel, with a correction in steps. Returns its error at each frame.
    RBK_INLINE Series quantise_channel(size_t i, const Series& correction) {
        ChannelState& channel = channels_[i];
        SplitSpectrum taken = channel.source;
        taken.add(correction);
        if (has_rows()) taken.fit_to_rows(groups_[channel.group].spans);
        Series errors;
        Coefficients& values = result_.channels[i];
        RIGBAKE_EACH_LANE (k) {
            values[k] = taken.wholes[k];
            channel.excess[k] = taken.fractions[k];
            errors[k] = (static_cast<float>(taken.wholes[k] - channel.source.wholes[k]) - channel.source.fractions[k]) *
                        channel.step;
        }
        return basis_.synthesise(errors);
    }

    RBK_INLINE double quantise_loose(size_t i) {
        Series errors = channels_[i].stored ? quantise_channel(i, {}) : channels_[i].lost;
        RIGBAKE_EACH_LANE (t) errors[t] = positive_part(std::abs(errors[t]));
        const double worst = largest(errors) * linkage_.loose_levers[i];
        return worst * worst;
    }

    RBK_INLINE void add_error(size_t channel, const Series& errors, TwistSeries& twists) const {
        Series3& part = channels_[channel].turns ? twists.turn : twists.move;
        const Series3& direction = model_.channels[channel].direction;
        RIGBAKE_EACH_LANE (t) part.set(t, part[t] + direction[t] * errors[t]);
    }

    RBK_INLINE void quantise_body(size_t index) {
        static constexpr TwistSeries kNoTwist;
        const LinkBody& body = linkage_.bodies[index];
        const TwistSeries& above = body.parent == kNone ? kNoTwist : twists_[body.parent];
        const Series3& offset = model_.bodies[index].offset;
        TwistSeries& twists = twists_[index];
        RIGBAKE_EACH_LANE (t) {
            twists.turn.set(t, above.turn[t]);
            twists.move.set(t, above.move[t] + cross(above.turn[t], offset[t]));
        }
        for (size_t i = body.first_channel; i < body.first_channel + body.channel_count; ++i) {
            if (!channels_[i].stored) {
                add_error(i, channels_[i].lost, twists);
                continue;
            }
            const TwistSeries& gain = model_.channels[i].gain;
            const float against = -channels_[i].per_step;
            Series correction;
            RIGBAKE_EACH_LANE (t)
                correction[t] = (dot(gain.turn[t], twists.turn[t]) + dot(gain.move[t], twists.move[t])) * against;
            add_error(i, quantise_channel(i, basis_.analyse(correction)), twists);
        }
    }

    RBK_INLINE Series squared_errors(size_t body, size_t point) const {
        const TwistSeries& twists = twists_[body];
        const Series3& position = model_.points[point];
        const float emphasis = linkage_.points[point].emphasis;
        Series squares;
        RIGBAKE_EACH_LANE (t) {
            const Float3 error = twists.move[t] + cross(twists.turn[t], position[t]);
            squares[t] = dot(error, error) * emphasis;
        }
        return squares;
    }

    RBK_INLINE float find_peak(size_t index) const {
        const LinkBody& body = linkage_.bodies[index];
        Series most{};
        for (size_t point = body.first_point; point < body.first_point + body.point_count; ++point) {
            const Series squares = squared_errors(index, point);
            RIGBAKE_EACH_LANE (t) most[t] = higher(squares[t], most[t]);
        }
        return largest(most);
    }

    // The point and the frame that have this squared error.
    RBK_INLINE std::pair<size_t, size_t> peak_place(size_t index, float peak) const {
        const LinkBody& body = linkage_.bodies[index];
        size_t point = body.first_point;
        int32_t frame = last_lane_of(squared_errors(index, point), peak);
        while (frame < 0 && point + 1 < body.first_point + body.point_count)
            frame = last_lane_of(squared_errors(index, ++point), peak);
        return {point, std::max(frame, 0)};
    }

    // Rounds the other way the one coefficient that does most for the peak and least harm elsewhere.
    RBK_INLINE bool repair(size_t index, float peak) {
        const LinkBody& body = linkage_.bodies[index];
        const auto [point, frame] = peak_place(index, peak);
        const Float3 position = model_.points[point][frame];
        const Float3 error = twists_[index].move[frame] + cross(twists_[index].turn[frame], position);
        const Series& weights = basis_.impulses[frame];  // which are the polynomials there, to four digits
        float best = 0;
        size_t best_channel = 0, best_degree = 0;
        int32_t best_change = 0;
        for (size_t i = body.first_channel; i < body.first_channel + body.channel_count; ++i) {
            const ChannelState& channel = channels_[i];
            if (!channel.stored) continue;
            const Float3 direction = model_.channels[i].direction[frame];
            const float slope = dot(error, channel.turns ? cross(direction, position) : direction) * channel.step;
            const Coefficients& values = result_.channels[i];
            const RowSpans& spans = groups_[channel.group].spans;
            Series merits;
            Wholes changes;
            RIGBAKE_EACH_LANE (k) {
                const float effect = slope * weights[k];
                changes[k] = 1 - 2 * static_cast<int32_t>(effect > 0);
                // Below zero it would undo an earlier repair, or a saved bit.
                const float harm = 1 - 2 * static_cast<float>(changes[k]) * channel.excess[k];
                const float widening = only_if(row_span(values[k] + changes[k]) > spans[k], kWideningHarm);
                merits[k] = only_if(harm >= 0,
                                    positive_part(std::abs(effect) / (std::abs(harm) + kLeastRepairHarm + widening)));
            }
            if (const float merit = largest(merits); merit > best) {
                best = merit, best_channel = i, best_degree = static_cast<size_t>(last_lane_of(merits, merit));
                best_change = changes[best_degree];
            }
        }
        if (best_change == 0) return false;
        ChannelState& channel = channels_[best_channel];
        int32_t& value = result_.channels[best_channel][best_degree];
        value = std::clamp(value + best_change, -kMaxCoefficient, kMaxCoefficient);
        int32_t& span = groups_[channel.group].spans[best_degree];
        span = std::max(span, row_span(value));
        const auto change = static_cast<float>(best_change);
        channel.excess[best_degree] -= change;
        Series errors = basis_.polynomials[best_degree];
        RIGBAKE_EACH_LANE (t) errors[t] *= change * channel.step;
        add_error(best_channel, errors, twists_[index]);
        return true;
    }

    const Linkage& linkage_;
    const StepPlan& plan_;
    const SegmentModel& model_;
    const SegmentBasis& basis_;
    std::vector<TwistSeries> twists_;  // each body's error
    std::vector<ChannelState> channels_;
    std::vector<GroupState> groups_;  // one for all channels, until they are chosen
    QuantisedSegment result_;
};

int lowest_multiplier(const StepPlan& plan, const SegmentModel& model) {
    int lowest = 0;
    for (size_t i = 0; i < model.channels.size(); ++i) {
        const double most = model.channels[i].amplitude * std::sqrt(static_cast<double>(model.basis->frames)) * 1.01;
        while (lowest < UINT8_MAX && step_size(plan.steps[i], lowest) * kMaxCoefficient < most) ++lowest;
    }
    return lowest;
}

// How many multipliers make about this factor.
int multipliers_in(double factor) {
    const auto bits = std::bit_cast<int32_t>(static_cast<float>(std::clamp(factor, 1e-6, 1e6)));
    return (bits - std::bit_cast<int32_t>(1.0f)) >> rbk::layout::kStepShift;
}

}  // namespace

void measure_quantising(const Linkage& linkage, const StepPlan& plan, const SegmentModel& model,
                        std::span<double> squares) {
    SegmentQuantiser quantiser(linkage, plan, model);
    quantiser.run(kPlainMultiplier, HUGE_VAL);
    on_widest_lanes([&] { quantiser.add_squares(squares); });
}

QuantisedSegment quantise_segment(const Linkage& linkage, const StepPlan& plan, const SegmentModel& model, double limit,
                                  int highest) {
    SegmentQuantiser quantiser(linkage, plan, model);
    const int lowest = lowest_multiplier(plan, model);
    // Repairs and luck allow larger steps than an unrepaired trial suggests, so start above it and walk down.
    const int trial = std::max(lowest, std::min(kPlainMultiplier, highest));
    const int likely = trial + multipliers_in(limit / quantiser.run(trial, HUGE_VAL)) + kMultipliersAboveTrial;
    int multiplier = std::max(lowest, std::min(likely, highest));
    for (int tries = 0;; ++tries) {
        const double error = quantiser.run(multiplier, limit);
        if (error <= limit) return quantiser.boost_groups(limit);
        if (multiplier == lowest) return quantiser.result();
        multiplier = std::max(lowest, multiplier - 1 - tries / 16 - multipliers_in(error / limit) / 4);
    }
}

}  // namespace rigbake
